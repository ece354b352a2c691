package dev.warren.operations;

import dev.warren.store.QueueReport;
import dev.warren.store.RegisteredQueue;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * The prefetch that the measured times call for.
 *
 * @param advised the same as {@code prefetch} if that is fine
 * @param text the reason, in a sentence
 */
public record PrefetchAdvice(int prefetch, int advised, double handlingMillis, double roundTripMillis, String text) {
    private static final int MOST = 1_000;
    private static final int GROUP = 250;
    /** A worker that holds more work than this keeps it from the others. */
    private static final double MAX_PREFETCHED_MILLIS = 5_000;

    private static final double MOSTLY_COMMIT_MILLIS = 5;

    static Optional<PrefetchAdvice> of(RegisteredQueue queue) {
        List<QueueReport> measured = queue.reports().stream()
                .filter(report -> !report.handling().isZero())
                .toList();
        return measured.isEmpty()
                ? Optional.empty()
                : Optional.of(of(
                        queue.settings().prefetch(queue.groupCommit()),
                        meanMillis(measured, QueueReport::handling),
                        meanMillis(measured, QueueReport::roundTrip),
                        queue.groupCommit(),
                        queue.settings().rateInterval() != null,
                        measured.stream().anyMatch(report -> report.ready() > 0)));
    }

    static PrefetchAdvice of(
            int prefetch, double handling, double roundTrip, boolean groupCommit, boolean limited, boolean backlog) {
        // One being handled, and enough to work on during two round trips.
        int enough = (int) Math.min(MOST, 1 + Math.round(2 * roundTrip / handling));
        if (groupCommit) {
            enough = (int) Math.max(enough, Math.min(GROUP, MAX_PREFETCHED_MILLIS / 2 / handling));
        }
        // Without a backlog groups are small, and one message bears the whole cost of a commit.
        boolean overstated = groupCommit && !backlog;
        int advised = prefetch;
        String text = "The prefetch suits the measured times.";
        if (limited) {
            text = "The rate setting limits this queue, and not its prefetch.";
        } else if (2 * prefetch <= enough) {
            advised = enough;
            text = groupCommit
                    ? "A group is at most one prefetch, so a larger one would need fewer commits."
                    : "Workers wait for the broker between messages. A larger prefetch would keep them busy.";
        } else if (!overstated && prefetch > 2 * enough && prefetch * handling > MAX_PREFETCHED_MILLIS) {
            advised = enough;
            text = "Each worker holds " + Math.round(prefetch * handling / 1000)
                    + " s of work that others cannot take. A smaller prefetch would spread it, and be as fast.";
        }
        if (advised == prefetch && backlog && !limited && !groupCommit && handling < MOSTLY_COMMIT_MILLIS) {
            text += " A message takes little more than its commit. If its handler is your own, and writes only to the"
                    + " database, group commit would clear this backlog several times as fast.";
        }
        return new PrefetchAdvice(prefetch, advised, handling, roundTrip, text);
    }

    private static double meanMillis(List<QueueReport> reports, Function<QueueReport, Duration> time) {
        return reports.stream().map(time).mapToLong(Duration::toNanos).average().orElseThrow() / 1e6;
    }
}
