package dev.warren.consumer;

import dev.warren.broker.BrokerQueue;
import dev.warren.broker.BrokerSupervisor;
import dev.warren.broker.QueueTopology;
import dev.warren.config.QueueSettings;
import dev.warren.config.ThisInstance;
import dev.warren.handler.Handler;
import dev.warren.handler.Outcome;
import dev.warren.handler.QueueAssignment;
import dev.warren.store.DatabaseHealth;
import dev.warren.store.LocalQueue;
import dev.warren.store.QueueRegistry;
import dev.warren.store.QueueReport;
import dev.warren.store.RegisteredQueue;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One configured queue on this instance: its consumers, one for each queue in the broker, and its report. */
final class ManagedQueue implements LocalQueue {
    private static final Logger LOG = Logger.getLogger(ManagedQueue.class.getName());

    private final QueueAssignment assignment;
    private final QueueMetrics metrics;
    private final ShardCount shardCount;
    private final ConsumerFactory factory;
    private final QueueRegistry registry;
    private final BrokerSupervisor supervisor;
    private final DatabaseHealth databaseHealth;
    private final Supplier<Optional<String>> brokerProblem;
    private final List<QueueConsumer> consumers = new CopyOnWriteArrayList<>();
    private final BacklogAge backlogAge = new BacklogAge();
    private final WaitAge waitAge = new WaitAge();
    private volatile QueueSettings settings;
    private volatile @Nullable QueueTopology topology;
    private volatile @Nullable String idleOutage;
    private volatile Counts countsAtCheck = Counts.ZERO;
    private long settledTotal = -1;
    private boolean waiting;

    ManagedQueue(
            QueueAssignment assignment,
            QueueMetrics metrics,
            ShardCount shardCount,
            ConsumerFactory factory,
            QueueRegistry registry,
            BrokerSupervisor supervisor,
            DatabaseHealth databaseHealth,
            Supplier<Optional<String>> brokerProblem) {
        this.assignment = assignment;
        this.metrics = metrics;
        this.shardCount = shardCount;
        this.factory = factory;
        this.registry = registry;
        this.supervisor = supervisor;
        this.databaseHealth = databaseHealth;
        this.brokerProblem = brokerProblem;
        this.settings = assignment.queue();
    }

    List<QueueConsumer> consumers() {
        return consumers;
    }

    List<BrokerQueue> brokerQueues() {
        QueueTopology current = topology;
        return current == null ? List.of() : current.brokerQueues();
    }

    /** Hands the queue to the supervisor once its shape is known, and makes a consumer for each queue in the broker. */
    void reconcile() {
        QueueTopology current = topology;
        if (current == null) {
            shardCount.decide(settings).ifPresent(decided -> {
                settings = decided;
                topology = supervisor.manage(decided);
            });
            return;
        }
        if (settings.holdsDeadLetters()
                && consumers.isEmpty()
                && !current.brokerQueues().isEmpty()) {
            consumers.add(factory.forExternalDeadLetters(
                    settings, current.brokerQueues().get(0), () -> isWanted(0)));
        }
        Handler handler = assignment.handler();
        for (int i = consumers.size();
                handler != null && i < current.brokerQueues().size();
                i++) {
            int index = i;
            consumers.add(
                    index == 0 && settings.shape().sharded()
                            ? factory.forShardRouter(settings, current, () -> isWanted(index))
                            : factory.forHandler(
                                    settings, handler, current.brokerQueues().get(index), () -> isWanted(index)));
        }
        observeAges();
    }

    /**
     * Asks the destination whether it is there, unless messages have shown that since the last call. It may block for
     * seconds.
     */
    void checkDestination() {
        Handler handler = assignment.handler();
        Counts now = counts();
        boolean unused = now.equals(countsAtCheck) && consumerProblem().isEmpty() && !isPaused();
        idleOutage = handler != null && unused
                ? handler.checkWhileIdle().map(Outcome.Outage::cause).orElse(null)
                : null;
        countsAtCheck = now;
    }

    private void observeAges() {
        Instant now = Instant.now();
        long settled = 0;
        RegisteredQueue registered = registry.stored(settings.name()).orElse(null);
        if (registered != null && isConnected()) {
            long total = registered.processed() + counts().failed();
            settled = settledTotal < 0 ? 0 : Math.max(0, total - settledTotal);
            settledTotal = total;
            backlogAge.observe(now, ready(), unacked(), settled, latestTimestamp());
        }
        String cause = cause();
        if (waiting != (cause != null)) {
            waiting = !waiting;
            LOG.log(
                    cause == null ? Level.INFO : Level.FINE,
                    () -> "Queue " + settings.name() + (cause == null ? " is running" : " waits. " + cause));
        }
        waitAge.observe(now, cause, isPaused(), settled);
    }

