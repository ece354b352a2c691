package dev.warren.broker;

import com.rabbitmq.client.BuiltinExchangeType;
import dev.warren.config.QueueSettings;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The one owner of reconnection: it opens both connections, and declares whatever the broker lacks. */
@Singleton
public class BrokerSupervisor {
    private static final Logger LOG = Logger.getLogger(BrokerSupervisor.class.getName());
    private static final Duration TICK = Duration.ofMillis(250);
    private static final Duration CHECK_INTERVAL = Duration.ofSeconds(2);
    private static final Duration REBIND_INTERVAL = Duration.ofSeconds(30);
    private static final Duration WARNING_INTERVAL = Duration.ofSeconds(30);
    private static final long MAX_BACKOFF_MILLIS = 2_000;

    /** A call that the broker refuses costs a channel and a line in its log, so those that are likely to be are rate-limited. */
    private static final int REFUSALS_PER_TICK = 4;

    private final BrokerConnection publishing;
    private final BrokerConnection consuming;
    private final Declarations broker;
    private final KeepAliveConsumers keepAlive;
    private final Map<String, QueueTopology> queues = new ConcurrentSkipListMap<>();
    private final BrokerQueue dead = new BrokerQueue(BrokerLayout.DEAD);
    private final BrokerQueue unreadable = new BrokerQueue(BrokerLayout.UNREADABLE);
    private volatile Instant nextCheck = Instant.EPOCH;
    private volatile Set<String> unconsumed = Set.of();
    private volatile Instant nextRebind = Instant.EPOCH;
    private boolean deadLetterQueuesReady;
    private long backoffMillis;
    private String lastWarning = "";
    private Instant nextWarning = Instant.EPOCH;

    @Inject
    BrokerSupervisor(
            @Publishing BrokerConnection publishing,
            @Consuming BrokerConnection consuming,
            Declarations broker,
            ConnectionProducer connections) {
        this.publishing = publishing;
        this.consuming = consuming;
        this.broker = broker;
        this.keepAlive = new KeepAliveConsumers(connections.create("keep-alive"));
    }

    public QueueTopology manage(QueueSettings queue) {
        QueueTopology topology = new QueueTopology(queue, broker, deadLetterQueues());
        queues.put(queue.name(), topology);
        checkSoon();
        return topology;
    }

    /** The queues in the broker behind one that this instance manages; none for any other. */
    public List<BrokerQueue> brokerQueues(String queue) {
        QueueTopology topology = queues.get(queue);
        return topology == null ? List.of() : topology.brokerQueues();
    }

    /** This instance's queues, by name. */
    public Map<String, QueueTopology> topologies() {
        return Collections.unmodifiableMap(queues);
    }

    public boolean connected() {
        return consuming.isOpen();
    }

    /** Whether both connections are open. The broker may still refuse publishes, which {@link #problem} tells. */
    public boolean fullyConnected() {
        return reported().isOpen();
    }

    /** Why Warren cannot consume or, if it can, why it cannot publish. */
    public Optional<String> problem() {
        return reported().problem();
    }

    /** When the connection that {@link #problem} is about last opened, closed, or was blocked or unblocked. */
    public Instant changedAt() {
        return reported().changedAt();
    }

    private BrokerConnection reported() {
        return consuming.isOpen() ? publishing : consuming;
    }

    /** Empty until it has been connected. */
    public String clusterName() {
        return consuming.clusterName();
    }

    public BrokerQueue dead() {
        return dead;
    }

    public List<BrokerQueue> deadLetterQueues() {
        return List.of(dead, unreadable);
    }

    /** How many messages lie in {@link BrokerLayout#UNREADABLE}. */
    public long unreadable() {
        return unreadable.ready();
    }

    void checkSoon() {
        nextCheck = Instant.EPOCH;
    }

    public void rebindSoon() {
        nextRebind = Instant.EPOCH;
        checkSoon();
    }

    /** Names the queues that no worker consumes now. Those that a policy would expire get a consumer of their own. */
    public void keepAlive(Set<String> queueNames) {
        unconsumed = queueNames;
    }

