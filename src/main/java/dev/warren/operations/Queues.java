package dev.warren.operations;

import dev.warren.broker.Declarations;
import dev.warren.config.ThisInstance;
import dev.warren.message.Texts;
import dev.warren.store.DatabaseHealth;
import dev.warren.store.QueueRegistry;
import dev.warren.store.QueueReport;
import dev.warren.store.RegisteredQueue;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The status of the queues of all instances. It answers quickly whatever is down, with what is known. */
@Singleton
public class Queues {
    private final QueueRegistry registry;
    private final DatabaseHealth database;
    private final HeldCounts held;
    private final BrokerFigures broker;

    @Inject
    Queues(QueueRegistry registry, DatabaseHealth database, HeldCounts held, BrokerFigures broker) {
        this.registry = registry;
        this.database = database;
        this.held = held;
        this.broker = broker;
    }

    /** By name. */
    public List<QueueStatus> all() {
        return describe(registry.all());
    }

    public QueueStatus one(String name) {
        return describe(List.of(registered(name))).get(0);
    }

    /** Every setting that all queues take, with its default where none is given. None is a secret. */
    public Map<String, String> settings(String name) {
        return EffectiveSettings.of(registered(name));
    }

    /** Empty until a running instance has handled some of its messages and, with group commit, unless it has a backlog. */
    public Optional<PrefetchAdvice> advice(String name) {
        return PrefetchAdvice.of(registered(name));
    }

    RegisteredQueue registered(String name) {
        return registry.find(name).orElseThrow(() -> missing(name));
    }

    static OperationException missing(String name) {
        return new OperationException.NotFound("No Warren instance has the queue \"" + Texts.clip(name, 300) + "\".");
    }

    private List<QueueStatus> describe(List<RegisteredQueue> queues) {
        Map<String, Declarations.Depth> depths = broker.depths(queues);
        Map<String, Long> unacked = broker.unacked(queues);
        Optional<HeldCounts.Counts> counts = held.read();
        return queues.stream()
                .map(queue -> describe(queue, depths.get(queue.name()), unacked.get(queue.name()), counts))
                .toList();
    }

    private QueueStatus describe(
            RegisteredQueue queue,
            Declarations.@Nullable Depth depth,
            @Nullable Long othersUnacked,
            Optional<HeldCounts.Counts> counts) {
        // The other instances' reports come through the database, and say nothing of the present while it is down.
        List<QueueReport> reports = queue.reports().stream()
                .filter(report -> database.isUp() || report.instance().equals(ThisInstance.ID))
                .toList();
        Optional<QueueReport> troubled =
                reports.stream().filter(report -> report.cause() != null).findFirst();
        boolean handled = queue.settings().handled();
        boolean paused = queue.paused() && !queue.settings().shape().scratch();
        boolean running = reports.stream()
                .anyMatch(report -> report.cause() == null && (troubled.isEmpty() || !handled || !report.idle()));
        Long ready = depth != null
                ? Long.valueOf(depth.ready())
                : reports.stream()
                        .filter(QueueReport::connected)
                        .map(QueueReport::ready)
                        .max(Comparator.naturalOrder())
                        .orElse(null);
        Optional<HeldCounts.OfQueue> stored = counts.map(all -> all.of(queue.name()));
        return new QueueStatus(
                queue.name(),
                paused ? QueueStatus.State.PAUSED : running ? QueueStatus.State.RUNNING : QueueStatus.State.WAITING,
                reports.isEmpty()
                        ? database.trouble().orElse("No instance that has this queue is running")
                        : troubled.map(QueueReport::cause).orElse(null),
                paused ? queue.pausedAt() : troubled.map(QueueReport::since).orElse(null),
                queue.handlerName(),
                queue.settings().ordered(),
                QueueControl.pausable(queue),
                reports.size(),
                ready,
                handled
                        ? Long.valueOf(
                                reports.stream().mapToLong(QueueReport::unacked).sum())
                        : othersUnacked,
                !handled && depth != null
                        ? depth.consumers()
                        : reports.stream().mapToInt(QueueReport::consumers).sum(),
                ready == null || ready == 0 ? null : first(reports, QueueReport::oldestAt),
                queue.processed(),
                stored.map(HeldCounts.OfQueue::rate).orElse(null),
                stored.map(HeldCounts.OfQueue::scheduled).orElse(null),
                stored.map(HeldCounts.OfQueue::retrying).orElse(null),
                stored.map(HeldCounts.OfQueue::parked).orElse(null),
                stored.map(HeldCounts.OfQueue::dead).orElse(null),
                counts.map(HeldCounts.Counts::stale).orElse(true),
                first(reports, QueueReport::difference));
    }

    private static <T extends Comparable<T>> @Nullable T first(
            List<QueueReport> reports, Function<QueueReport, @Nullable T> part) {
        return reports.stream()
                .map(part)
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder())
                .orElse(null);
    }
}
