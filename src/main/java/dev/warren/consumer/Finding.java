package dev.warren.consumer;

import dev.warren.handler.Outcome;
import dev.warren.store.Reason;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * An outcome that is known but not yet stored, so that the handler is not run again to learn it.
 *
 * @param reason set where the dead letter's reason does not follow from the outcome
 * @param attemptsBefore how many failures were on record when it came about, so that it is not recorded twice; or
 *     {@link #ANY_TIME}
 */
record Finding(Outcome outcome, @Nullable Reason reason, Duration took, int attemptsBefore) {
    static final int ANY_TIME = -1;

    /** For a message that no handler will see. */
    static Finding dead(Reason reason, String error) {
        return new Finding(Outcome.permanent(error), reason, Duration.ZERO, ANY_TIME);
    }
}
