package dev.warren;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends messages at once, whatever becomes of the caller's transaction. Inside one, prefer {@link Outbox}. */
public interface Publisher {
    /**
     * Returns when the broker has confirmed and routed the message or, if it is delayed, when the database holds it.
     *
     * @return the message's id
     * @throws PublishException with a status that says whether the message may have arrived all the same
     */
    String send(OutboundMessage message);

    /** Sends {@code body} to a queue, encoded as {@link OutboundMessage#toQueue} describes. */
    default String send(String queue, Object body) {
        return send(OutboundMessage.toQueue(queue, body));
    }

    /**
     * Sends the event to every queue, in any application on the broker, that handles its {@link MessageType}.
     *
     * @throws PublishException as {@code send} does; {@code UNROUTABLE} or {@code NO_EXCHANGE} if there is no such queue
     * @see OutboundMessage#event
     */
    default String publish(Object event) {
        return send(OutboundMessage.event(event));
    }

    /**
     * Sends a message as {@link #send} does, and waits for its reply. A repeat with the same id gets the reply that
     * Warren's handler gave the first time, and does not run it again.
     *
     * @param replyType {@code byte[]}, {@code String}, or what JSON-B reads
     * @return null if the handler returned nothing
     * @throws PublishException if the request is not known to be safe
     * @throws ReplyException if it became a dead letter, was not finished in time, or got a reply of another type
     * @throws UnsupportedOperationException from a test double that does not implement it
     */
    default <R> @Nullable R request(OutboundMessage message, Class<R> replyType, Duration timeout) {
        throw new UnsupportedOperationException(getClass().getName() + " does not implement request.");
    }

    /**
     * Sends many messages, and waits for their confirms together. Check each result: some may be safe and others not.
     *
     * @return one result for each message, in order
     * @throws PublishException if any message is invalid or too large; then none was sent
     */
    List<PublishResult> sendAll(List<OutboundMessage> messages);

    /**
     * Like {@link #sendAll}, but many messages travel as one AMQP message, which is far cheaper for small ones. Each is
     * still deduplicated, retried and dead-lettered by itself. Only Warren can consume a pack.
     */
    List<PublishResult> sendPacked(List<OutboundMessage> messages);
}
