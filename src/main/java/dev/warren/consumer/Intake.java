package dev.warren.consumer;

import static java.util.Objects.requireNonNull;

import dev.warren.broker.BrokerQueue;
import dev.warren.broker.Received;
import dev.warren.broker.Subscription;
import dev.warren.broker.Subscriptions;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One worker's subscription, and the deliveries that it has taken from it and not yet answered. */
final class Intake {
    private static final Duration PATIENCE = Duration.ofMillis(250);
    private static final long MOST_BYTES_AT_ONCE = 4 << 20;
    private static final int MOST_ACKS_HELD = 50;
    private static final Duration ACK_INTERVAL = Duration.ofMillis(25);

    /** After a group of this size more are surely on their way, and a fuller group saves round trips and a flush. */
    private static final int STREAMING_FROM = 50;

    private static final Duration LONGEST_GATHERING = Duration.ofMillis(15);

    /** RabbitMQ 3.10 tells a consumer nothing if its queue is deleted and made again at once. An idle one starts anew. */
    private static final Duration LONGEST_IDLE = Duration.ofMinutes(1);

    private final BrokerQueue lane;
    private final Subscriptions subscriptions;
    private final Prefetch prefetch;
    private final Duration holdTimeout;
    private final boolean dispensable;
    private final Deque<InHand> inHand = new ArrayDeque<>();
    private volatile @Nullable Subscription subscription;
    private volatile @Nullable Instant latestTimestamp;
    private boolean isolated;
    private boolean streaming;
    private int incarnation;
    private long lastActive;
    private long lastReply;

    /** The subscription is {@code dispensable} unless the broker deletes the queue when it ends. */
    Intake(BrokerQueue lane, Subscriptions subscriptions, int prefetch, Duration holdTimeout, boolean dispensable) {
        this.lane = lane;
        this.subscriptions = subscriptions;
        this.prefetch = new Prefetch(prefetch, holdTimeout);
        this.holdTimeout = holdTimeout;
        this.dispensable = dispensable;
    }

    boolean subscribed() {
        return subscription != null;
    }

    int unacked() {
        Subscription current = subscription;
        return current == null ? 0 : current.unsettled();
    }

    int prefetch() {
        return prefetch.current();
    }

    /** The timestamp that its producer gave the message that was taken last. */
    @Nullable
    Instant latestTimestamp() {
        return latestTimestamp;
    }

    void subscribe(boolean isolate) throws IOException {
        incarnation = lane.incarnation();
        isolated = isolate;
        lastActive = System.nanoTime();
        subscription = isolate ? subscriptions.openIsolated(lane) : subscriptions.open(lane, prefetch.current());
    }

    /**
     * Whether the subscription has to end, so that a new one can start.
     *
     * @param stalled whether the worker is waiting out an outage, which is no reason for a smaller prefetch
     */
    boolean spent(boolean isolate, boolean stalled) {
        Subscription current = subscription;
        if (current == null) {
            return false;
        }
        if (!current.isOpen() || isolate != isolated || incarnation != lane.incarnation()) {
            return true;
        }
        long now = System.nanoTime();
        Received oldest = inHand.isEmpty() ? current.peek() : inHand.getFirst().received();
        boolean heldTooLong = oldest != null && now - oldest.nanoTime() > holdTimeout.toNanos();
        if (current.drainedAfterOverflow() || (heldTooLong && dispensable && !stalled)) {
            prefetch.shrink();
            return true;
        }
        boolean idle = oldest == null && now - lastActive > LONGEST_IDLE.toNanos();
        return dispensable && (heldTooLong || idle || (inHand.isEmpty() && !stalled && prefetch.grow()));
    }

    /** What has arrived, after a short wait if nothing has. It waits for more only while a backlog is streaming in. */
    List<InHand> take(int most) throws InterruptedException {
        Subscription current = requireNonNull(subscription);
        if (streaming) {
            current.await(Math.min(most, prefetch.current() / 2), LONGEST_GATHERING);
        }
        current.await(1, PATIENCE);
        List<Received> taken = current.take(most, MOST_BYTES_AT_ONCE);
        streaming = taken.size() >= STREAMING_FROM;
        if (taken.isEmpty()) {
            return List.of();
        }
        lastActive = System.nanoTime();
        taken.forEach(received -> prefetch.saw(received, lastActive));
        latestTimestamp = Optional.ofNullable(
                        taken.get(0).envelope().properties().getTimestamp())
                .map(java.util.Date::toInstant)
                .orElse(null);
        List<InHand> deliveries = taken.stream().map(InHand::new).toList();
        inHand.addAll(deliveries);
        return deliveries;
    }

    /** Each ack is a write for a quorum queue, so quick rounds that follow each other share one. */
    void replySoon() {
        Subscription current = subscription;
        boolean canWait = current != null
                && current.peek() != null
                && inHand.size() < Math.min(MOST_ACKS_HELD, prefetch.current() / 2)
                && System.nanoTime() - lastReply < ACK_INTERVAL.toNanos()
                && inHand.stream().allMatch(InHand::replyCanWait);
        if (!canWait) {
            reply();
        }
    }

    /** Answers the settled deliveries at the front. Their nacks go first, as the one ack covers all that is earlier. */
    void reply() {
        Subscription current = subscription;
        List<Received> acked = new ArrayList<>();
        lastReply = System.nanoTime();
        while (current != null && !inHand.isEmpty() && inHand.getFirst().settled()) {
            InHand delivery = inHand.removeFirst();
            if (delivery.reply() == Reply.ACK) {
                acked.add(delivery.received());
            } else {
                current.nack(delivery.received(), delivery.reply() == Reply.REQUEUE);
            }
        }
        if (current != null) {
            current.ackThrough(acked);
        }
    }

    /** Acks what is finished, and gives the rest back to the broker. */
    void close() {
        Subscription current = subscription;
        if (current == null) {
            return;
        }
        reply();
        inHand.stream()
                .filter(delivery -> delivery.settled() && delivery.reply() == Reply.ACK)
                .forEach(delivery -> current.ackThrough(List.of(delivery.received())));
        inHand.clear();
        current.close();
        subscription = null;
    }
}
