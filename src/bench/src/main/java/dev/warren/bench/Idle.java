package dev.warren.bench;

import java.time.Duration;
import java.util.Map;

/** What Warren costs when it has no work. */
final class Idle {
    private static final int SETTLE_MILLIS = 1_000;
    private static final int WATCH_MILLIS = 5_000;

    private Idle() {}

    static Map<Figure, Double> cpu(BenchEnvironment env, Contender warren) throws Exception {
        env.warren.resumeAll();
        Thread.sleep(SETTLE_MILLIS);
        Duration before = warren.jvm().cpuTime();
        Thread.sleep(WATCH_MILLIS);
        return Map.of(Figure.IDLE, 100.0 * warren.jvm().cpuTime().minus(before).toMillis() / WATCH_MILLIS);
    }
}
