package dev.warren.test;

import dev.warren.handler.Outcome.Failed;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What Warren would do after one attempt at a message, provided that the transaction could commit. */
public final class HandlerResult {
    public enum Outcome {
        PROCESSED,
        /** The attempt is spent, and the queue's schedule has another. */
        RETRY,
        /** The failure is permanent, or that was the last attempt. */
        DEAD_LETTER,
        /** No attempt is spent, and the queue waits. */
        OUTAGE
    }

    private final Outcome outcome;
    private final @Nullable Failed failure;
    private final @Nullable Function<Class<?>, Object> reply;

    HandlerResult(Outcome outcome, @Nullable Failed failure, @Nullable Function<Class<?>, Object> reply) {
        this.outcome = outcome;
        this.failure = failure;
        this.reply = reply;
    }

    public Outcome outcome() {
        return outcome;
    }

    /** As the console would show it. Empty if the message was processed. */
    public String error() {
        return failure == null ? "" : failure.error();
    }

    /** What the handler threw, if it did. */
    public @Nullable Throwable cause() {
        return failure == null ? null : failure.cause();
    }

    /** The delay of a {@link dev.warren.RetryLater}, and otherwise zero. */
    public Duration retryAfter() {
        return failure == null ? Duration.ZERO : failure.notBefore();
    }

    /**
     * The reply, encoded and then read as a requester reads it. {@code String} returns its JSON.
     *
     * @throws AssertionError if there is none
     */
    @SuppressWarnings("unchecked") // Class.cast refuses the box of a primitive
    public <R> R reply(Class<R> type) {
        if (reply == null) {
            throw new AssertionError("There is no reply. The result is " + this, cause());
        }
        return (R) reply.apply(type);
    }

    @Override
    public String toString() {
        return error().isEmpty() ? outcome.toString() : outcome + ": " + error();
    }
}
