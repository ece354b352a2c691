package dev.warren.bench;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;

/** Polls, and gives up when nothing has changed for too long. */
final class Waiting {
    private static final Duration PATIENCE = Duration.ofSeconds(90);
    private static final Duration POLL = Duration.ofMillis(100);

    private Waiting() {}

    static void until(String what, Callable<Boolean> condition) throws Exception {
        poll(what, () -> condition.call() ? 0L : 1L, POLL.dividedBy(4));
    }

    /** Waits for as long as the number of things left keeps falling. */
    static void untilNone(String what, Callable<Long> left) throws Exception {
        poll(what, left, POLL);
    }

    static void parkUntil(long nanoTime) {
        for (long left = nanoTime - System.nanoTime(); left > 0; left = nanoTime - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
    }

    private static void poll(String what, Callable<Long> left, Duration pause) throws Exception {
        long fewest = Long.MAX_VALUE;
        Instant deadline = Instant.MAX;
        for (long now = left.call(); now > 0; now = left.call()) {
            if (now < fewest) {
                fewest = now;
                deadline = Instant.now().plus(PATIENCE);
            } else if (Instant.now().isAfter(deadline)) {
                throw new IllegalStateException("Gave up waiting for " + what + ", with " + now + " to go");
            }
            Thread.sleep(pause.toMillis());
        }
    }

    static double secondsSince(long nanoTime) {
        return (System.nanoTime() - nanoTime) / 1e9;
    }
}
