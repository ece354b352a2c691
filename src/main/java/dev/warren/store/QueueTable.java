package dev.warren.store;

import dev.warren.config.Destinations;
import dev.warren.config.QueueSettings;
import dev.warren.config.SettingException;
import dev.warren.config.ThisInstance;
import jakarta.json.bind.Jsonb;
import jakarta.json.bind.JsonbBuilder;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The queues with their reports and samples, the instances, and the clock by which those share a queue's rate. */
public final class QueueTable {
    private static final Logger LOG = Logger.getLogger(QueueTable.class.getName());

    /** An instance reports every second. */
    static final Duration INSTANCE_TIMEOUT = Duration.ofSeconds(5);

    private static final Jsonb JSON = JsonbBuilder.create();
    private static final int SAMPLE_SECONDS = 5;
    private static final int MAX_POINTS = 360;

    /**
     * One step of a series. A step in which no instance ran is left out.
     *
     * @param processed a second
     * @param failed attempts a second
     * @param ready the most that were seen
     */
    public record Point(Instant at, double processed, double failed, long ready) {}

    /** Oldest first. The step that is not over yet is left out. */
    public record Series(long stepSeconds, List<Point> items) {}

    private QueueTable() {}

    /** With a null queue, the sums over all allowed queues. */
    public static Series samples(Sql sql, Destinations allowed, @Nullable String queue, Duration span) {
        long step = SAMPLE_SECONDS * (1 + (span.toSeconds() - 1) / (SAMPLE_SECONDS * MAX_POINTS));
        Where query = Where.queueIn("name", allowed).and("name = ?", queue).in("""
                select bucket, sum(processed), sum(failed), sum(ready)
                from (select name from warren.queue where %s) as queues, make_interval(secs => ?) as step,
                date_bin(step, now(), 'epoch') as latest, lateral (
                    select date_bin(step, at, 'epoch') as bucket, sum(processed) as processed, sum(failed) as failed,
                           max(ready) as ready
                    from warren.queue_sample where queue = name and at >= latest - ? * step and at < latest
                    group by 1) as samples
                group by bucket order by bucket
                """);
        Sql.RowReader<Point> point = row ->
                new Point(Sql.instant(row, "bucket"), row.getDouble(2) / step, row.getDouble(3) / step, row.getLong(4));
        return new Series(step, sql.query(query.text(), point, query.with(step, span.toSeconds() / step)));
    }

    /** Messages handled a second over the last ten, by queue. */
    public static Map<String, Double> rates(Sql sql) {
        return Rows.byName(sql, """
                select name, (select sum(processed) / 10.0 from warren.queue_sample
                              where queue = name and at >= bucket - interval '10 s' and at < bucket)
                from warren.queue, date_bin('5 s', now(), 'epoch') as bucket
                """, row -> row.getDouble(2));
    }

    public static int runningInstances(Sql sql) {
        return (int) Rows.number(
                sql,
                Where.of(
                        "select count(*) from warren.instance where seen_at > now() - ? * interval '1 ms'",
                        INSTANCE_TIMEOUT.toMillis()));
    }

    /** Returns false if there is no such queue, or it was in that state already. */
    public static boolean setPaused(Sql sql, String queue, boolean paused) {
        return sql.execute("""
                update warren.queue set paused_at = case when ? then now() end where name = ? and (paused_at is null) = ?
                """, paused, queue, paused) > 0;
    }

    /** The queues that no instance has had for a week, unless they are paused or have held messages. */
    public static List<String> longUnused(Sql sql) {
        return sql.query("""
                select name from warren.queue where paused_at is null and seen_at < now() - interval '7 days'
                and not exists (select from warren.held where held.queue = queue.name and held.state <> 'scheduled')
                order by name
                """, row -> row.getString(1));
    }

    /** Removes a queue that no running instance has. Returns false if one has it, or there is no such queue. */
    public static boolean forget(Sql sql, String queue) {
        lock(sql);
        return sql.execute("""
                delete from warren.queue where name = ?
                and not exists (select from warren.queue_report where queue = name and seen_at > now() - ? * interval '1 ms')
                """, queue, INSTANCE_TIMEOUT.toMillis()) > 0;
    }

