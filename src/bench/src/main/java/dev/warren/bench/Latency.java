package dev.warren.bench;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;

/** From an AMQP publish to the commit of its row, at a steady rate that is far below the limit. */
final class Latency {
    private static final int A_SECOND = 500;
    private static final int SECONDS = 8;
    private static final long GAP_NANOS = 1_000_000_000 / A_SECOND;

    /** Lets the consumers that follow the first one subscribe. */
    private static final Duration LEAD = Duration.ofMillis(500);

    private Latency() {}

    static Map<Figure, Double> p99(Figure figure, BenchEnvironment env, Callable<Contender> onItsQueue)
            throws Exception {
        // A new queue, so that the broker has no earlier trial's log to clear up meanwhile.
        env.broker.delete(onItsQueue.call().queue());
        Contender contender = onItsQueue.call();
        int count = env.options.scaled(A_SECOND * SECONDS);
        env.reset(contender);
        contender.consumers().turn(true);
        Waiting.until("the consumers to start", () -> env.broker.consumers(contender.queue()) > 0);
        Instant start = Instant.now().plus(LEAD);
        for (int number = 1; number <= count; number++) {
            Instant due = start.plusNanos(number * GAP_NANOS);
            while (Instant.now().isBefore(due)) {
                LockSupport.parkNanos(Duration.between(Instant.now(), due).toNanos());
            }
            env.broker.publish(contender.queue(), Orders.json(number));
        }
        env.broker.awaitConfirms();
        Drains.drain(env, contender, count);
        // Counted from when each was due, so that a stall cannot hide by holding up the sender.
        return Map.of(figure, env.database.number("""
                select percentile_disc(0.99) within group (order by
                    1000 * extract(epoch from pg_xact_commit_timestamp(xmin) - ?::timestamptz) - order_id * ?)
                from orders
                """, start.toString(), GAP_NANOS / 1e6));
    }
}
