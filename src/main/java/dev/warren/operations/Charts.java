package dev.warren.operations;

import dev.warren.store.Sql;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** The last day's figures over all instances, in steps of five seconds or more. */
@Singleton
public class Charts {
    private static final int BUCKET_SECONDS = 5;
    private static final int MOST_POINTS = 360;
    private static final Duration LONGEST = Duration.ofHours(24);

    /**
     * One step. A step in which no instance ran is left out.
     *
     * @param processed a second
     * @param failed attempts a second
     * @param ready the most that were seen
     */
    public record Point(Instant at, double processed, double failed, long ready) {}

    /** Oldest first. The step that is not over yet is left out. */
    public record Series(long stepSeconds, List<Point> items) {}

    private final Transactions transactions;
    private final Queues queues;

    @Inject
    Charts(Transactions transactions, Queues queues) {
        this.transactions = transactions;
        this.queues = queues;
    }

    public Series of(String queue, Duration span) {
        queues.registered(queue);
        return read(Where.of("name = ?", queue), span);
    }

    /** Summed over all queues. */
    public Series ofAll(Duration span) {
        return read(Where.of("true"), span);
    }

    private Series read(Where which, Duration span) {
        if (span.toSeconds() < BUCKET_SECONDS || span.compareTo(LONGEST) > 0) {
            throw new OperationException.Invalid("The span must be from 5s to 24h.");
        }
        long step = BUCKET_SECONDS * (1 + (span.toSeconds() - 1) / (BUCKET_SECONDS * MOST_POINTS));
        long steps = span.toSeconds() / step;
        return new Series(
                step,
                transactions.run(sql -> sql.query(
                        """
                select bucket, sum(processed), sum(failed), sum(ready)
                from (select name from warren.queue where %s) as queues, make_interval(secs => ?) as step,
                date_bin(step, now(), 'epoch') as latest, lateral (
                    select date_bin(step, at, 'epoch') as bucket, sum(processed) as processed, sum(failed) as failed,
                           max(ready) as ready
                    from warren.queue_sample where queue = name and at >= latest - ? * step and at < latest
                    group by 1) as samples
                group by bucket order by bucket
                """.formatted(which.text()),
                        row -> new Point(
                                Sql.instant(row, "bucket"),
                                row.getDouble(2) / step,
                                row.getDouble(3) / step,
                                row.getLong(4)),
                        which.with(step, steps))));
    }
}