    void closeHandler() {
        Optional.ofNullable(assignment.handler()).ifPresent(Handler::close);
    }

    @Override
    public QueueSettings settings() {
        return settings;
    }

    @Override
    public boolean hasFinalSettings() {
        return topology != null;
    }

    @Override
    public String handlerName() {
        return assignment.handlerName();
    }

    @Override
    public boolean groupCommit() {
        return assignment.groupCommit();
    }

    @Override
    public Counts counts() {
        return metrics.counts();
    }

    @Override
    public QueueReport report() {
        QueueTopology current = topology;
        List<Subscriber> subscribers =
                consumers.stream().map(QueueConsumer::subscriber).toList();
        String cause = cause();
        return new QueueReport(
                ThisInstance.ID,
                cause,
                waitAge.observe(Instant.now(), cause, isPaused(), 0),
                isConnected(),
                consumers.stream().allMatch(QueueConsumer::isIdle),
                difference(),
                ready(),
                unacked(),
                (int) subscribers.stream().filter(Subscriber::isSubscribed).count(),
                subscribers.stream()
                        .mapToInt(Subscriber::prefetchPerWorker)
                        .max()
                        .orElse(0),
                backlogAge.get(),
                metrics.handling(),
                current == null ? Duration.ZERO : current.roundTrip());
    }

    @Override
    public void continueFrom(QueueReport last) {
        backlogAge.restore(last.oldest());
        waitAge.restore(last.cause(), last.waiting());
    }

    /** Not before the registry has been read, which is where a pause survives a restart. */
    private boolean isWanted(int index) {
        RegisteredQueue registered = registry.stored(settings.name()).orElse(null);
        // An outage passes, but under a newer version's tables this instance would only keep messages from the others.
        boolean misconfigured =
                databaseHealth.isMisconfigured() && !settings.shape().temporary();
        if (registered == null || isPaused() || misconfigured) {
            return false;
        }
        if (!settings.ordered()) {
            return true;
        }
        // The broker would make the first instance the active consumer of every shard, so they are dealt out in turn.
        List<QueueReport> able =
                registered.reports().stream().filter(QueueReport::connected).toList();
        return !able.isEmpty()
                && able.get(Math.floorMod(settings.name().hashCode() + index, able.size()))
                        .instance()
                        .equals(ThisInstance.ID);
    }

    boolean isConnected() {
        return brokerProblem.get().isEmpty() && brokerQueues().stream().anyMatch(BrokerQueue::exists);
    }

    long ready() {
        return brokerQueues().stream().mapToLong(BrokerQueue::ready).sum();
    }

    private int unacked() {
        return consumers.stream()
                .mapToInt(consumer -> consumer.subscriber().unacked())
                .sum();
    }

    private boolean isPaused() {
        return registry.stored(settings.name()).filter(RegisteredQueue::paused).isPresent()
                && !settings.shape().temporary();
    }

    /** Of the shard that is furthest behind. One that is empty is not behind, however old its last message. */
    private @Nullable Instant latestTimestamp() {
        List<BrokerQueue> sources = brokerQueues();
        return IntStream.range(0, Math.min(consumers.size(), sources.size()))
                .filter(i -> consumers.size() == 1
                        || sources.get(i).ready()
                                        + consumers.get(i).subscriber().unacked()
                                > 0)
                .mapToObj(i -> consumers.get(i).latestTimestamp())
                .flatMap(Optional::stream)
                .min(Comparator.naturalOrder())
                .orElse(null);
    }

    private Optional<String> consumerProblem() {
        return consumers.stream()
                .flatMap(consumer -> consumer.problem().stream())
                .findFirst();
    }

    private @Nullable String cause() {
        QueueTopology current = topology;
        return brokerProblem
                .get()
                .or(() -> settings.handled() ? databaseHealth.problem() : Optional.empty())
                .or(() -> current == null ? Optional.of("The number of shards is being checked") : current.problem())
                .or(this::consumerProblem)
                .or(() ->
                        Optional.ofNullable(idleOutage).filter(outage -> !isPaused() && counts().equals(countsAtCheck)))
                .orElse(null);
    }

    private @Nullable String difference() {
        int asked = assignment.queue().shape().shards();
        if (asked != settings.shape().shards()) {
            return "shards=" + asked + " is not in effect, and the queue runs with "
                    + settings.shape().shards()
                    + ". An ordered queue takes a new number at a start when it is empty and no instance consumes it.";
        }
        QueueTopology current = topology;
        return current == null ? null : current.difference().orElse(null);
    }
}
