package dev.warren.bench;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Trials that fill a queue while its consumers are held back, and then time them as they empty it. */
final class Drains {
    private static final int INBOX_IDS = 5_000_000;
    private static final int LARGE_MEBIBYTES = 15;

    /** The resident memory at each look, in order. */
    record Drained(double rate, List<Double> megabytes) {
        double peak() {
            return Collections.max(megabytes);
        }

        double growth() {
            return megabytes.get(megabytes.size() - 1) - megabytes.get(megabytes.size() / 3);
        }
    }

    private Drains() {}

    static Map<Figure, Double> rate(Figure figure, Rig rig, Contender contender, int backlog) throws Exception {
        rig.reset(contender);
        return Map.of(figure, fillAndDrain(rig, contender, backlog).rate());
    }

    static Map<Figure, Double> byType(Rig rig) throws Exception {
        Contender warren = rig.warren("jpa-types");
        int count = rig.options.scaled(Plan.MANY);
        rig.reset(warren);
        rig.broker.fill(warren.queue(), "Order", count, Orders::json);
        return Map.of(Figure.JPA_TYPES, drain(rig, warren, count).rate());
    }

    /** The queue's handler passes each order on through the outbox, and the subscriber's handler stores it. */
    static Map<Figure, Double> viaSubscriber(Figure figure, Rig rig, String queue) throws Exception {
        Contender first = rig.warren(queue);
        rig.reset(first);
        String subscribersIds = "(select * from warren.inbox where queue = 'subscriber') as inbox";
        Contender both = new Contender(queue, subscribersIds, first.jvm(), first.consumers());
        return Map.of(figure, fillAndDrain(rig, both, Plan.MANY / 3).rate());
    }

    static Map<Figure, Double> onTwoInstances(Rig rig) throws Exception {
        return rate(Figure.SQL_TWO, rig, rig.twoWarrens("sql"), Plan.MANY);
    }

    static Map<Figure, Double> withBadMessages(Rig rig) throws Exception {
        Contender warren = rig.warren("sql");
        int count = rig.options.scaled(Plan.MANY);
        rig.reset(warren);
        rig.broker.fill("sql", count, number -> Orders.json(number, Orders.EVERY_HUNDREDTH, Orders.NOTE));
        return Map.of(
                Figure.SQL_BAD,
                drain(rig, warren, count, Orders.EVERY_HUNDREDTH, Orders.NOTE).rate());
    }

    static Map<Figure, Double> compressed(Rig rig) throws Exception {
        Contender warren = rig.warren("sql");
        int count = rig.options.scaled(Plan.MANY);
        rig.reset(warren);
        for (int number = 1; number <= count; number++) {
            rig.broker.publishGzip("sql", Orders.json(number));
        }
        rig.broker.awaitConfirms();
        return Map.of(Figure.SQL_GZIP, drain(rig, warren, count).rate());
    }

    /** Each order schedules a timer, and then each order of a second backlog cancels one. */
    static Map<Figure, Double> timers(Rig rig) throws Exception {
        Contender setting = rig.warren("timers-set");
        Contender cancelling = rig.warren("timers-cancel");
        rig.reset(setting);
        double set = fillAndDrain(rig, setting, Plan.FEW).rate();
        long scheduled = rig.database.count("warren.held");
        rig.holdBack(cancelling);
        rig.orders.clear();
        double cancelled = fillAndDrain(rig, cancelling, Plan.FEW).rate();
        long left = rig.database.count("warren.held");
        if (scheduled != rig.options.scaled(Plan.FEW) || left != 0) {
            throw new IllegalStateException(scheduled + " timers were scheduled, and " + left + " are left");
        }
        return Map.of(Figure.TIMERS_SET, set, Figure.TIMERS_CANCELLED, cancelled);
    }

    /** The inbox is filled once, and keeps the ids of each run for the next. */
    static Map<Figure, Double> deep(Rig rig) throws Exception {
        Contender warren = rig.warren("sql");
        int ids = rig.options.scaled(INBOX_IDS);
        if (rig.database.count("warren.inbox") < ids) {
            rig.reset(warren);
            rig.database.execute("""
                    insert into warren.inbox (queue, message_key, body_hash, processed_at)
                    select 'sql', convert_to(id, 'UTF8'), n, now() - interval '6 days' + n * interval '1 ms'
                    from generate_series(1, ?) as n,
                         overlay(md5(n::text)::uuid::text placing case when ? then '' else lpad(to_hex(n), 8, '0') end from 1) as id
                    """, ids, rig.options.randomIds());
            rig.database.execute("vacuum analyze warren.inbox");
        }
        rig.resetButForInbox(warren);
        Drained drained = fillAndDrain(rig, warren, 10 * Plan.MANY);
        return Map.of(
                Figure.SQL_DEEP, drained.rate(), Figure.MEMORY, drained.peak(), Figure.MEMORY_GROWTH, drained.growth());
    }

    static Map<Figure, Double> million(Rig rig) throws Exception {
        Contender warren = rig.warren("sql");
        rig.reset(warren);
        Drained drained = fillAndDrain(rig, warren, 1_000_000);
        return Map.of(Figure.MILLION, drained.rate(), Figure.MILLION_MEMORY, drained.peak());
    }

    /** The whole note goes to the database, which keeps its digest. */
    static Map<Figure, Double> large(Rig rig) throws Exception {
        Contender warren = rig.warren("large");
        int count = rig.options.scaled(300);
        String note = "x".repeat(LARGE_MEBIBYTES << 20);
        rig.reset(warren);
        rig.broker.fill("large", count, number -> Orders.json(number, Orders.NONE, note));
        Drained drained = drain(rig, warren, count, Orders.NONE, rig.database.text("select md5(?)", note));
        return Map.of(Figure.LARGE, drained.rate() * LARGE_MEBIBYTES, Figure.LARGE_MEMORY, drained.peak());
    }

    static Drained drain(Rig rig, Contender contender, int count) throws Exception {
        return drain(rig, contender, count, Orders.NONE, Orders.NOTE);
    }

    private static Drained fillAndDrain(Rig rig, Contender contender, int backlog) throws Exception {
        int count = rig.options.scaled(backlog);
        rig.broker.fill(contender.queue(), count, Orders::json);
        return drain(rig, contender, count);
    }

    private static Drained drain(Rig rig, Contender contender, int count, int badEvery, String note) throws Exception {
        int bad = count / badEvery;
        List<Double> megabytes = new ArrayList<>();
        CpuTime before = CpuTime.now(contender.jvm());
        contender.consumers().turn(true);
        // Counting rows would compete with the work, so that waits until the broker has handed everything out.
        Waiting.untilNone("the queue to empty", () -> {
            megabytes.add(contender.jvm().residentMegabytes());
            return rig.broker.ready(contender.queue());
        });
        Waiting.untilNone("the rows", () -> {
            megabytes.add(contender.jvm().residentMegabytes());
            return count - bad - rig.orders.rows();
        });
        System.out.println(" ".repeat(19) + CpuTime.now(contender.jvm()).perMessageSince(before, count));
        if (bad > 0) {
            DeadLetters.await(rig, bad);
        }
        rig.holdBack(contender);
        rig.orders.check(count, badEvery, note, contender.inbox());
        if (contender.jvm().hasLogged("OutOfMemoryError")) {
            throw new IllegalStateException("The JVM ran out of memory");
        }
        return new Drained(rig.orders.rate(), megabytes);
    }
}
