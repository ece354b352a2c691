package dev.warren.consumer;

import dev.warren.broker.BrokerErrors;
import dev.warren.broker.BrokerQueue;
import dev.warren.broker.Subscription;
import dev.warren.broker.Subscriptions;
import dev.warren.broker.UnackedDelivery;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps one broker queue's subscription open while it is wanted, and replaces it when it is no longer fit. */
final class Subscriber {
    private static final long RETRY_DELAY = Duration.ofMillis(500).toNanos();
    private static final Duration UNDECODABLE_DELAY = Duration.ofSeconds(4);

    private final BrokerQueue source;
    private final Subscriptions subscriptions;
    private final Executor executor;
    private final Prefetch prefetch;
    private final long holdTimeout;
    private final Renewal renewal;
    private volatile @Nullable Subscription subscription;
    private volatile @Nullable String failure;
    private volatile boolean callingBroker;
    private volatile long retryAt = System.nanoTime();
    private volatile boolean onOtherNode;
    private volatile long lastCloseTook;
    private volatile long shorterOfLastTwoCloses;
    private Consumer<UnackedDelivery> receiver = any -> {};
    private boolean isolated;
    private int incarnation;
    private long lastActive;
    private long holdUntil;

    /**
     * Makes a subscriber that has no subscription yet.
     *
     * @param executor for the calls that wait for the broker
     */
    Subscriber(
            BrokerQueue source,
            Subscriptions subscriptions,
            Executor executor,
            Prefetch prefetch,
            Duration holdTimeout,
            Renewal renewal) {
        this.source = source;
        this.subscriptions = subscriptions;
        this.executor = executor;
        this.prefetch = prefetch;
        this.holdTimeout = holdTimeout.toNanos();
        this.renewal = renewal;
    }

    /** Whether it has a subscription, or is about to. */
    boolean isSubscribed() {
        return callingBroker || subscription != null;
    }

    int unacked() {
        Subscription current = subscription;
        return current == null ? 0 : current.unacked();
    }

    int prefetchPerWorker() {
        return prefetch.perWorker();
    }

    /** Why there is no subscription, apart from the broker being down. */
    Optional<String> problem() {
        return source.blockedByUndecodableWithin(UNDECODABLE_DELAY.multipliedBy(2))
                ? Optional.of("The next message cannot be decoded, and this queue does not dead-letter to Warren."
                        + " Remove it with another client.")
                : Optional.ofNullable(failure);
    }

    void flushAcks(boolean idle) {
        Subscription current = subscription;
        if (current != null) {
            current.flushAcks(idle);
        }
    }

    void flushAllAcks() {
        Optional.ofNullable(subscription).ifPresent(Subscription::flushAllAcks);
    }

    /** Has the broker deliver again whatever is not settled when the running batches end. */
    void retire() {
        Optional.ofNullable(subscription).ifPresent(Subscription::retire);
    }

    /** Begins to subscribe, unless there is a subscription or the broker is not ready for one. */
    void subscribe(Consumer<UnackedDelivery> receiver, long now) {
        if (isSubscribed() || now - retryAt < 0) {
            return;
        }
        if (subscriptions.problem().isPresent()
                || !source.exists()
                || source.blockedByUndecodableWithin(UNDECODABLE_DELAY)) {
            failure = null; // the queue's report has the cause
            return;
        }
        this.receiver = receiver;
        holdUntil = now + holdTimeout;
        prepareToOpen(now);
        callBroker(this::open);
    }

    private void prepareToOpen(long now) {
        isolated = subscriptions.needsIsolation(source);
        incarnation = source.incarnation();
        lastActive = now;
    }

    private boolean open() {
        try {
            subscription = isolated
                    ? subscriptions.openIsolated(source, receiver)
                    : subscriptions.open(source, prefetch.current(), onOtherNode, receiver);
            failure = null;
            return true;
        } catch (IOException e) {
            failure = "The queue cannot be consumed: " + BrokerErrors.describe(e);
            retryAt = System.nanoTime() + RETRY_DELAY;
            changeNode();
            return false;
        }
    }

