package dev.warren.bench;

import dev.warren.bench.Trial.Work;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/** From an AMQP publish to the commit of its row, at a steady rate that is far below the limit. */
final class Latency {
    private static final int A_SECOND = 500;
    private static final int SECONDS = 6;
    private static final long GAP_NANOS = 1_000_000_000 / A_SECOND;

    /** Lets the consumers that follow the first one subscribe. */
    private static final Duration LEAD = Duration.ofMillis(500);

    private Latency() {}

    static Work p99(Figure figure) {
        return (env, old) -> {
            // New queues, so that the broker has no earlier trial's log to clear up meanwhile.
            env.broker.delete(old.queues());
            Contender contender = env.contender(old.product(), old.queues().get(0));
            int count = env.options.scaled(A_SECOND * SECONDS);
            env.resetAndConsume(contender);
            Instant start = Instant.now().plus(LEAD);
            long startNanos = System.nanoTime() + LEAD.toNanos();
            for (int number = 1; number <= count; number++) {
                Waiting.parkUntil(startNanos + number * GAP_NANOS);
                env.broker.publish(contender.queueFor(number), env.orders.json(number));
            }
            env.broker.awaitConfirms();
            Drains.finish(env, contender, count);
            // Counted from when each was due, so that a stall cannot hide by holding up the sender.
            return Map.of(figure, env.database.number("""
                    select percentile_disc(0.99) within group (order by
                        1000 * extract(epoch from pg_xact_commit_timestamp(xmin) - ?::timestamptz) - order_id * ?)
                    from orders
                    """, start.toString(), GAP_NANOS / 1e6));
        };
    }
}
