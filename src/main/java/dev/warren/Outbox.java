package dev.warren;

/**
 * Sends messages as a part of the caller's transaction: they leave if it commits, and never if it rolls back.
 *
 * <p>After the commit a message reaches the broker at least once, through crashes and outages, always with the same
 * id. Messages with one key that one transaction sends reach their queue in that order. One that cannot be routed is
 * kept, shown as pending, and tried again.
 */
public interface Outbox {
    /**
     * Stores the message in the current transaction.
     *
     * @return the message's id
     * @throws IllegalStateException outside a transaction
     * @throws PublishException if the message is invalid or too large
     */
    String send(OutboundMessage message);

    /** Sends {@code body} to a queue, encoded as {@link OutboundMessage#toQueue} describes. */
    default String send(String queue, Object body) {
        return send(OutboundMessage.toQueue(queue, body));
    }

    /**
     * Sends the event to every queue, in any application on the broker, that handles its {@link MessageType}. While there
     * is none it is kept as pending, like any message that cannot be routed.
     *
     * @see OutboundMessage#event
     */
    default String publish(Object event) {
        return send(OutboundMessage.event(event));
    }

    /**
     * Cancels a message that is not due yet, or that this transaction has sent. A rollback undoes that. After a
     * successful cancellation the id is free, so the message can be sent again with another time or body.
     *
     * @param queue the name that it was sent to; empty for a message to an exchange
     * @param id what {@link #send} returned
     * @return true if the message will never be delivered, provided that this transaction commits. False if there is
     *     none, or if it is due: then it has been delivered, or will be.
     * @throws IllegalStateException outside a transaction
     * @throws UnsupportedOperationException from a test double that implements only {@code send}
     */
    default boolean cancel(String queue, String id) {
        throw new UnsupportedOperationException(getClass().getName() + " does not implement cancel.");
    }
}
