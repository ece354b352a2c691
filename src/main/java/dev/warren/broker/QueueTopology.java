package dev.warren.broker;

import com.rabbitmq.client.BuiltinExchangeType;
import dev.warren.config.QueueSettings;
import dev.warren.config.QueueShape;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Keeps one queue, with its shards and bindings, present in the broker. Only the supervisor's thread changes it. */
public final class QueueTopology {
    private static final Logger LOG = Logger.getLogger(QueueTopology.class.getName());
    private static final String SHARD_WEIGHT = "1";

    private final QueueSettings queue;
    private final Declarations broker;
    private final Map<String, BrokerQueue> lanes = new LinkedHashMap<>();
    private volatile List<BrokerQueue> published = List.of();
    private volatile @Nullable String trouble = "The queue has not been declared yet";
    private volatile @Nullable String difference;
    private volatile Duration roundTrip = Duration.ZERO;

    QueueTopology(QueueSettings queue, Declarations broker) {
        this.queue = queue;
        this.broker = broker;
    }

    /** The queue itself, its shards, and shards left from a higher count, which are still consumed. Only grows. */
    public List<BrokerQueue> lanes() {
        return published;
    }

    public Optional<String> trouble() {
        return Optional.ofNullable(trouble);
    }

    /** How the queue in the broker differs from the settings, if it does. */
    public Optional<String> difference() {
        return Optional.ofNullable(difference);
    }

    public Duration roundTrip() {
        return roundTrip;
    }

    /**
     * Looks at the queues, and declares what is missing.
     *
     * @param afresh whether the broker may have lost everything
     * @param rebind whether to repeat the bindings, whose loss cannot be seen over AMQP
     */
    void maintain(boolean afresh, boolean rebind) {
        String found = null;
        try {
            // It looks first in any case, to notice a queue that has gone with the copies in it.
            if (!look() || afresh || trouble != null) {
                found = declare();
            } else if (rebind) {
                bind();
            }
        } catch (IOException e) {
            found = "The queue cannot be set up: " + BrokerErrors.describe(e);
        }
        if (found != null && !found.equals(trouble)) {
            LOG.warning("Queue " + queue.name() + " waits. " + found);
        }
        trouble = found;
        published = List.copyOf(lanes.values());
    }

    /** Whether all the queues that the settings call for are there. */
    private boolean look() throws IOException {
        for (BrokerQueue lane : lanes.values()) {
            long start = System.nanoTime();
            lane.saw(broker.depth(lane.name()));
            roundTrip = Duration.ofNanos(System.nanoTime() - start);
        }
        return BrokerLayout.physicalNames(queue).stream()
                .allMatch(name -> lane(name).exists());
    }

    private @Nullable String declare() throws IOException {
        if (queue.shape().sharded()) {
            broker.hashExchangeIfMissing(BrokerLayout.shardExchange(queue.name()));
        }
        String found = null;
        for (String name : BrokerLayout.physicalNames(queue)) {
            BrokerQueue lane = lane(name);
            if (queue.declare()) {
                Optional<String> differs = broker.queue(
                        name, queue.shape().exclusive(), queue.shape().autoDelete(), broker.arguments(queue));
                lane.declaredByWarren(differs.isEmpty());
                found = differs.orElse(found);
            }
        }
        if (found != null && !found.equals(difference)) {
            LOG.warning("Queue " + queue.name() + " exists with other arguments, and is used as it is: " + found);
        }
        difference = found;
        if (!look()) {
            return queue.declare()
                    ? "The queue is not available in the broker"
                    : "The queue does not exist, and declare=false leaves that to its producer";
        }
        bind();
        adoptLeftoverShards();
        return null;
    }

    private void bind() throws IOException {
        List<String> names = BrokerLayout.physicalNames(queue);
        for (String shard : names.subList(1, names.size())) {
            broker.hashExchangeIfMissing(BrokerLayout.shardExchange(queue.name()));
            broker.bind(shard, BrokerLayout.shardExchange(queue.name()), SHARD_WEIGHT);
        }
        for (QueueSettings.Binding binding : queue.bindings()) {
            broker.exchangeIfMissing(binding.exchange(), BuiltinExchangeType.TOPIC);
            broker.bind(queue.name(), binding.exchange(), binding.pattern());
        }
    }

    /** With no shards wanted they stay bound, for producers that still publish to the shard exchange. */
    private void adoptLeftoverShards() throws IOException {
        boolean sharded = queue.shape().sharded();
        for (int i = sharded ? queue.shape().shards() : 0; i < QueueShape.MOST_SHARDS; i++) {
            String name = BrokerLayout.shard(queue.name(), i);
            Optional<Declarations.Depth> depth = broker.depth(name);
            if (depth.isEmpty()) {
                return;
            }
            lane(name).saw(depth);
            if (sharded) {
                broker.unbind(name, BrokerLayout.shardExchange(queue.name()), SHARD_WEIGHT);
            }
        }
    }

    private BrokerQueue lane(String name) {
        return lanes.computeIfAbsent(name, BrokerQueue::new);
    }
}
