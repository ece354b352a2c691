package dev.warren.operations;

import dev.warren.broker.Declarations;
import dev.warren.config.QueueSettings;
import dev.warren.doctor.Doctor;
import dev.warren.doctor.Report;
import dev.warren.doctor.Report.Finding;
import dev.warren.message.Texts;
import dev.warren.publish.Relay;
import dev.warren.store.AuditTable;
import dev.warren.store.DatabaseHealth;
import dev.warren.store.HeldPending;
import dev.warren.store.HeldPending.BlockedKey;
import dev.warren.store.Page;
import dev.warren.store.QueueRegistry;
import dev.warren.store.QueueReport;
import dev.warren.store.QueueTable;
import dev.warren.store.RegisteredQueue;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Shows and controls the queues of all instances. The status answers quickly whatever is down, with what is known. */
@Singleton
public class Queues {
    private static final Duration PAUSE_TIMEOUT = Duration.ofSeconds(15);
    private static final Duration PAUSE_POLL = Duration.ofMillis(25);

    private final QueueRegistry registry;
    private final DatabaseHealth database;
    private final LiveFigures figures;
    private final Transactions transactions;
    private final Relay relay;
    private final Doctor doctor;
    private final Declarations declarations;

    @Inject
    Queues(
            QueueRegistry registry,
            DatabaseHealth database,
            LiveFigures figures,
            Transactions transactions,
            Relay relay,
            Doctor doctor,
            Declarations declarations) {
        this.registry = registry;
        this.database = database;
        this.figures = figures;
        this.transactions = transactions;
        this.relay = relay;
        this.doctor = doctor;
        this.declarations = declarations;
    }

    /** By name. */
    public List<QueueStatus> all(Caller caller) {
        return describe(readable(caller).toList());
    }

    /** In order. It asks neither the broker nor the database. */
    public List<String> names(Caller caller) {
        return readable(caller).map(RegisteredQueue::name).toList();
    }

    public QueueStatus one(Caller caller, String name) {
        return describe(List.of(registered(caller, name))).get(0);
    }

    /** Every setting that all queues take, with its default where none is given. None is a secret. */
    public Map<String, String> settings(Caller caller, String name) {
        return EffectiveSettings.of(registered(caller, name));
    }

    /** Empty until a running instance has handled some of its messages. */
    public Optional<PrefetchAdvice> advice(Caller caller, String name) {
        return PrefetchAdvice.of(registered(caller, name));
    }

    /** With a null name, the sums over the caller's queues. */
    public QueueTable.Series samples(Caller caller, @Nullable String name, Duration span) {
        Optional.ofNullable(name).ifPresent(given -> registered(caller, given));
        return transactions.run(sql -> QueueTable.samples(sql, caller.readable(), name, span));
    }

    public Page<BlockedKey> blockedKeys(Caller caller, String name, Page.Request page) {
        registered(caller, name);
        return transactions.run(sql -> HeldPending.blockedKeys(sql, name, page));
    }

    /** Has the doctor examine the broker, and compare the queues that Warren declares with their settings. */
    public Report doctorsReport(Caller caller) {
        return doctor.examine(running(caller), declarations, caller.readable());
    }

    /** Answers quickly, from a recent reading of the broker. */
    public List<Finding> criticalFindings(Caller caller) {
        figures.refresh(doctor);
        return doctor.lastReport(running(caller), declarations, caller.readable()).stream()
                .flatMap(report -> report.findings().stream())
                .filter(finding -> finding.severity() == Report.Severity.CRITICAL)
                .toList();
    }

    private Stream<QueueSettings> running(Caller caller) {
        return readable(caller).filter(queue -> !queue.reports().isEmpty()).map(RegisteredQueue::settings);
    }

    /** Returns when no instance handles the queue's messages any more. Pausing it again changes nothing. */
    public QueueStatus pause(Caller caller, String name) {
        caller.checkChange(name);
        RegisteredQueue queue = registered(caller, name);
        if (!QueueStatus.isPausable(queue)) {
            throw Problem.invalid(
                    queue.settings().handled()
                            ? "A scratch queue cannot be paused: the broker would delete it, with its messages."
                            : "Warren does not consume this queue (handler=none), so it cannot pause it.");
        }
        setPaused(caller, name, true);
        Instant deadline = Instant.now().plus(PAUSE_TIMEOUT);
        while (isStopping(registered(caller, name))) {
            if (Instant.now().isAfter(deadline) || Thread.currentThread().isInterrupted()) {
                throw new Problem(
                        504,
                        "still-pausing",
                        "The pause is stored, but a worker is still busy. Repeat the request to wait for it.");
            }
            LockSupport.parkNanos(PAUSE_POLL.toNanos());
        }
        return one(caller, name);
    }

    public QueueStatus resume(Caller caller, String name) {
        caller.checkChange(name);
        registered(caller, name);
        setPaused(caller, name, false);
        return one(caller, name);
    }

    /** Makes every retry that waits for its time due now, and returns their number. */
    public int retryNow(Caller caller, String name) {
        caller.checkChange(name);
        registered(caller, name);
        int due = transactions.run(sql -> {
            int changed = HeldPending.retryNow(sql, name);
            AuditTable.add(sql, caller.user(), "retry-now", name, null, changed + " made due");
            return changed;
        });
        relay.nudge();
        return due;
    }

    /** Removes a queue that no instance has from the list. Its messages stay, in the broker and in the database. */
    public QueueStatus forget(Caller caller, String name) {
        caller.checkChange(name);
        QueueStatus last = one(caller, name);
        transactions.run(sql -> {
            if (last.instances() > 0 || !QueueTable.forget(sql, name)) {
                throw Problem.notOpen("A running instance has this queue. Remove it from the settings first.");
            }
            AuditTable.add(sql, caller.user(), "forget", name, null, "");
            return name;
        });
        registry.exchange();
        return last;
    }

    static Problem notFound(String name) {
        return Problem.notFound("No Warren instance has the queue \"" + Texts.clip(name, 300) + "\".");
    }

    private Stream<RegisteredQueue> readable(Caller caller) {
        return registry.all().stream().filter(queue -> caller.mayRead(queue.name()));
    }

    private RegisteredQueue registered(Caller caller, String name) {
        caller.checkRead(name);
        return registry.find(name).orElseThrow(() -> notFound(name));
    }

    private List<QueueStatus> describe(List<RegisteredQueue> queues) {
        Map<String, Declarations.Depth> depths = figures.depths(queues);
        Map<String, Long> unacked = figures.unacked(queues);
        Optional<LiveFigures.Stored> stored = figures.stored();
        return queues.stream()
                .map(queue -> QueueStatus.of(
                        queue, depths.get(queue.name()), unacked.get(queue.name()), stored, database.problem()))
                .toList();
    }

    private static boolean isStopping(RegisteredQueue queue) {
        return queue.paused() && !queue.reports().stream().allMatch(QueueReport::idle);
    }

    private void setPaused(Caller caller, String name, boolean paused) {
        if (registry.stored(name).isEmpty()) {
            registry.exchange(); // just after a start, the queue has no row to pause yet
        }
        transactions.run(sql -> {
            boolean changed = QueueTable.setPaused(sql, name, paused);
            if (changed) {
                AuditTable.add(sql, caller.user(), paused ? "pause" : "resume", name, null, "");
            }
            return changed;
        });
        registry.exchange();
    }
}
