package dev.warren.store;

import java.time.Instant;
import java.time.temporal.ChronoUnit;

/**
 * When a delayed message is due. The database's clock decides that, and an instance's may differ from it.
 *
 * @param endsDelay whether {@code at} was worked out from a delay, on this instance's clock
 */
public record DueTime(Instant at, boolean endsDelay) {
    /** The time that it waits for, which is long past for a delay. The database cannot hold every earlier one. */
    Instant time() {
        return endsDelay || at.isBefore(Instant.EPOCH) ? Instant.EPOCH : at;
    }

    /** What is left of its delay, if it has one. */
    long delayMicros(Instant now) {
        return endsDelay && at.isAfter(now) ? ChronoUnit.MICROS.between(now, at) : 0;
    }
}
