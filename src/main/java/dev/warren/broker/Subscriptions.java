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
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Opens subscriptions, within one budget for the heap that all their deliveries take. */
@Singleton
public class Subscriptions {
    /** Handling a message takes several times its size, and the relay and HTTP need room too. */
    private static final long BUDGET = Runtime.getRuntime().maxMemory() / 8;

    private static final Duration MAX_ISOLATION = Duration.ofMinutes(1);

    private static final Duration MAX_IDLE = Duration.ofMinutes(1);
    private static final Duration MIN_IDLE = Duration.ofSeconds(3);
    private static final int MAX_RENEWALS_PER_SECOND = 6;

    private final BrokerConnection shared;
    private final SpareConnection spare;
    private final ConnectionProducer connections;
    private final Duration isolation;
    private final Set<String> queueNames = ConcurrentHashMap.newKeySet();
    private final AtomicLong bytesHeld = new AtomicLong();

    @Inject
    Subscriptions(
            @Consuming BrokerConnection shared,
            SpareConnections spares,
            ConnectionProducer connections,
            Settings settings) {
        this.shared = shared;
        this.spare = spares.consuming();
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
        return shared.undecodableAt().isAfter(since)
                || spare.connection().undecodableAt().isAfter(since)
                || queue.undecodableAt().isAfter(since);
    }

    /**
     * How long a subscription may get nothing before it starts anew, since the broker can fail it in silence. RabbitMQ 3.10
     * does when a queue is deleted and made again at once. For a replicated queue, see {@link SpareConnection}.
     */
    public Duration maxIdle(boolean replicated) {
        return replicated && spare.isUsable() ? maxIdleInCluster(queueNames.size()) : MAX_IDLE;
    }

    static Duration maxIdleInCluster(int queues) {
        Duration spread = Duration.ofSeconds(queues / MAX_RENEWALS_PER_SECOND);
        return Collections.min(List.of(MAX_IDLE, Collections.max(List.of(MIN_IDLE, spread))));
    }

    /** With {@code onOtherNode} it uses the spare connection, if that is usable. */
    public Subscription open(BrokerQueue queue, int prefetch, boolean onOtherNode, Consumer<UnackedDelivery> receiver)
            throws IOException {
        queueNames.add(queue.name());
        Subscription subscription = onOtherNode && spare.isUsable()
                ? new Subscription(this, spare.connection().createChannel(), prefetch, spare.retain())
                : new Subscription(this, shared.createChannel(), prefetch, () -> {});
        return subscription.start(queue, receiver);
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
