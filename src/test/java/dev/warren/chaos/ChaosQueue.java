package dev.warren.chaos;

import java.util.Locale;

/** The queues that producers send to. Those with a transaction or a call for each message get few. */
enum ChaosQueue {
    SQL(30, 200),
    ORDERED(16, 200),
    LIST(14, 200),
    OUTBOX(6, 100),
    TIMER(4, 40),
    EACH(10, 30),
    CHANNEL(5, 16),
    QUOTE(5, 12),
    MAIL(5, 10),
    WEBHOOK(5, 14);

    /** Where the replies to AMQP requests go. */
    static final String REPLIES = "replies";

    /** Its share of the batches. */
    final int percent;

    final int largestBatch;

    ChaosQueue(int percent, int largestBatch) {
        this.percent = percent;
        this.largestBatch = largestBatch;
    }

    /** Whether its handler sends a message or sets a timer. */
    boolean sendsOn() {
        return this == OUTBOX || this == CHANNEL || this == TIMER;
    }

    /** Whether its effect is outside the database. */
    boolean isRemote() {
        return this == MAIL || this == WEBHOOK;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
