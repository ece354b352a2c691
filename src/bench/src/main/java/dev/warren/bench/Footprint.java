package dev.warren.bench;

import java.time.Duration;
import java.util.Map;

/** What Warren costs when it has no work. */
final class Footprint {
    private static final int SETTLE_MILLIS = 2_000;
    private static final int WATCH_MILLIS = 5_000;

    private Footprint() {}

    /** With every queue's consumers subscribed. */
    static Map<Figure, Double> idle(BenchEnvironment env) throws Exception {
        Jvm jvm = env.warren("sql").jvm();
        for (String queue : WarrenInstance.QUEUES) {
            env.first.consume(queue, true);
        }
        Thread.sleep(SETTLE_MILLIS);
        Duration before = jvm.cpuTime();
        Thread.sleep(WATCH_MILLIS);
        return Map.of(Figure.IDLE, 100.0 * jvm.cpuTime().minus(before).toMillis() / WATCH_MILLIS);
    }

    /** A restart: from the start command to the first good answer of the readiness check. */
    static Map<Figure, Double> ready(BenchEnvironment env) throws Exception {
        env.warren("sql").jvm().stop();
        long start = System.nanoTime();
        env.first.running();
        return Map.of(Figure.READY, Waiting.secondsSince(start));
    }
}
