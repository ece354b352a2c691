package dev.warren.broker;

import dev.warren.message.Envelope;
import dev.warren.message.Ids;
import org.jspecify.annotations.Nullable;

/** One delivery, which stays Warren's until each of its messages (several, for a pack) is settled or its channel closes. */
public final class UnackedDelivery {
    /** What the broker is told. Of a pack's actions, the last in this order counts. */
    public enum AckAction {
        /** An ack that may wait to be shared, as the inbox would recognise the message if it came again. */
        ACK_SOON,
        ACK,
        /** A nack that returns the message to the head of its queue. */
        REQUEUE,
        /** A nack that sends the message to {@code warren.dead}. */
        REJECT
    }

    private final AckBuffer acks;
    private final long tag;
    private final boolean redelivered;
    private final Envelope envelope;
    private final long receivedAt;
    private final long heapBytes;
    private @Nullable String generatedId;
    private int unsettled = 1;
    private AckAction action = AckAction.ACK_SOON;

    UnackedDelivery(AckBuffer acks, long tag, boolean redelivered, Envelope envelope, long receivedAt) {
        this.acks = acks;
        this.tag = tag;
        this.redelivered = redelivered;
        this.envelope = envelope;
        this.receivedAt = receivedAt;
        this.heapBytes = envelope.heapBytes();
    }

    public boolean redelivered() {
        return redelivered;
    }

    /** As the broker delivered it, with the headers that it added. */
    public Envelope envelope() {
        return envelope;
    }

    /** By {@link System#nanoTime}. */
    public long receivedAt() {
        return receivedAt;
    }

    /** A random id that stays the same for as long as this delivery is held. */
    public synchronized String generatedId() {
        if (generatedId == null) {
            generatedId = Ids.next().toString();
        }
        return generatedId;
    }

    public synchronized void expectMessages(int messages) {
        unsettled = messages;
    }

    /** Call only after the commit that makes the action true. The broker is told once all messages are settled. */
    public void settleMessage(AckAction given) {
        synchronized (this) {
            action = given.compareTo(action) > 0 ? given : action;
            if (--unsettled > 0) {
                return;
            }
        }
        acks.settled(this);
    }

    /** False once its subscription is ending, so that the broker will deliver it again. */
    public boolean isCurrent() {
        return acks.isCurrent(tag);
    }

    long tag() {
        return tag;
    }

    long heapBytes() {
        return heapBytes;
    }

    synchronized AckAction action() {
        return action;
    }
}
