package dev.warren.consumer;

import static java.util.Objects.requireNonNullElse;

import dev.warren.broker.BrokerLayout;
import dev.warren.config.QueueSettings;
import dev.warren.store.RegisteredQueue;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the number of shards that an ordered queue runs with. A new number moves keys between shards, so it is taken
 * only when the queue is empty and nobody consumes it. Until then the registered number stays, and nothing is stranded.
 */
final class ShardCount {
    /** An instance that started a moment earlier may have made the change, and needs this long to register it. */
    private static final Duration SECOND_LOOK = Duration.ofSeconds(3);

    private final QueueSettings wanted;
    private final Toolkit kit;
    private @Nullable Instant firstSeenBusy;

    ShardCount(QueueSettings wanted, Toolkit kit) {
        this.wanted = wanted;
        this.kit = kit;
    }

    /** The settings to run with; empty while that cannot be told. */
    Optional<QueueSettings> decide() {
        if (!wanted.ordered()) {
            return Optional.of(wanted);
        }
        Optional<Instant> readAt = kit.registry.readAt();
        if (readAt.isEmpty()) {
            return Optional.empty();
        }
        QueueSettings before = kit.registry
                .stored(wanted.name())
                .map(RegisteredQueue::settings)
                .orElse(wanted);
        try {
            if (before.shape().shards() == wanted.shape().shards() || isIdle(before)) {
                return Optional.of(wanted);
            }
        } catch (IOException brokerDown) {
            return Optional.empty();
        }
        firstSeenBusy = requireNonNullElse(firstSeenBusy, readAt.get());
        return readAt.get().isAfter(firstSeenBusy.plus(SECOND_LOOK))
                ? Optional.of(wanted.withShards(before.shape().shards()))
                : Optional.empty();
    }

    private boolean isIdle(QueueSettings queue) throws IOException {
        for (String name : BrokerLayout.physicalNames(queue)) {
            if (kit.broker
                    .depth(name)
                    .filter(depth -> depth.ready() > 0 || depth.consumers() > 0)
                    .isPresent()) {
                return false;
            }
        }
        return true;
    }
}
