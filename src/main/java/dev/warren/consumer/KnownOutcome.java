package dev.warren.consumer;

import dev.warren.handler.Outcome;
import dev.warren.message.UnreadableMessage;
import dev.warren.store.Reason;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What became of a message, before that is stored. It outlives a rollback, so the handler need not run again.
 *
 * @param reason set where the dead letter's reason does not follow from the outcome
 * @param attempt the attempt that had this outcome, so that it is not recorded twice; 0 if no handler ran
 * @param repeatable false if the handler's effect is outside the database, and stands whatever rolls back
 */
record KnownOutcome(Outcome outcome, @Nullable Reason reason, Duration took, int attempt, boolean repeatable) {
    /** For a message that no handler will see. */
    static KnownOutcome dead(Reason reason, String error) {
        return new KnownOutcome(Outcome.permanent(error), reason, Duration.ZERO, 0, true);
    }

    static KnownOutcome unreadable(UnreadableMessage cause) {
        return dead(Reason.PERMANENT, String.valueOf(cause.getMessage()));
    }

    KnownOutcome asUnrepeatable() {
        return new KnownOutcome(outcome, reason, took, attempt, false);
    }

    boolean isFromHandler() {
        return attempt > 0;
    }

    boolean isHandled() {
        return outcome instanceof Outcome.Handled;
    }
}
