package dev.warren.store;

import java.time.Duration;
import java.time.Instant;

/**
 * When a delayed message is due. The database's clock decides that, and an instance's may differ from it.
 *
 * @param endsDelay whether {@code at} was worked out from a delay, on this instance's clock
 */
public record DueTime(Instant at, boolean endsDelay) {
    /** Takes one moment on both clocks. Never in the past, where the message would overtake those that are due. */
    Instant inDatabase(Instant instanceNow, Instant databaseNow) {
        Instant due = endsDelay ? at.plus(Duration.between(instanceNow, databaseNow)) : at;
        return due.isAfter(databaseNow) ? due : databaseNow;
    }
}
