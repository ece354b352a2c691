package dev.warren.store;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Where a message goes that is stored and not handled.
 *
 * @param delay until the relay sends it, for {@link HeldState#RETRYING}
 * @param attempt the failure to record; null where no attempt is spent
 */
public record Hold(
        HeldState state,
        Duration delay,
        @Nullable Reason reason,
        @Nullable FailedAttempt attempt,
        @Nullable String progress,
        boolean suspect) {

    public static final Hold PARKED = new Hold(HeldState.PARKED, Duration.ZERO, null, null, null, false);

    /** The broker's own message is requeued, and stays the live copy. */
    public static Hold requeued(FailedAttempt attempt) {
        return new Hold(HeldState.SENT, Duration.ZERO, null, attempt, null, false);
    }

    public static Hold retry(Duration delay, @Nullable FailedAttempt attempt) {
        return new Hold(HeldState.RETRYING, delay, null, attempt, null, false);
    }

    public static Hold dead(Reason reason, FailedAttempt attempt) {
        return new Hold(HeldState.DEAD, Duration.ZERO, reason, attempt, null, false);
    }

    public Hold with(@Nullable String progress, boolean suspect) {
        return new Hold(state, delay, reason, attempt, progress, suspect);
    }
}
