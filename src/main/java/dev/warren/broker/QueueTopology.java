package dev.warren.broker;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.BuiltinExchangeType;
import dev.warren.config.QueueSettings;
import dev.warren.config.QueueShape;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps one queue, with its shards and bindings, present in the broker. The supervisor's thread drives it. */
public final class QueueTopology {
    private static final Logger LOG = Logger.getLogger(QueueTopology.class.getName());
    private static final String SHARD_WEIGHT = "1";
    private static final String UNDECLARED = "The queue has not been declared yet";
    private static final String STREAM = "The queue is a stream, from which messages cannot be taken."
            + " Send the dead letters to a classic or a quorum queue";

    private final QueueSettings queue;
    private final Declarations broker;
    private final List<BrokerQueue> deadLetterQueues;

    /** The queues that the settings call for, and then leftover shards. */
    private final Map<String, BrokerQueue> byName = new LinkedHashMap<>();

    private final List<BrokerQueue> configured;
    private volatile List<BrokerQueue> published = List.of();
    private volatile @Nullable String problem = UNDECLARED;
    private volatile @Nullable String difference;
    private volatile Duration roundTrip = Duration.ZERO;
    private volatile int registeredShards;
    private boolean checkRefused;
    private boolean leftoversAdopted;
    private Instant maintainedAt = Instant.EPOCH;

    QueueTopology(QueueSettings queue, Declarations broker, List<BrokerQueue> deadLetterQueues) {
        this.queue = queue;
        this.broker = broker;
        this.deadLetterQueues = queue.ownedByWarren() ? deadLetterQueues : List.of();
        this.configured =
                BrokerLayout.physicalNames(queue).stream().map(this::named).toList();
    }

    public QueueSettings settings() {
        return queue;
    }

    /** The queue itself, its shards, and shards left from a higher count, which are still consumed. Only grows. */
    public List<BrokerQueue> brokerQueues() {
        return published;
    }

    public Optional<String> problem() {
        return Optional.ofNullable(problem);
    }

    /** How the queue in the broker differs from the settings, and how its messages may be lost, if either is so. */
    public Optional<String> difference() {
        return Stream.of(
                        published.stream().flatMap(one -> one.risk().stream()).findFirst(),
                        deadLetterQueues.stream()
                                .flatMap(one -> one.risk().stream())
                                .findFirst(),
                        Optional.ofNullable(difference))
                .flatMap(Optional::stream)
                .reduce((first, second) -> first + " " + second);
    }

    public Duration roundTrip() {
        return roundTrip;
    }

    /** Takes the settings that any instance registered last. Shards that they add are consumed here too. */
    public void registered(QueueSettings settings) {
        registeredShards = BrokerLayout.shardCount(settings);
    }

    /** Returns false and does nothing until the settings' bindings are in place, since one may replace this one. */
    public boolean unbind(QueueSettings.Binding binding) throws IOException {
        if (problem != null) {
            return false;
        }
        broker.unbind(queue.name(), binding.exchange(), binding.pattern());
        LOG.info(() -> "Queue " + queue.name() + " is no longer bound to " + binding.exchange() + ":"
                + binding.pattern() + ", which is not in its settings any more");
        return true;
    }

    /** Whether the last attempt to set it up failed. */
    boolean failing() {
        return problem != null && !UNDECLARED.equals(problem);
    }

    Instant maintainedAt() {
        return maintainedAt;
    }

    /**
     * Checks the queues, and declares what is missing.
     *
     * @param reconnected whether the broker may have lost everything
     * @param rebind whether to repeat the bindings, whose loss cannot be seen over AMQP
     */
    void maintain(boolean reconnected, boolean rebind) {
        maintainedAt = Instant.now();
        String found = null;
        try {
            // The check comes first in any case, to notice a queue that has gone with the copies in it.
            check(reconnected || rebind);
            if (reconnected || problem != null || !complete()) {
                found = declare();
            } else if (rebind) {
                bind();
                adoptShards(byName.size() - 1, registeredShards);
            }
        } catch (IOException e) {
            found = "The queue cannot be set up: " + BrokerErrors.describe(e);
        }
        if (found != null && !found.equals(problem)) {
            LOG.warning("Queue " + queue.name() + " waits. " + found);
        }
        problem = found;
        if (!STREAM.equals(found)) {
            published = List.copyOf(byName.values());
        }
    }

    boolean mayHaveLeftovers() {
        return !leftoversAdopted && problem == null;
    }

