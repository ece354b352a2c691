package dev.warren.broker;

import com.rabbitmq.client.BuiltinExchangeType;
import dev.warren.config.QueueSettings;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;
import java.util.logging.Logger;

/** The one owner of reconnection: it opens both connections, and declares whatever the broker lacks. */
@Singleton
public class BrokerSupervisor {
    private static final Logger LOG = Logger.getLogger(BrokerSupervisor.class.getName());
    private static final Duration TICK = Duration.ofMillis(250);
    private static final Duration LOOK_EVERY = Duration.ofSeconds(2);
    private static final Duration REBIND_EVERY = Duration.ofSeconds(30);
    private static final Duration COMPLAIN_EVERY = Duration.ofSeconds(30);
    private static final long LONGEST_BACKOFF_MILLIS = 2_000;

    private final BrokerConnection publishing;
    private final BrokerConnection consuming;
    private final Declarations broker;
    private final List<QueueTopology> queues = new CopyOnWriteArrayList<>();
    private final BrokerQueue dead = new BrokerQueue(BrokerLayout.DEAD);
    private final BrokerQueue unreadable = new BrokerQueue(BrokerLayout.UNREADABLE);
    private volatile Instant nextLook = Instant.EPOCH;
    private Instant nextRebind = Instant.EPOCH;
    private long backoffMillis;
    private String lastComplaint = "";
    private Instant nextComplaint = Instant.EPOCH;

    @Inject
    BrokerSupervisor(
            @Publishing BrokerConnection publishing, @Consuming BrokerConnection consuming, Declarations broker) {
        this.publishing = publishing;
        this.consuming = consuming;
        this.broker = broker;
    }

    public QueueTopology manage(QueueSettings queue) {
        QueueTopology topology = new QueueTopology(queue, broker);
        queues.add(topology);
        lookSoon();
        return topology;
    }

    /** The queues in the broker behind one that this instance manages; none for any other. */
    public List<BrokerQueue> lanes(String queue) {
        return queues.stream()
                .map(QueueTopology::lanes)
                .filter(lanes -> !lanes.isEmpty() && lanes.get(0).name().equals(queue))
                .findFirst()
                .orElse(List.of());
    }

    public boolean connected() {
        return consuming.isOpen();
    }

    public BrokerQueue dead() {
        return dead;
    }

    /** How many messages lie in {@link BrokerLayout#UNREADABLE}. */
    public long unreadable() {
        return unreadable.ready();
    }

    /** For a consumer that the broker has cancelled or refused. */
    public void lookSoon() {
        nextLook = Instant.EPOCH;
    }

    /** Does what is due, and gives the time until the next step. */
    public Duration step() {
        boolean afresh = !consuming.isOpen();
        if (!consuming.open()) {
            return backOff(consuming);
        }
        Instant now = Instant.now();
        if (afresh || now.isAfter(nextLook)) {
            nextLook = now.plus(LOOK_EVERY);
            boolean rebind = now.isAfter(nextRebind);
            if (rebind) {
                nextRebind = now.plus(REBIND_EVERY);
            }
            maintainDeadLetterQueues(afresh || rebind);
            queues.forEach(queue -> queue.maintain(afresh, rebind));
        }
        // Opened last, so that nothing is published to a queue that is about to be declared.
        if (!publishing.open()) {
            return backOff(publishing);
        }
        backoffMillis = 0;
        return TICK;
    }

    public void close() {
        publishing.close();
        consuming.close();
    }

    private void maintainDeadLetterQueues(boolean declareAnyway) {
        try {
            for (BrokerQueue lane : List.of(unreadable, dead)) {
                Optional<Declarations.Depth> depth = broker.depth(lane.name());
                lane.saw(depth);
                if (declareAnyway || depth.isEmpty()) {
                    broker.exchangeIfMissing(lane.name(), BuiltinExchangeType.FANOUT);
                    Map<String, Object> arguments =
                            lane == dead ? BrokerLayout.deadArguments() : BrokerLayout.unreadableArguments();
                    lane.declaredByWarren(
                            broker.queue(lane.name(), false, false, arguments).isEmpty());
                    broker.bind(lane.name(), lane.name(), "");
                    lane.saw(broker.depth(lane.name()));
                }
            }
            lastComplaint = "";
        } catch (IOException e) {
            complain("Warren's own queues cannot be set up: " + BrokerErrors.describe(e));
        }
    }

    private Duration backOff(BrokerConnection connection) {
        connection.trouble().ifPresent(this::complain);
        backoffMillis = Math.min(LONGEST_BACKOFF_MILLIS, 2 * backoffMillis + 200);
        return Duration.ofMillis(ThreadLocalRandom.current().nextLong(backoffMillis / 2, backoffMillis + 1));
    }

    private void complain(String complaint) {
        // A network can fail in another way at each try.
        if (lastComplaint.isEmpty()
                || (!complaint.equals(lastComplaint) && Instant.now().isAfter(nextComplaint))) {
            nextComplaint = Instant.now().plus(COMPLAIN_EVERY);
            lastComplaint = complaint;
            LOG.warning(complaint + ". Warren keeps trying.");
        }
    }
}
