package dev.warren.broker;

import dev.warren.config.Settings;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** Opens subscriptions, within one budget for the bytes that all of them hold. */
@Singleton
public class Subscriptions {
    /** Handling a message takes several times its size, and the relay and HTTP need room too. */
    private static final long BUDGET = Runtime.getRuntime().maxMemory() / 8;

    private static final Duration LONGEST_ISOLATION = Duration.ofMinutes(1);

    private final BrokerConnection shared;
    private final ConnectionProducer connections;
    private final Duration isolation;
    private final AtomicLong bytesHeld = new AtomicLong();

    @Inject
    Subscriptions(@Consuming BrokerConnection shared, ConnectionProducer connections, Settings settings) {
        this.shared = shared;
        this.connections = connections;
        this.isolation = Collections.min(List.of(LONGEST_ISOLATION, settings.holdTimeout()));
    }

    public Optional<String> trouble() {
        return shared.isOpen() ? Optional.empty() : shared.trouble();
    }

    /**
     * Whether a message that the client cannot decode has lately killed a connection, and may be in this queue. Then
     * one worker should read it through {@link #openIsolated}, until that message is gone.
     */
    public boolean needsIsolation(BrokerQueue lane) {
        Instant since = Instant.now().minus(isolation);
        return shared.undecodableAt().isAfter(since) || lane.undecodableAt().isAfter(since);
    }

    public Subscription open(BrokerQueue lane, int prefetch) throws IOException {
        return new Subscription(this, shared.createChannel(), () -> {}).start(lane, prefetch);
    }

    /** With a prefetch of one on a connection of its own, so that the bad message takes no other down with it. */
    public Subscription openIsolated(BrokerQueue lane) throws IOException {
        BrokerConnection own = connections.create("isolated");
        Runnable close = () -> {
            lane.undecodableAt(Collections.max(List.of(lane.undecodableAt(), own.undecodableAt())));
            own.close();
        };
        try {
            own.open();
            Subscription subscription = new Subscription(this, own.createChannel(), close);
            // A classic queue has no delivery limit to remove it. A stranger's queue might drop what is rejected.
            if (lane.declaredByWarren()) {
                own.onUndecodable(subscription::rejectIncoming);
            }
            return subscription.start(lane, 1);
        } catch (IOException e) {
            close.run();
            throw e;
        }
    }

    /** The prefetch at which several workers with bodies of this size stay within the budget. */
    public static int affordablePrefetch(long bodySize) {
        return (int) Math.max(1, Math.min(Integer.MAX_VALUE, BUDGET / 8 / Math.max(1, bodySize)));
    }

    /** Takes the bytes if they fit, or regardless if {@code force}. */
    boolean reserve(long bytes, boolean force) {
        if (bytesHeld.addAndGet(bytes) <= BUDGET || force) {
            return true;
        }
        release(bytes);
        return false;
    }

    void release(long bytes) {
        bytesHeld.addAndGet(-bytes);
    }
}
