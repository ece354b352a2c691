package dev.warren.consumer;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.warren.broker.BrokerQueue;
import dev.warren.broker.QueueTopology;
import dev.warren.config.QueueSettings;
import dev.warren.config.ThisInstance;
import dev.warren.handler.Handler;
import dev.warren.handler.QueueAssignment;
import dev.warren.store.HeldMessages;
import dev.warren.store.LocalQueue;
import dev.warren.store.QueueReport;
import dev.warren.store.RegisteredQueue;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** One queue on this instance: its place in the broker, its workers, and its report. */
final class QueueRunner implements LocalQueue {
    private static final Logger LOG = Logger.getLogger(QueueRunner.class.getName());

    private final QueueAssignment assignment;
    private final Tally tally;
    private final Toolkit kit;
    private final ShardCount shardCount;
    private final Pace pace;
    private final List<Worker> workers = new CopyOnWriteArrayList<>();
    private volatile QueueSettings settings;
    private volatile @Nullable QueueTopology topology;
    private volatile Instant lastSeenEmpty = Instant.now();
    private volatile @Nullable Instant waitingSince;
    private int lanesStaffed;
    private int incarnations;
    private Instant nextResend = Instant.EPOCH;

    QueueRunner(QueueAssignment assignment, Tally tally, Toolkit kit) {
        this.assignment = assignment;
        this.tally = tally;
        this.kit = kit;
        this.settings = assignment.queue();
        this.shardCount = new ShardCount(settings, kit);
        this.pace = new Pace(settings, kit.database);
    }

    List<Worker> workers() {
        return workers;
    }

    /** Hands the queue to the supervisor once its shape is known, and gives each queue in the broker its workers. */
    void reconcile() {
        QueueTopology current = topology;
        if (current == null) {
            shardCount.decide().ifPresent(decided -> {
                settings = decided;
                topology = kit.supervisor.manage(decided);
            });
            return;
        }
        List<BrokerQueue> lanes = current.lanes();
        for (; lanesStaffed < lanes.size(); lanesStaffed++) {
            staff(lanes.get(lanesStaffed), lanesStaffed);
        }
        if (ready() == 0) {
            lastSeenEmpty = Instant.now();
        }
        String cause = cause();
        if ((cause == null) != (waitingSince == null)) {
            waitingSince = cause == null ? null : Instant.now();
            LOG.log(
                    cause == null ? Level.INFO : Level.FINE,
                    () -> "Queue " + settings.name() + (cause == null ? " is running" : " waits. " + cause));
        }
    }

    /**
     * A held row waits for its copy for good, so one whose copy the broker has lost is sent again: at once if the queue
     * was seen to vanish, and otherwise when the queue is empty and the copy is long overdue. A spare copy does no harm.
     */
    void resendLostCopies() {
        QueueTopology current = topology;
        if (current == null || !connected() || !settings.handled()) {
            return;
        }
        int seen = current.lanes().stream().mapToInt(BrokerQueue::incarnation).sum();
        boolean vanished = seen != incarnations;
        if (vanished || (ready() == 0 && Instant.now().isAfter(nextResend))) {
            Duration overdue =
                    vanished ? Duration.ZERO : kit.settings.holdTimeout().plus(settings.timeout());
            kit.database.transaction(sql -> HeldMessages.resend(sql, settings.name(), overdue));
            incarnations = seen;
            nextResend = Instant.now().plus(kit.settings.holdTimeout().dividedBy(5));
        }
    }

    void closeHandler() {
        Optional.ofNullable(assignment.handler()).ifPresent(Handler::close);
    }

    @Override
    public QueueSettings settings() {
        return settings;
    }

    @Override
    public boolean settled() {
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
        return tally.counts();
    }

    @Override
    public QueueReport report() {
        QueueTopology current = topology;
        List<Intake> intakes = workers.stream().map(Worker::intake).toList();
        int consumers = (int) intakes.stream().filter(Intake::subscribed).count();
        String cause = cause();
        long ready = ready();
        return new QueueReport(
                ThisInstance.ID,
                cause,
                cause == null ? null : requireNonNullElse(waitingSince, Instant.now()),
                connected(),
                consumers == 0,
                difference(),
                ready,
                intakes.stream().mapToInt(Intake::unacked).sum(),
                consumers,
                intakes.stream().mapToInt(Intake::prefetch).max().orElse(0),
                ready == 0 ? null : oldestAt(intakes),
                tally.handling(),
                current == null ? Duration.ZERO : current.roundTrip());
    }

    private void staff(BrokerQueue lane, int index) {
        Handler handler = assignment.handler();
        boolean router = index == 0 && settings.shape().sharded();
        int prefetch = router ? ShardRouter.PREFETCH : settings.prefetch(assignment.groupCommit());
        for (int i = 0; handler != null && i < (router ? 1 : assignment.workersPerLane()); i++) {
            Worker worker = new Worker(
                    new Worker.Post(lane, i == 0, () -> wanted(index), settings.timeout()),
                    new Intake(
                            lane,
                            kit.subscriptions,
                            prefetch,
                            kit.settings.holdTimeout(),
                            !settings.shape().scratch()),
                    router
                            ? new ShardRouter(settings, kit.sender, requireNonNull(topology)::lanes)
                            : new HandlerProcessor(settings, handler, lane, pace, tally, kit),
                    kit);
            workers.add(worker);
            worker.start();
        }
    }

    /** Not before the registry has been read, which is where a pause survives a restart. */
    private boolean wanted(int laneIndex) {
        RegisteredQueue registered = kit.registry.stored(settings.name()).orElse(null);
        if (registered == null || (registered.paused() && !settings.shape().scratch())) {
            return false;
        }
        if (!settings.ordered()) {
            return true;
        }
        // The broker would make the first instance the active consumer of every shard, so they are dealt out in turn.
        List<QueueReport> able =
                registered.reports().stream().filter(QueueReport::connected).toList();
        return !able.isEmpty()
                && able.get(Math.floorMod(settings.name().hashCode() + laneIndex, able.size()))
                        .instance()
                        .equals(ThisInstance.ID);
    }

    private boolean connected() {
        QueueTopology current = topology;
        return current != null
                && kit.subscriptions.trouble().isEmpty()
                && current.lanes().stream().anyMatch(BrokerQueue::exists);
    }

    private long ready() {
        QueueTopology current = topology;
        return current == null
                ? 0
                : current.lanes().stream().mapToLong(BrokerQueue::ready).sum();
    }

    /** What is ready came after the queue was last empty, and after the message that was taken last. */
    private Instant oldestAt(List<Intake> intakes) {
        return intakes.stream()
                .map(Intake::latestTimestamp)
                .filter(time -> time != null && time.isAfter(lastSeenEmpty) && time.isBefore(Instant.now()))
                .map(Objects::requireNonNull)
                .min(Comparator.naturalOrder())
                .orElse(lastSeenEmpty);
    }

    private @Nullable String cause() {
        QueueTopology current = topology;
        return kit.subscriptions
                .trouble()
                .or(() -> settings.handled() ? kit.databaseHealth.trouble() : Optional.empty())
                .or(() -> current == null ? Optional.of("The number of shards is being checked") : current.trouble())
                .or(() -> workers.stream()
                        .flatMap(worker -> worker.setback().stream())
                        .findFirst())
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
