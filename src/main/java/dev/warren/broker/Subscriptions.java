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
import java.util.function.Consumer;

/** Opens subscriptions, within one budget for the heap that all their deliveries take. */
@Singleton
public class Subscriptions {
    /** Handling a message takes several times its size, and the relay and HTTP need room too. */
    private static final long BUDGET = Runtime.getRuntime().maxMemory() / 8;

    private static final Duration MAX_ISOLATION = Duration.ofMinutes(1);

    private final BrokerConnection shared;
    private final ConnectionProducer connections;
    private final Duration isolation;
    private final AtomicLong bytesHeld = new AtomicLong();

    @Inject
    Subscriptions(@Consuming BrokerConnection shared, ConnectionProducer connections, Settings settings) {
        this.shared = shared;
        this.connections = connections;
        this.isolation = Collections.min(List.of(MAX_ISOLATION, settings.holdTimeout()));
    }

    public Optional<String> problem() {
        return shared.isOpen() ? Optional.empty() : shared.problem();
    }

    /**
     * Whether a message that the client cannot decode has lately killed a connection, and may be in this queue. Then
     * it should be read through {@link #openIsolated}, until that message is gone.
     */
    public boolean needsIsolation(BrokerQueue queue) {
        Instant since = Instant.now().minus(isolation);
        return shared.undecodableAt().isAfter(since) || queue.undecodableAt().isAfter(since);
    }

    public Subscription open(BrokerQueue queue, int prefetch, Consumer<UnackedDelivery> receiver) throws IOException {
        return new Subscription(this, shared.createChannel(), prefetch, () -> {}).start(queue, receiver);
    }

    /** With a prefetch of one on a connection of its own, so that the bad message takes no other down with it. */
    public Subscription openIsolated(BrokerQueue queue, Consumer<UnackedDelivery> receiver) throws IOException {
        BrokerConnection own = connections.create("isolated");
        Runnable close = () -> {
            queue.undecodableAt(Collections.max(List.of(queue.undecodableAt(), own.undecodableAt())));
            own.close();
        };
        try {
            own.open();
            Subscription subscription = new Subscription(this, own.createChannel(), 1, close);
            // A classic queue has no delivery limit to remove it. Another application's queue might drop what is
            // rejected.
            if (queue.declaredByWarren()) {
                own.onUndecodable(subscription::rejectIncoming);
            }
            return subscription.start(queue, receiver);
        } catch (IOException e) {
            close.run();
            throw e;
        }
    }

    /** The prefetch at which a queue with deliveries of this size leaves half of the budget to the others. */
    public static int affordablePrefetch(long heapBytes) {
        return (int) Math.max(1, Math.min(Integer.MAX_VALUE, BUDGET / 2 / Math.max(1, heapBytes)));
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
