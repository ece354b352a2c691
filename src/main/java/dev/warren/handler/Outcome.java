package dev.warren.handler;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What a handler says of one attempt. Whether {@link Handled} holds is up to the commit. */
public sealed interface Outcome {
    Outcome HANDLED = new Handled();

    record Handled() implements Outcome {}

    /**
     * The attempt is spent, and its database work is rolled back.
     *
     * @param permanent whether the message becomes a dead letter at once
     * @param error one sentence for the person on call; dead letters are grouped by it
     * @param cause whose stack trace is stored, if that would help
     * @param notBefore the least delay before the next attempt
     * @param progress given to all later attempts and replays as {@link Job#progress}; null keeps the earlier one
     */
    record Failed(
            boolean permanent,
            String error,
            @Nullable Throwable cause,
            Duration notBefore,
            @Nullable String progress) implements Outcome {

        public Failed withNotBefore(Duration notBefore) {
            return new Failed(permanent, error, cause, notBefore, progress);
        }

        public Failed withProgress(String progress) {
            return new Failed(permanent, error, cause, notBefore, progress);
        }
    }

    /** The destination is down, and took nothing. No attempt is spent, and the queue waits. */
    record Outage(String cause) implements Outcome {}

    static Failed retry(String error) {
        return new Failed(false, error, null, Duration.ZERO, null);
    }

    static Failed permanent(String error) {
        return new Failed(true, error, null, Duration.ZERO, null);
    }
}