    /** With no shards wanted they stay bound, for producers that still publish to the shard exchange. */
    void adoptLeftoverShards() {
        try {
            adoptShards(BrokerLayout.shardCount(queue), QueueShape.MAX_SHARDS);
            published = List.copyOf(byName.values());
            if (queue.shape().sharded()) {
                for (BrokerQueue shard : published.subList(configured.size(), published.size())) {
                    broker.unbind(shard.name(), BrokerLayout.shardExchange(queue.name()), SHARD_WEIGHT);
                }
            }
            leftoversAdopted = true;
        } catch (IOException e) {
            problem = "The queue's old shards cannot be checked: " + BrokerErrors.describe(e);
        }
    }

    /** Each refusal costs a channel, so what was refused before is left out unless {@code thorough}. */
    private void check(boolean thorough) throws IOException {
        for (BrokerQueue one : byName.values()) {
            boolean due = configured.contains(one)
                    ? (one.exists() || !queue.ownedByWarren()) && (thorough || !checkRefused)
                    : one.exists() || thorough;
            if (due) {
                check(one);
            }
        }
    }

    private void check(BrokerQueue one) throws IOException {
        long start = System.nanoTime();
        try {
            one.update(broker.depth(one.name()));
            roundTrip = Duration.ofNanos(System.nanoTime() - start);
            checkRefused = false;
        } catch (IOException e) {
            if (queue.ownedByWarren() || BrokerErrors.channelCode(e) != AMQP.ACCESS_REFUSED) {
                throw e;
            }
            // On 4.2.6 and 4.3.0 an account may consume a queue and yet not ask for it. Consuming shows if it exists.
            one.update(Optional.of(new Declarations.Depth(0, 0)));
            checkRefused = true;
        }
        if (!queue.ownedByWarren()) {
            difference = checkRefused
                    ? "Its ready messages are not counted: this broker asks for configure permission to tell them."
                    : null;
        }
    }

    private boolean complete() {
        return configured.stream().allMatch(BrokerQueue::exists);
    }

    /** Returns why the queue cannot be used, if it cannot. */
    private @Nullable String declare() throws IOException {
        if (queue.ownedByWarren()) {
            declareQueues();
        } else if (queue.declare() && !complete()) {
            broker.queue(queue.name(), false, false, broker.arguments(queue));
            check(true);
        }
        if (!complete()) {
            return queue.declare()
                    ? "The queue is not available in the broker"
                    : "The queue does not exist, and declare=false leaves that to its producer";
        }
        if (queue.holdsDeadLetters() && broker.isStream(queue.name())) {
            return STREAM;
        }
        bind();
        // An instance with more shards may have bound them again.
        leftoversAdopted &= !queue.shape().sharded();
        return null;
    }

    private void declareQueues() throws IOException {
        if (queue.shape().sharded()) {
            broker.hashExchangeIfMissing(BrokerLayout.shardExchange(queue.name()));
        }
        String found = null;
        for (BrokerQueue one : configured) {
            Optional<String> differs = broker.queue(
                    one.name(), queue.shape().exclusive(), queue.shape().autoDelete(), broker.arguments(queue));
            one.declaredByWarren(differs.isEmpty());
            found = differs.orElse(found);
            check(one);
        }
        if (found != null && !found.equals(difference)) {
            LOG.warning("Queue " + queue.name() + " exists with other arguments, and is used as it is: " + found);
        }
        difference = found;
    }

    private void bind() throws IOException {
        for (BrokerQueue shard : configured.subList(1, configured.size())) {
            broker.hashExchangeIfMissing(BrokerLayout.shardExchange(queue.name()));
            broker.bind(shard.name(), BrokerLayout.shardExchange(queue.name()), SHARD_WEIGHT);
        }
        for (QueueSettings.Binding binding : queue.bindings()) {
            broker.bind(queue.name(), binding.exchange(), binding.pattern(), BuiltinExchangeType.TOPIC);
        }
    }

    /** Stops at the first shard that is missing, or that this account has no permission for and so never declared. */
    private void adoptShards(int from, int to) throws IOException {
        for (int i = from; i < to; i++) {
            String name = BrokerLayout.shard(queue.name(), i);
            Optional<Declarations.Depth> depth;
            try {
                depth = broker.depth(name);
            } catch (IOException e) {
                BrokerErrors.rethrowUnless(AMQP.ACCESS_REFUSED, e);
                return;
            }
            if (depth.isEmpty()) {
                return;
            }
            named(name).update(depth);
        }
    }

    private BrokerQueue named(String name) {
        return byName.computeIfAbsent(
                name,
                key -> new BrokerQueue(
                        key,
                        queue.ordered(),
                        priority -> !queue.shape().classic() && broker.version().reordersQuorumQueue(priority)));
    }
}
