package dev.warren.consumer;

import dev.warren.broker.BrokerLayout;
import dev.warren.broker.Declarations;
import dev.warren.config.QueueSettings;
import dev.warren.config.ThisInstance;
import dev.warren.store.QueueRegistry;
import dev.warren.store.RegisteredQueue;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Chooses the number of shards that an ordered queue runs with. A new number moves keys between shards, so it is taken
 * only when the queue is empty and nobody consumes it. Until then the registered number stays, and nothing is stranded.
 */
@Singleton
class ShardCount {
    /** An instance that started a moment earlier may have made the change, and needs this long to register it. */
    private static final Duration RECHECK_DELAY = Duration.ofSeconds(3);

    private final QueueRegistry registry;
    private final Declarations broker;
    private final Map<String, Instant> firstSeenBusy = new HashMap<>();

    @Inject
    ShardCount(QueueRegistry registry, Declarations broker) {
        this.registry = registry;
        this.broker = broker;
    }

    /** The settings to run with; empty while that cannot be told. */
    Optional<QueueSettings> decide(QueueSettings wanted) {
        if (!wanted.ordered()) {
            return Optional.of(wanted);
        }
        Optional<Instant> readAt = registry.readAt();
        if (readAt.isEmpty()) {
            return Optional.empty();
        }
        QueueSettings before =
                registry.stored(wanted.name()).map(RegisteredQueue::settings).orElse(wanted);
        try {
            if (before.shape().shards() == wanted.shape().shards()
                    || (!runsElsewhere(wanted.name()) && isIdle(before))) {
                return Optional.of(wanted);
            }
        } catch (IOException brokerDown) {
            return Optional.empty();
        }
        Instant busySince = firstSeenBusy.computeIfAbsent(wanted.name(), name -> readAt.get());
        return readAt.get().isAfter(busySince.plus(RECHECK_DELAY))
                ? Optional.of(wanted.withShards(before.shape().shards()))
                : Optional.empty();
    }

    /** The broker shows no consumer for the moment in which an idle instance subscribes anew. */
    private boolean runsElsewhere(String name) {
        return registry.stored(name).filter(queue -> !queue.paused()).stream()
                .flatMap(queue -> queue.reports().stream())
                .anyMatch(report -> report.cause() == null && !report.instance().equals(ThisInstance.ID));
    }

    private boolean isIdle(QueueSettings queue) throws IOException {
        for (String name : BrokerLayout.physicalNames(queue)) {
            if (broker.depth(name)
                    .filter(depth -> depth.ready() > 0 || depth.consumers() > 0)
                    .isPresent()) {
                return false;
            }
        }
        return true;
    }
}