    /**
     * Reserves the next {@code span} of the queue's time, unless it is reserved for more than a second ahead.
     *
     * @return how long until that span begins
     */
    public static Optional<Duration> reserve(Sql sql, String queue, Duration span) {
        double seconds = span.toNanos() / 1e9;
        sql.execute("set local synchronous_commit = off");
        return sql.first("""
                update warren.queue
                set next_slot = greatest(next_slot, clock_timestamp() - interval '100 ms') + make_interval(secs => ?)
                where name = ? and next_slot < clock_timestamp() + interval '1 s'
                returning (extract(epoch from next_slot - clock_timestamp()) - ?) * 1000
                """, row -> Duration.ofMillis(Math.max(0, (long) row.getDouble(1))), seconds, queue, seconds);
    }

    /** Adds the queue if it is missing, and replaces its settings only if {@code replace}. */
    static void register(Sql sql, LocalQueue queue, boolean replace) {
        Map<String, String> keys = new LinkedHashMap<>(queue.settings().given());
        keys.put("name", queue.settings().name());
        sql.execute("""
                insert into warren.queue (name, settings, handler, group_commit) values (?, ?::jsonb, ?, ?)
                on conflict (name) do update
                set settings = excluded.settings, handler = excluded.handler, group_commit = excluded.group_commit,
                    next_slot = case when queue.settings -> 'rate' = excluded.settings -> 'rate' then queue.next_slot else now() end
                where ?
                """, queue.settings().name(), Rows.toJson(keys), queue.handlerName(), queue.groupCommit(), replace);
    }

    /** Until the transaction ends. Instances write one at a time, or their updates of the same rows could deadlock. */
    static void lock(Sql sql) {
        sql.execute("select pg_advisory_xact_lock(hashtextextended('warren.queue', 0))");
    }

    static int removeThisInstance(Sql sql) {
        return sql.execute("delete from warren.instance where id = ?", ThisInstance.ID);
    }

    record Update(String queue, QueueReport report, LocalQueue.Counts added) {}

    static void report(Sql sql, List<Update> updates) {
        sql.batch(
                """
                with counted as (
                    update warren.queue set processed = processed + ?, last_report = ?::jsonb, seen_at = now()
                    where name = ? returning name, last_report),
                sampled as (
                    insert into warren.queue_sample
                    select name, date_bin('5 s', now(), 'epoch'), ?, ?, ? from counted
                    on conflict (queue, at) do update
                    set processed = queue_sample.processed + excluded.processed, failed = queue_sample.failed + excluded.failed,
                        ready = greatest(queue_sample.ready, excluded.ready))
                insert into warren.queue_report select ?, name, last_report, now() from counted
                on conflict (instance, queue) do update set report = excluded.report, seen_at = excluded.seen_at
                """,
                updates,
                update -> Sql.values(
                        update.added().processed(),
                        JSON.toJson(update.report()),
                        update.queue(),
                        update.added().processed(),
                        update.added().failed(),
                        update.report().ready(),
                        ThisInstance.ID));
    }

    static Optional<QueueReport> lastReport(Sql sql, String queue) {
        return sql.first(
                "select last_report from warren.queue where name = ? and last_report is not null",
                row -> JSON.fromJson(row.getString(1), QueueReport.class),
                queue);
    }

    static Map<String, RegisteredQueue> read(Sql sql) {
        Map<String, List<QueueReport>> reports = Rows.byName(
                sql,
                """
                select queue, jsonb_agg(report || jsonb_build_object('instance', instance) order by instance)
                from warren.queue_report where seen_at > now() - ? * interval '1 ms' group by queue
                """,
                row -> List.of(JSON.fromJson(row.getString(2), QueueReport[].class)),
                INSTANCE_TIMEOUT.toMillis());
        return sql.query("select * from warren.queue", row -> read(row, reports)).stream()
                .flatMap(Optional::stream)
                .collect(Collectors.toMap(RegisteredQueue::name, queue -> queue));
    }

    private static Optional<RegisteredQueue> read(ResultSet row, Map<String, List<QueueReport>> reports)
            throws SQLException {
        String name = row.getString("name");
        try {
            return Optional.of(new RegisteredQueue(
                    QueueSettings.of(name, Rows.fromJson(row.getString("settings"))),
                    row.getString("handler"),
                    row.getBoolean("group_commit"),
                    Sql.instantOrNull(row, "paused_at"),
                    row.getLong("processed"),
                    reports.getOrDefault(name, List.of())));
        } catch (SettingException e) {
            LOG.log(Level.FINE, "A newer Warren has registered settings that this one cannot read", e);
            return Optional.empty();
        }
    }
}
