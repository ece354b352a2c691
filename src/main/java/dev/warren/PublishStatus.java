package dev.warren;

import java.util.Locale;

/** What became of a message that was published. Only {@link #ACCEPTED} means that it is safe. */
public enum PublishStatus {
    /** The broker confirmed and routed it, or the database holds it. */
    ACCEPTED,
    /** Not sent: a field is wrong. */
    INVALID,
    /** Not sent: it is past a size limit. */
    TOO_LARGE,
    /** Not sent: the queue or exchange is Warren's own. */
    RESERVED,
    /** Not sent: the exchange does not exist. */
    NO_EXCHANGE,
    /** Not sent: the queue does not exist, or none is bound for the routing key. */
    UNROUTABLE,
    /** A queue refused it. Other queues on the same exchange may have it, so repeat it with the same id. */
    QUEUE_FULL,
    /** Not sent: the broker is down or blocks publishers. */
    NOT_SENT,
    /** It may or may not have arrived. Repeat it with the same id. */
    UNCONFIRMED;

    /** The name used over HTTP and in metrics, such as {@code not-sent}. */
    public String word() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
