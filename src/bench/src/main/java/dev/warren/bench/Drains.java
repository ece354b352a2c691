package dev.warren.bench;

import dev.warren.bench.Trial.Work;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Trials that fill queues while their consumers are stopped, and then time the consumers as they empty them. */
final class Drains {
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

    static Work rate(Figure figure, Backlog backlog) {
        return (env, contender) -> {
            env.reset(contender);
            return Map.of(figure, fillAndDrain(env, contender, backlog).rate());
        };
    }

    static Work rateAndMemory(Figure rate, Figure memory, Backlog backlog) {
        return (env, contender) -> {
            env.reset(contender);
            Drained drained = fillAndDrain(env, contender, backlog);
            return Map.of(rate, drained.rate(), memory, drained.peak());
        };
    }

    /** The consumer only notes when each order came, and writes that down once it is stopped. */
    static Work withoutWork(Backlog backlog) {
        return (env, contender) -> {
            Backlog orders = backlog.scaled(env.options);
            env.reset(contender);
            fill(env, contender, orders);
            contender.consumers().turn(true);
            Waiting.untilNone("the queue to empty", () -> env.broker.ready(contender.queues()));
            contender.consumers().turn(false);
            env.orders.checkNumbers("arrivals", orders.size());
            return Map.of(Figure.NO_OP, env.orders.rate("arrivals"));
        };
    }

    /** The queue's handler passes each order on through the outbox, and the subscriber's handler stores it. */
    static Work viaSubscriber(Figure figure, Backlog backlog) {
        String inbox = "(select * from warren.inbox where queue = 'subscriber')";
        return (env, first) -> rate(figure, backlog)
                .run(env, new Contender(first.product(), first.queues(), inbox, first.jvm(), first.consumers()));
    }

    /** The first two drains warm the second instance up. */
    static Work onTwoInstances(Backlog backlog) {
        Work drain = rate(Figure.SQL_TWO, backlog);
        return (env, warren) -> env.withSecondWarren(() -> {
            drain.run(env, warren);
            drain.run(env, warren);
            return drain.run(env, warren);
        });
    }

    /** Each order schedules a timer, and then each order of a second backlog cancels one. */
    static Work timers(Backlog backlog) {
        return (env, setting) -> {
            Contender cancelling = env.contender(Product.WARREN, "timers-cancel");
            cancelling.consumers().turn(false);
            env.reset(setting);
            double set = fillAndDrain(env, setting, backlog).rate();
            long scheduled = env.database.count("warren.held");
            env.orders.clear();
            double cancelled = fillAndDrain(env, cancelling, backlog).rate();
            long left = env.database.count("warren.held");
            if (scheduled != env.options.scaled(backlog.size()) || left != 0) {
                throw new IllegalStateException(scheduled + " timers were scheduled, and " + left + " are left");
            }
            return Map.of(Figure.TIMERS_SET, set, Figure.TIMERS_CANCELLED, cancelled);
        };
    }

    static Drained fillAndDrain(BenchEnvironment env, Contender contender, Backlog unscaled) throws Exception {
        Backlog backlog = unscaled.scaled(env.options);
        fill(env, contender, backlog);
        CpuTime before = CpuTime.now(contender.jvm());
        List<Double> megabytes = consume(env, contender, backlog);
        before.printUsedSince(backlog.size());
        check(env, contender, backlog, env.orders.note);
        return new Drained(env.orders.rate("orders"), megabytes);
    }

    static void fill(BenchEnvironment env, Contender contender, Backlog backlog) throws Exception {
        env.broker.fill(
                contender, backlog, number -> Orders.json(number, number % backlog.badEvery() == 0, env.orders.note));
    }

    /** For orders that came another way. */
    static Drained drain(BenchEnvironment env, Contender contender, Backlog backlog, String storedNote)
            throws Exception {
        List<Double> megabytes = consume(env, contender, backlog);
        check(env, contender, backlog, storedNote);
        return new Drained(env.orders.rate("orders"), megabytes);
    }

    static Drained drain(BenchEnvironment env, Contender contender, int count) throws Exception {
        return drain(env, contender, Backlog.of(count), env.orders.note);
    }

    /** For consumers that already run: waits for the rows, and checks them. */
    static void finish(BenchEnvironment env, Contender contender, int count) throws Exception {
        Waiting.untilNone("the rows", () -> count - env.orders.rows());
        check(env, contender, Backlog.of(count), env.orders.note);
    }

    private static List<Double> consume(BenchEnvironment env, Contender contender, Backlog backlog) throws Exception {
        List<Double> megabytes = new ArrayList<>();
        contender.consumers().turn(true);
        // Counting rows would compete with the work, so that waits until the broker has handed everything out.
        Waiting.untilNone("the queue to empty", () -> {
            megabytes.add(contender.jvm().residentMegabytes());
            return env.broker.ready(contender.queues());
        });
        Waiting.untilNone("the rows", () -> {
            megabytes.add(contender.jvm().residentMegabytes());
            return backlog.size() - backlog.badOrders() - env.orders.rows();
        });
        return megabytes;
    }

    private static void check(BenchEnvironment env, Contender contender, Backlog backlog, String storedNote)
            throws Exception {
        if (backlog.badOrders() > 0) {
            DeadLetters.await(env, backlog.badOrders());
        }
        contender.consumers().turn(false);
        env.orders.check(backlog, storedNote, contender);
        if (contender.jvm().hasLogged("OutOfMemoryError")) {
            throw new IllegalStateException("The JVM ran out of memory");
        }
    }
}