    /** Does what is due, and returns the time until the next step. */
    public Duration step() {
        boolean reconnected = !consuming.isOpen();
        if (!consuming.open()) {
            return backOff(consuming);
        }
        if (reconnected && hasKeptItsQueues()) {
            publishing.open(); // declaring them all again can take many seconds on a broker that is recovering
        }
        Instant now = Instant.now();
        if (reconnected || now.isAfter(nextCheck)) {
            nextCheck = now.plus(CHECK_INTERVAL);
            boolean rebind = now.isAfter(nextRebind);
            if (rebind) {
                nextRebind = now.plus(REBIND_INTERVAL);
            }
            maintainDeadLetterQueues(reconnected, rebind);
            for (QueueTopology queue : queues.values()) {
                if (consuming.isOpen() && (reconnected || !queue.failing())) {
                    queue.maintain(reconnected, rebind);
                }
            }
        }
        queues.values().stream()
                .filter(queue ->
                        queue.failing() && now.isAfter(queue.maintainedAt().plus(CHECK_INTERVAL)))
                .sorted(Comparator.comparing(QueueTopology::maintainedAt))
                .limit(REFUSALS_PER_TICK)
                .forEach(queue -> queue.maintain(false, false));
        queues.values().stream()
                .filter(QueueTopology::mayHaveLeftovers)
                .limit(REFUSALS_PER_TICK)
                .forEach(QueueTopology::adoptLeftoverShards);
        keepAlive.consume(unconsumed.stream()
                .flatMap(name -> name.equals(dead.name()) ? Stream.of(dead) : brokerQueues(name).stream())
                .filter(BrokerQueue::expiresByPolicy)
                .map(BrokerQueue::name)
                .collect(Collectors.toSet()));
        // Otherwise opened last, so that nothing is published to a queue that is about to be declared.
        if (!publishing.open()) {
            return backOff(publishing);
        }
        backoffMillis = 0;
        return TICK;
    }

    public void close() {
        keepAlive.close();
        publishing.closePermanently();
        consuming.closePermanently();
    }

    /** False at the first connection, if the broker has come back empty, and if a queue may have gone with its consumer. */
    private boolean hasKeptItsQueues() {
        try {
            return dead.exists()
                    && queues.values().stream()
                            .noneMatch(queue -> queue.settings().shape().temporary())
                    && broker.depth(dead.name()).isPresent();
        } catch (IOException unknown) {
            return false;
        }
    }

    private void maintainDeadLetterQueues(boolean reconnected, boolean rebind) {
        boolean declareAnyway = reconnected || !deadLetterQueuesReady;
        deadLetterQueuesReady = false;
        try {
            for (BrokerQueue queue : List.of(unreadable, dead)) {
                queue.update(broker.depth(queue.name()));
                boolean declare = declareAnyway || !queue.exists();
                if (declare) {
                    Map<String, Object> arguments =
                            queue == dead ? BrokerLayout.deadArguments() : BrokerLayout.unreadableArguments();
                    queue.declaredByWarren(
                            broker.queue(queue.name(), false, false, arguments).isEmpty());
                    queue.update(broker.depth(queue.name()));
                }
                if (declare || rebind) {
                    broker.bind(queue.name(), queue.name(), "", BuiltinExchangeType.FANOUT);
                }
            }
            deadLetterQueuesReady = true;
            lastWarning = "";
        } catch (IOException e) {
            warn("Warren's own queues cannot be set up: " + BrokerErrors.describe(e));
        }
    }

    private Duration backOff(BrokerConnection connection) {
        connection.problem().ifPresent(this::warn);
        backoffMillis = Math.min(MAX_BACKOFF_MILLIS, 2 * backoffMillis + 200);
        return Duration.ofMillis(ThreadLocalRandom.current().nextLong(backoffMillis / 2, backoffMillis + 1));
    }

    private void warn(String warning) {
        // A network can fail in another way at each try.
        if (lastWarning.isEmpty()
                || (!warning.equals(lastWarning) && Instant.now().isAfter(nextWarning))) {
            nextWarning = Instant.now().plus(WARNING_INTERVAL);
            lastWarning = warning;
            LOG.warning(warning + ". Warren keeps trying.");
        }
    }
}
