package dev.warren.broker;

import dev.warren.message.Envelope;

/**
 * One delivery, which stays the consumer's until it is acked or nacked or its channel closes.
 *
 * @param nanoTime when it arrived, by {@link System#nanoTime}
 */
public record Received(long tag, boolean redelivered, Envelope envelope, long nanoTime) {
    /** A rough measure of the heap that it takes. */
    long weight() {
        return envelope.body().length + 512L;
    }
}
