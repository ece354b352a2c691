package dev.warren;

/**
 * Thrown by a handler when a system that it needs is down. The transaction rolls back and no attempt is spent. The queue
 * is {@code waiting} with this reason, and tries one message at most four seconds apart until one gets through.
 *
 * <p>If the same method handles other messages while one keeps reporting an outage, that is the message's own failure,
 * and it is retried on the queue's schedule.
 */
public class Outage extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** The reason is shown to everyone who may see the queue's status. */
    public Outage(String reason) {
        super(reason);
    }

    public Outage(String reason, Throwable cause) {
        super(reason, cause);
    }
}
