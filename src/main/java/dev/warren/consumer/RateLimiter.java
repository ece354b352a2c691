package dev.warren.consumer;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongSupplier;

/**
 * Holds a queue's handler to its {@code rate}, which all instances share by booking time in the database. Only calls of
 * the handler count: repeats are dropped and blocked messages parked at full speed.
 */
final class RateLimiter {
    /** How much of the rate is booked at once, which is how uneven it can get. */
    private static final Duration BURST = Duration.ofMillis(100);

    private static final Duration WHEN_FULLY_BOOKED = Duration.ofMillis(500);

    private final Duration interval;
    private final Function<Duration, Optional<Duration>> book;
    private final LongSupplier nanoTime;
    private int permits;
    private long validFrom;

    /**
     * Makes the limiter for one queue.
     *
     * @param book books that much time and returns how soon it begins, unless too much is booked already
     */
    RateLimiter(Duration interval, Function<Duration, Optional<Duration>> book, LongSupplier nanoTime) {
        this.interval = interval;
        this.book = book;
        this.nanoTime = nanoTime;
        this.validFrom = nanoTime.getAsLong();
    }

    /** Returns a processor that passes on as much of each batch as the rate allows. */
    Processor around(Processor processor) {
        return (batch, run) -> {
            ReceivedMessage first = batch.get(0);
            int granted = first.outcome() == null ? acquire(batch.size()) : 0;
            if (granted == 0 && first.outcome() == null && first.awaitsPermit()) {
                return BatchResult.paused(batch, untilValid());
            }
            // With no permit, the first message still gets a transaction, which may find that it needs none.
            List<ReceivedMessage> allowed = batch.stream()
                    .limit(Math.max(1, granted))
                    .map(message -> message.awaitingPermit(granted == 0))
                    .toList();
            BatchResult result = processor.process(allowed, run);
            release(Math.max(0, granted - result.handlerCalls()));
            List<ReceivedMessage> unsettled = new ArrayList<>(result.unsettled());
            unsettled.addAll(batch.subList(allowed.size(), batch.size()));
            return new BatchResult(unsettled, result.handlerCalls(), result.waitCause(), result.pause());
        };
    }

    private synchronized int acquire(int wanted) {
        if (permits == 0 && untilValid().isZero()) {
            int count = (int) Math.max(1, BURST.dividedBy(interval));
            Optional<Duration> wait = book.apply(interval.multipliedBy(count));
            permits = wait.isPresent() ? count : 0;
            validFrom = nanoTime.getAsLong() + wait.orElse(WHEN_FULLY_BOOKED).toNanos();
        }
        int granted = untilValid().isZero() ? Math.min(wanted, permits) : 0;
        permits -= granted;
        return granted;
    }

    private synchronized void release(int unused) {
        permits += unused;
    }

    private synchronized Duration untilValid() {
        return Duration.ofNanos(Math.max(0, validFrom - nanoTime.getAsLong()));
    }
}
