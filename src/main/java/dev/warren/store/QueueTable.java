package dev.warren.store;

import dev.warren.config.QueueSettings;
import dev.warren.config.SettingException;
import dev.warren.config.ThisInstance;
import dev.warren.message.JsonText;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Collectors;

/** The statements behind the {@link QueueRegistry}, and the clock by which instances share a queue's rate. */
public final class QueueTable {
    private static final Logger LOG = Logger.getLogger(QueueTable.class.getName());

    /** An instance reports every second. */
    private static final Duration SILENT_MEANS_GONE = Duration.ofSeconds(5);

    private QueueTable() {}

    /** Gives false if there is no such queue, or it was in that state already. */
    public static boolean setPaused(Sql sql, String queue, boolean paused) {
        return sql.execute("""
                update warren.queue set paused_at = case when ? then now() end where name = ? and (paused_at is null) = ?
                """, paused, queue, paused) > 0;
    }

    /**
     * Books the next {@code span} of the queue's time, unless it is booked for more than a second ahead.
     *
     * @return how long until that span begins
     */
    public static Optional<Duration> book(Sql sql, String queue, Duration span) {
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
        JsonObjectBuilder keys = JsonText.PROVIDER.createObjectBuilder();
        queue.settings().given().forEach(keys::add);
        keys.add("name", queue.settings().name());
        sql.execute(
                """
                insert into warren.queue (name, settings, handler, group_commit) values (?, ?::jsonb, ?, ?)
                on conflict (name) do update
                set settings = excluded.settings, handler = excluded.handler, group_commit = excluded.group_commit,
                    next_slot = case when queue.settings -> 'rate' = excluded.settings -> 'rate' then queue.next_slot else now() end
                where ?
                """,
                queue.settings().name(),
                keys.build().toString(),
                queue.handlerName(),
                queue.groupCommit(),
                replace);
    }

    record Update(String queue, QueueReport report, LocalQueue.Counts added) {}

    static void report(Sql sql, List<Update> updates) {
        sql.batch(
                """
                with counted as (update warren.queue set processed = processed + ?, seen_at = now() where name = ? returning name),
                sampled as (
                    insert into warren.queue_sample
                    select name, date_bin('5 s', now(), 'epoch'), ?, ?, ? from counted
                    on conflict (queue, at) do update
                    set processed = queue_sample.processed + excluded.processed, failed = queue_sample.failed + excluded.failed,
                        ready = greatest(queue_sample.ready, excluded.ready))
                insert into warren.queue_report select ?, name, ?::jsonb, now() from counted
                on conflict (instance, queue) do update set report = excluded.report, seen_at = excluded.seen_at
                """,
                updates,
                update -> Sql.values(
                        update.added().processed(),
                        update.queue(),
                        update.added().processed(),
                        update.added().failed(),
                        update.report().ready(),
                        ThisInstance.ID,
                        update.report().toJson()));
    }

    static Map<String, RegisteredQueue> read(Sql sql) {
        Map<String, List<QueueReport>> reports = sql
                .query(
                        """
                        select queue, instance, report from warren.queue_report
                        where seen_at > now() - ? * interval '1 ms' order by instance
                        """,
                        row -> Map.entry(
                                row.getString(1),
                                QueueReport.fromJson(
                                        row.getObject(2, UUID.class),
                                        JsonText.parse(row.getString(3)).asJsonObject())),
                        SILENT_MEANS_GONE.toMillis())
                .stream()
                .collect(Collectors.groupingBy(
                        Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
        return sql.query("select * from warren.queue", row -> read(row, reports)).stream()
                .flatMap(Optional::stream)
                .collect(Collectors.toMap(RegisteredQueue::name, queue -> queue));
    }

    private static Optional<RegisteredQueue> read(ResultSet row, Map<String, List<QueueReport>> reports)
            throws SQLException {
        String name = row.getString("name");
        JsonObject given = JsonText.parse(row.getString("settings")).asJsonObject();
        try {
            return Optional.of(new RegisteredQueue(
                    QueueSettings.of(
                            name, given.keySet().stream().collect(Collectors.toMap(key -> key, given::getString))),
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
