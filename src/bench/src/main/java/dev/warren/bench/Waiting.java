package dev.warren.bench;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;

/** Polls, and gives up when nothing has changed for too long. */
final class Waiting {
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final Duration POLL = Duration.ofMillis(100);

    private Waiting() {}

    static void until(String what, Callable<Boolean> condition) throws Exception {
        untilNone(what, () -> condition.call() ? 0L : 1L);
    }

    /** Waits for as long as the number of things left keeps falling. */
    static void untilNone(String what, Callable<Long> left) throws Exception {
        long fewest = Long.MAX_VALUE;
        Instant deadline = Instant.MAX;
        for (long now = left.call(); now > 0; now = left.call()) {
            if (now < fewest) {
                fewest = now;
                deadline = Instant.now().plus(PATIENCE);
            } else if (Instant.now().isAfter(deadline)) {
                throw new IllegalStateException("Gave up waiting for " + what + ", with " + now + " to go");
            }
            Thread.sleep(POLL.toMillis());
        }
    }

    static double secondsSince(long nanoTime) {
        return (System.nanoTime() - nanoTime) / 1e9;
    }
}
