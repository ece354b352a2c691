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

    static Map<Figure, Double> rate(Figure figure, BenchEnvironment env, Contender contender, int backlog)
            throws Exception {
        env.reset(contender);
        return Map.of(figure, fillAndDrain(env, contender, backlog).rate());
    }

    static Map<Figure, Double> byType(BenchEnvironment env) throws Exception {
        Contender warren = env.warren("jpa-types");
        int count = env.options.scaled(Plan.MANY);
        env.reset(warren);
        env.broker.fill(warren.queue(), "Order", count, Orders::json);
        return Map.of(Figure.JPA_TYPES, drain(env, warren, count).rate());
    }

    /** The queue's handler passes each order on through the outbox, and the subscriber's handler stores it. */
    static Map<Figure, Double> viaSubscriber(Figure figure, BenchEnvironment env, String queue) throws Exception {
        Contender first = env.warren(queue);
        env.reset(first);
        String subscribersIds = "(select * from warren.inbox where queue = 'subscriber') as inbox";
        Contender both = new Contender(queue, subscribersIds, first.jvm(), first.consumers());
        return Map.of(figure, fillAndDrain(env, both, Plan.MANY / 3).rate());
    }

    static Map<Figure, Double> onTwoInstances(BenchEnvironment env) throws Exception {
        return rate(Figure.SQL_TWO, env, env.twoWarrens("sql"), Plan.MANY);
    }

    static Map<Figure, Double> withBadMessages(BenchEnvironment env) throws Exception {
        Contender warren = env.warren("sql");
        int count = env.options.scaled(Plan.MANY);
        env.reset(warren);
        env.broker.fill("sql", count, number -> Orders.json(number, Orders.EVERY_HUNDREDTH, Orders.NOTE));
        return Map.of(
                Figure.SQL_BAD,
                drain(env, warren, count, Orders.EVERY_HUNDREDTH, Orders.NOTE).rate());
    }

    static Map<Figure, Double> compressed(BenchEnvironment env) throws Exception {
        Contender warren = env.warren("sql");
        int count = env.options.scaled(Plan.MANY);
        env.reset(warren);
        for (int number = 1; number <= count; number++) {
            env.broker.publishGzip("sql", Orders.json(number));
        }
        env.broker.awaitConfirms();
        return Map.of(Figure.SQL_GZIP, drain(env, warren, count).rate());
    }

    /** Each order schedules a timer, and then each order of a second backlog cancels one. */
    static Map<Figure, Double> timers(BenchEnvironment env) throws Exception {
        Contender setting = env.warren("timers-set");
        Contender cancelling = env.warren("timers-cancel");
        env.reset(setting);
        double set = fillAndDrain(env, setting, Plan.FEW).rate();
        long scheduled = env.database.count("warren.held");
        env.holdBack(cancelling);
        env.orders.clear();
        double cancelled = fillAndDrain(env, cancelling, Plan.FEW).rate();
        long left = env.database.count("warren.held");
        if (scheduled != env.options.scaled(Plan.FEW) || left != 0) {
            throw new IllegalStateException(scheduled + " timers were scheduled, and " + left + " are left");
        }
        return Map.of(Figure.TIMERS_SET, set, Figure.TIMERS_CANCELLED, cancelled);
    }

    /** The inbox is filled once, and keeps the ids of each run for the next. */
    static Map<Figure, Double> deep(BenchEnvironment env) throws Exception {
        Contender warren = env.warren("sql");
        int ids = env.options.scaled(INBOX_IDS);
        if (env.database.count("warren.inbox") < ids) {
            env.reset(warren);
            env.database.execute("""
                    insert into warren.inbox (queue, message_key, body_hash, processed_at)
                    select 'sql', convert_to(id, 'UTF8'), n, now() - interval '6 days' + n * interval '1 ms'
                    from generate_series(1, ?) as n,
                         overlay(md5(n::text)::uuid::text placing case when ? then '' else lpad(to_hex(n), 8, '0') end from 1) as id
                    """, ids, env.options.randomIds());
            env.database.execute("vacuum analyze warren.inbox");
        }
        env.resetButForInbox(warren);
        Drained drained = fillAndDrain(env, warren, 10 * Plan.MANY);
        return Map.of(
                Figure.SQL_DEEP, drained.rate(), Figure.MEMORY, drained.peak(), Figure.MEMORY_GROWTH, drained.growth());
    }

    static Map<Figure, Double> million(BenchEnvironment env) throws Exception {
        Contender warren = env.warren("sql");
        env.reset(warren);
        Drained drained = fillAndDrain(env, warren, 1_000_000);
        return Map.of(Figure.MILLION, drained.rate(), Figure.MILLION_MEMORY, drained.peak());
    }

    /** The whole note goes to the database, which keeps its digest. */
    static Map<Figure, Double> large(BenchEnvironment env) throws Exception {
        Contender warren = env.warren("large");
        int count = env.options.scaled(300);
        String note = "x".repeat(LARGE_MEBIBYTES << 20);
        env.reset(warren);
        env.broker.fill("large", count, number -> Orders.json(number, Orders.NONE, note));
        Drained drained = drain(env, warren, count, Orders.NONE, env.database.text("select md5(?)", note));
        return Map.of(Figure.LARGE, drained.rate() * LARGE_MEBIBYTES, Figure.LARGE_MEMORY, drained.peak());
    }

    static Drained drain(BenchEnvironment env, Contender contender, int count) throws Exception {
        return drain(env, contender, count, Orders.NONE, Orders.NOTE);
    }

    private static Drained fillAndDrain(BenchEnvironment env, Contender contender, int backlog) throws Exception {
        int count = env.options.scaled(backlog);
        env.broker.fill(contender.queue(), count, Orders::json);
        return drain(env, contender, count);
    }

    private static Drained drain(BenchEnvironment env, Contender contender, int count, int badEvery, String note)
            throws Exception {
        int bad = count / badEvery;
        List<Double> megabytes = new ArrayList<>();
        CpuTime before = CpuTime.now(contender.jvm());
        contender.consumers().turn(true);
        // Counting rows would compete with the work, so that waits until the broker has handed everything out.
        Waiting.untilNone("the queue to empty", () -> {
            megabytes.add(contender.jvm().residentMegabytes());
            return env.broker.ready(contender.queue());
        });
        Waiting.untilNone("the rows", () -> {
            megabytes.add(contender.jvm().residentMegabytes());
            return count - bad - env.orders.rows();
        });
        System.out.println(" ".repeat(19) + CpuTime.now(contender.jvm()).perMessageSince(before, count));
        if (bad > 0) {
            DeadLetters.await(env, bad);
        }
        env.holdBack(contender);
        env.orders.check(count, badEvery, note, contender.inbox());
        if (contender.jvm().hasLogged("OutOfMemoryError")) {
            throw new IllegalStateException("The JVM ran out of memory");
        }
        return new Drained(env.orders.rate(), megabytes);
    }
}
