package dev.warren.handler;

import static java.util.Objects.requireNonNullElse;

import dev.warren.PermanentFailure;
import dev.warren.message.Texts;
import dev.warren.message.UnreadableMessage;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a handler says of one attempt. Whether {@link Handled} holds is up to the commit. */
public sealed interface Outcome {
    Outcome HANDLED = new Handled(null);

    /** The reply is what the handler returned. The consumer replaces it with its encoded form. */
    record Handled(@Nullable Object reply) implements Outcome {}

    /**
     * The attempt is spent, and its database work is rolled back.
     *
     * @param permanent whether the message becomes a dead letter at once
     * @param error one sentence for the person on call; dead letters are grouped by it
     * @param cause whose stack trace is stored, if that would help
     * @param notBefore the least delay before the next attempt
     * @param progress given to all later attempts and replays as {@link InboundMessage#progress}; null keeps the earlier one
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

        public Failed withCause(@Nullable Throwable cause) {
            return new Failed(permanent, error, cause, notBefore, progress);
        }

        public Failed withProgress(String progress) {
            return new Failed(permanent, error, cause, notBefore, progress);
        }
    }

    /**
     * The destination is down, or refuses Warren itself, and took nothing. No attempt is spent, and the queue waits.
     *
     * @param ifOthersSucceed the outcome if other messages succeed while this one keeps reporting the outage
     */
    record Outage(String cause, Failed ifOthersSucceed) implements Outcome {
        public Outage(String cause) {
            this(cause, retry(cause));
        }
    }

    /** What a handler's return value means. Null and an empty {@link Optional} are no reply. */
    static Outcome returned(@Nullable Object value) {
        Object reply = value instanceof Optional<?> optional ? optional.orElse(null) : value;
        return reply == null ? HANDLED : new Handled(reply);
    }

    static Failed retry(String error) {
        return new Failed(false, error, null, Duration.ZERO, null);
    }

    /** What an exception from a handler means. Wrappers that only carry another exception are looked through. */
    static Failed thrown(Throwable thrown) {
        for (Throwable cause : Texts.causes(thrown)) {
            if (cause instanceof PermanentFailure) {
                String error =
                        requireNonNullElse(cause.getMessage(), cause.getClass().getName());
                return cause instanceof UnreadableMessage
                        ? permanent(error)
                        : permanent(error).withCause(thrown);
            }
        }
        Throwable root = Texts.rootCause(thrown);
        String said = String.valueOf(thrown.getMessage()).strip();
        boolean wrapper = thrown.getMessage() == null
                || said.contains(String.valueOf(root.getMessage()).strip());
        return retry(wrapper ? root.toString() : thrown + "; caused by " + root).withCause(thrown);
    }

    static Failed permanent(String error) {
        return new Failed(true, error, null, Duration.ZERO, null);
    }
}
