package dev.warren.operations;

import static java.util.Objects.requireNonNull;

import dev.warren.broker.Declarations;
import dev.warren.config.ThisInstance;
import dev.warren.store.Age;
import dev.warren.store.HeldStatus.QueueCounts;
import dev.warren.store.QueueReport;
import dev.warren.store.RegisteredQueue;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A queue over all instances and shards. A figure is null where it is not known.
 *
 * @param cause why it waits or, while it runs, why some instance does not run it
 * @param since when that began, or when it was paused
 * @param oldestAt when the oldest message was queued that is ready, or that a waiting queue holds
 * @param rate messages handled a second, lately
 * @param stale whether the database did not answer, so that the figures from {@code rate} on are the last known
 * @param difference how the queue in the broker differs from its settings
 */
public record QueueStatus(
        String name,
        State state,
        @Nullable String cause,
        @Nullable Instant since,
        Age.@Nullable Precision sincePrecision,
        String handler,
        boolean ordered,
        boolean pausable,
        int instances,
        @Nullable Long ready,
        @Nullable Long unacked,
        int consumers,
        @Nullable Instant oldestAt,
        Age.@Nullable Precision oldestPrecision,
        long processed,
        @Nullable Double rate,
        @Nullable Long scheduled,
        @Nullable Long retrying,
        @Nullable Long parked,
        @Nullable Long dead,
        boolean stale,
        @Nullable String difference) {
    public enum State {
        RUNNING,
        PAUSED,
        WAITING
    }

    /** {@code othersUnacked} is the broker's figure, for a queue that Warren does not consume. */
    static QueueStatus of(
            RegisteredQueue queue,
            Declarations.@Nullable Depth depth,
            @Nullable Long othersUnacked,
            Optional<LiveFigures.Stored> stored,
            Optional<String> databaseProblem) {
        // The other instances' reports come through the database, and say nothing of the present while it is down.
        List<QueueReport> reports = queue.reports().stream()
                .filter(report -> databaseProblem.isEmpty() || report.instance().equals(ThisInstance.ID))
                .toList();
        Optional<QueueReport> withProblem =
                reports.stream().filter(report -> report.cause() != null).findFirst();
        boolean handled = queue.settings().handled();
        boolean paused = queue.paused() && !queue.settings().shape().temporary();
        boolean running = reports.stream()
                .anyMatch(report -> report.cause() == null && (withProblem.isEmpty() || !handled || !report.idle()));
        Long ready = depth != null
                ? Long.valueOf(depth.ready())
                : reports.stream()
                        .filter(QueueReport::connected)
                        .map(QueueReport::ready)
                        .max(Comparator.naturalOrder())
                        .orElse(null);
        Age since = paused ? Age.exact(requireNonNull(queue.pausedAt())) : oldest(reports, QueueReport::waiting);
        long unacked = reports.stream().mapToLong(QueueReport::unacked).sum();
        Age oldest =
                (ready != null && ready > 0) || (!running && unacked > 0) ? oldest(reports, QueueReport::oldest) : null;
        Optional<QueueCounts> counts = stored.map(all -> all.counts().getOrDefault(queue.name(), QueueCounts.NONE));
        return new QueueStatus(
                queue.name(),
                paused ? State.PAUSED : running ? State.RUNNING : State.WAITING,
                reports.isEmpty()
                        ? databaseProblem.orElse("No instance that has this queue is running")
                        : withProblem.map(QueueReport::cause).orElse(null),
                since == null ? null : since.since(),
                since == null ? null : since.precision(),
                queue.handlerName(),
                queue.settings().ordered(),
                isPausable(queue),
                reports.size(),
                ready,
                handled ? Long.valueOf(unacked) : othersUnacked,
                !handled && depth != null
                        ? depth.consumers()
                        : reports.stream().mapToInt(QueueReport::consumers).sum(),
                oldest == null ? null : oldest.since(),
                oldest == null ? null : oldest.precision(),
                queue.processed(),
                stored.map(all -> all.rates().getOrDefault(queue.name(), 0.0)).orElse(null),
                counts.map(QueueCounts::scheduled).orElse(null),
                counts.map(QueueCounts::retrying).orElse(null),
                counts.map(QueueCounts::parked).orElse(null),
                counts.map(QueueCounts::dead).orElse(null),
                stored.map(LiveFigures.Stored::stale).orElse(true),
                reports.stream()
                        .map(QueueReport::difference)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null));
    }

    static boolean isPausable(RegisteredQueue queue) {
        return queue.settings().handled() && !queue.settings().shape().temporary();
    }

    private static @Nullable Age oldest(List<QueueReport> reports, Function<QueueReport, @Nullable Age> part) {
        return reports.stream()
                .map(part)
                .filter(Objects::nonNull)
                .min(Comparator.comparing(Age::since))
                .orElse(null);
    }
}
