package dev.warren.broker;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ShutdownSignalException;
import dev.warren.broker.UnackedDelivery.AckAction;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;

/**
 * Sends one channel's acks and nacks, from one thread at a time. Each is a write for a quorum queue, so deliveries that
 * are settled in quick succession share an ack.
 */
final class AckBuffer {
    private static final int MAX_WAITING_ACKS = 200;
    private static final int LARGE_GROUP = 50;
    private static final long MAX_WAIT = Duration.ofMillis(25).toNanos();

    /** After this long the oldest delivery counts as slow, and the acks behind it no longer wait for it. */
    private static final long SLOW_DELIVERY = Duration.ofMillis(100).toNanos();

    private final Channel channel;
    private final LongConsumer releaseBytes;
    private final LongSupplier nanoTime;

    // The connection's reader adds to these two without the lock, which is held during writes to the socket.
    private final Queue<UnackedDelivery> unacked = new ConcurrentLinkedQueue<>();
    private final AtomicInteger unackedCount = new AtomicInteger();

    private final AtomicLong currentUpTo = new AtomicLong(Long.MAX_VALUE);
    private final Set<UnackedDelivery> settled = new HashSet<>();
    private int maxWaitingAcks;
    private boolean urgent;
    private long lastAckInOrder;

    AckBuffer(Channel channel, int prefetch, LongConsumer releaseBytes, LongSupplier nanoTime) {
        this.channel = channel;
        this.releaseBytes = releaseBytes;
        this.nanoTime = nanoTime;
        this.lastAckInOrder = nanoTime.getAsLong();
        setPrefetch(prefetch);
    }

    synchronized void setPrefetch(int prefetch) {
        maxWaitingAcks = Math.min(MAX_WAITING_ACKS, prefetch / 4);
    }

    /** In the order of their tags. */
    void add(UnackedDelivery delivery) {
        unacked.add(delivery);
        unackedCount.incrementAndGet();
    }

    int unacked() {
        return unackedCount.get();
    }

    boolean isCurrent(long tag) {
        return tag <= currentUpTo.get();
    }

    void retire() {
        retireAfter(0);
    }

    void retireAfter(long tag) {
        currentUpTo.accumulateAndGet(tag, Math::min);
    }

    /** A nack goes out at once, since a later ack would otherwise cover its delivery. An ack waits for {@link #flush}. */
    synchronized void settled(UnackedDelivery delivery) {
        AckAction action = delivery.action();
        if (action == AckAction.ACK || action == AckAction.ACK_SOON) {
            settled.add(delivery);
            urgent |= action == AckAction.ACK;
        } else if (unacked.remove(delivery)) {
            forget(delivery);
            nack(delivery.tag(), action == AckAction.REQUEUE);
        }
    }

    /**
     * Sends the acks that should not wait any longer.
     *
     * @param idle whether the workers have no other message, and so need the broker to send more
     */
    synchronized void flush(boolean idle) {
        long waited = nanoTime.getAsLong() - lastAckInOrder;
        if (settled.isEmpty() || !(urgent || idle || settled.size() >= maxWaitingAcks || waited >= MAX_WAIT)) {
            return;
        }
        boolean behindSlowDelivery = !ackInOrder() && waited >= SLOW_DELIVERY;
        // A large group is cheaper to ack as a whole, when the group before it has committed too.
        if (urgent || behindSlowDelivery || (idle && settled.size() < LARGE_GROUP)) {
            ackOutOfOrder();
        }
    }

    synchronized void flushAll() {
        ackInOrder();
        ackOutOfOrder();
    }

    synchronized void nack(long tag, boolean requeue) {
        try {
            channel.basicNack(tag, false, requeue);
        } catch (IOException | ShutdownSignalException lost) {
            retire();
        }
    }

    /** Sends one ack for the settled deliveries at the front, and returns whether there were any. */
    private boolean ackInOrder() {
        int count = 0;
        long lastTag = 0;
        for (UnackedDelivery oldest; (oldest = unacked.peek()) != null && settled.remove(oldest); count++) {
            lastTag = unacked.remove().tag();
            forget(oldest);
        }
        if (count > 0) {
            lastAckInOrder = nanoTime.getAsLong();
            ack(lastTag, count > 1);
        }
        return count > 0;
    }

    private void ackOutOfOrder() {
        for (Iterator<UnackedDelivery> each = unacked.iterator(); !settled.isEmpty() && each.hasNext(); ) {
            UnackedDelivery delivery = each.next();
            if (settled.remove(delivery)) {
                each.remove();
                forget(delivery);
                ack(delivery.tag(), false);
            }
        }
        urgent = false;
    }

    /** Comes before the ack or nack, which makes the broker send more. */
    private void forget(UnackedDelivery delivery) {
        unackedCount.decrementAndGet();
        releaseBytes.accept(delivery.heapBytes());
    }

    private void ack(long tag, boolean multiple) {
        try {
            channel.basicAck(tag, multiple);
        } catch (IOException | ShutdownSignalException lost) {
            // The broker delivers them again, and the inbox or the held row says that they are done.
            retire();
        }
    }
}