    /**
     * Retires a subscription that has to end, and closes it once the running batches have been settled on it.
     *
     * @param stalled whether the queue is waiting out an outage, which is no reason for a smaller prefetch
     * @return whether it is retired, so that the broker will deliver pending messages again
     */
    boolean endIfUnfit(boolean wanted, boolean stalled, PendingMessages pending, boolean batchesRunning, long now) {
        Subscription current = subscription;
        if (current == null) {
            return false;
        }
        if (callingBroker) {
            // A pause does not wait for the broker's answer.
            if (!wanted) {
                current.retire();
            }
            return !wanted;
        }
        if (wanted && !current.isRetired() && isFit(current, stalled, pending.oldestReceivedAt(now), now)) {
            // A new consumer would take more messages, which must not happen during an outage.
            if (!stalled) {
                fitPrefetchToBodies(current, now);
            }
            return false;
        }
        // Each return counts towards the broker's delivery limit, which a slow pack would reach before its end.
        UnackedDelivery pack = wanted && !stalled && current.isOpen() ? pending.startedPack() : null;
        if (pack != null && pack.isCurrent()) {
            current.retireAfter(pack);
            return true;
        }
        current.retire();
        if (!batchesRunning || !current.isOpen()) {
            // No new one during an outage, when each delivery would count towards the broker's limit.
            closeOrReplace(current, wanted, !stalled && !pending.hasUnrecordedAttempt(), now);
        }
        return true;
    }

    /** If not, it has also chosen the prefetch and the node for the next subscription. */
    private boolean isFit(Subscription current, boolean stalled, long oldestReceivedAt, long now) {
        holdUntil = oldestReceivedAt + holdTimeout;
        if (!current.isOpen()
                || isolated != subscriptions.needsIsolation(source)
                || incarnation != source.incarnation()
                || needsOtherPrefetch(current, stalled, now - oldestReceivedAt, now)) {
            return false;
        }
        if (isIdleTooLong(now)) {
            // Closing returns what a node has lost on its way here. That node would lose it again, so another is next.
            changeNode();
            return false;
        }
        return true;
    }

    /** Another application's queue may have a single active consumer, as an ordered one has. */
    private void fitPrefetchToBodies(Subscription current, long now) {
        boolean own = source.declaredByWarren() && renewal != Renewal.RARELY_WITHOUT_GAP;
        boolean mayChange = own && !source.ordered() && !isolated && !current.overflowed();
        if (mayChange && prefetch.fitTo(current.unacked(), current.heldBytes(), now)) {
            int fitted = prefetch.current();
            callBroker(() -> current.changePrefetch(source, fitted));
        }
    }

    /** An auto-delete queue would go with its last consumer, so its next subscription opens before this one closes. */
    private void closeOrReplace(Subscription current, boolean wanted, boolean mayOpen, long now) {
        boolean withoutGap = renewal == Renewal.RARELY_WITHOUT_GAP && wanted && current.isOpen();
        if (withoutGap && mayOpen && now - retryAt >= 0) {
            prepareToOpen(now);
            callBroker(() -> replace(current));
        } else if (!withoutGap || now - holdUntil > 0) {
            callBroker(() -> {
                close(current);
                subscription = null;
            });
        }
    }

    private void replace(Subscription current) {
        if (open()) {
            close(current);
        }
    }

    /** A large delivery on a slow network may be on its way all that time. Closing then waits for the rest of it. */
    private boolean isIdleTooLong(long now) {
        long limit = subscriptions.maxIdle(renewal == Renewal.SOON).toNanos() + 2 * shorterOfLastTwoCloses;
        return renewal != Renewal.NEVER && now - lastActive > limit;
    }

    private void changeNode() {
        onOtherNode = !onOtherNode && renewal != Renewal.NEVER;
    }

    private void close(Subscription current) {
        long start = System.nanoTime();
        current.close();
        long took = System.nanoTime() - start;
        shorterOfLastTwoCloses = Math.min(lastCloseTook, took); // one slow close alone is likely to be an outage's
        lastCloseTook = took;
    }

    private boolean needsOtherPrefetch(Subscription current, boolean stalled, long waited, long now) {
        long largestBytes = current.takeLargestBytes();
        prefetch.observe(largestBytes, stalled ? 0 : waited);
        if (largestBytes > 0 || current.unacked() > 0) {
            lastActive = now;
        }
        // What was let in is finished first, or the same deliveries could overflow again and again.
        if (current.overflowed() && current.unacked() == 0) {
            prefetch.shrinkToFitHeap(now);
            return true;
        }
        if (renewal == Renewal.NEVER) {
            return false;
        }
        boolean heldTooLong = waited > holdTimeout;
        if (heldTooLong && !stalled) {
            prefetch.shrinkToWaitLess(now);
        }
        return heldTooLong || (!stalled && prefetch.grow(now));
    }

    private void callBroker(Runnable call) {
        callingBroker = true;
        executor.execute(() -> {
            try {
                call.run();
            } finally {
                callingBroker = false;
            }
        });
    }
}
