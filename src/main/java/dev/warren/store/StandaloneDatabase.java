package dev.warren.store;

import dev.warren.config.Destinations;
import dev.warren.message.Ids;
import dev.warren.store.HeldStatus.MessageStatus;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The test kit's access to Warren's tables, on one plain connection. An empty list of queues means all of them. */
public final class StandaloneDatabase implements AutoCloseable {
    /** A row that the relay is about to send, or whose retry is in the broker. */
    public record DueMessage(
            String messageId, String destination, @Nullable String error) {}

    /**
     * One look at the tables.
     *
     * @param changes differs between two looks if a message was handled or stored between them
     * @param oldestReport the earliest of the running instances' latest reports
     */
    public record Activity(Instant at, String changes, Instant oldestReport) {}

    private static final String IN_QUEUES = "(queue = any (?::text[])) is not false";

    private final DataSource source;
    private @Nullable Sql connected;

    public StandaloneDatabase(DataSource source) {
        this.source = source;
    }

    public Map<String, RegisteredQueue> queues() {
        return run(QueueTable::read);
    }

    public MessageStatus status(String queue, String id) {
        return run(sql -> HeldStatus.of(
                sql,
                Destinations.ALL,
                queue,
                id,
                () -> sql.first(
                        "select processed_at from warren.inbox where queue = ? and message_key = ? and body_hash is not null",
                        row -> Sql.instant(row, "processed_at"),
                        queue,
                        Ids.indexKey(id))));
    }

    public Optional<String> sendError(String queue, String id) {
        return run(sql -> sql.first(
                "select send_error from warren.held where queue = ? and message_key = ? and send_error is not null",
                row -> row.getString(1),
                queue,
                Ids.indexKey(id)));
    }

    /** The record's components are named after the columns that this selects. */
    public <T extends Record> List<T> deadLetters(String queue, Class<T> type) {
        return run(sql -> sql.query("""
                select message_id, reason, error, attempt_count as attempts, body from warren.held
                where queue = ? and state = 'dead' order by died_at, seq
                """, Rows.as(type), queue));
    }

    /** The first few. Those for an exchange may reach any queue, so they are always included. */
    public List<DueMessage> due(List<String> queues) {
        return run(sql -> sql.query("""
                select message_id, error, case queue when '' then exchange else convert_to(queue, 'UTF8') end as destination
                from warren.held
                where (state = 'sent' or state in ('scheduled', 'retrying') and due_at <= now() and send_failures = 0)
                  and (queue = '' or %s)
                order by seq limit 5
                """.formatted(IN_QUEUES), Rows.as(DueMessage.class), (Object) arrayOrNull(queues)));
    }

    public Activity activity(List<String> queues) {
        String[] names = arrayOrNull(queues);
        return run(sql -> sql.first(
                        """
                select now() as at,
                       concat_ws(' ', (select count(body_hash) from warren.inbox where %1$s),
                                 (select concat_ws(' ', max(seq), max(changed_at)) from warren.held where %1$s)) as changes,
                       (select coalesce(min(seen_at), 'epoch') from warren.queue_report
                        where seen_at > now() - ? * interval '1 ms') as oldest_report
                """.formatted(IN_QUEUES),
                        Rows.as(Activity.class),
                        names,
                        names,
                        QueueTable.INSTANCE_TIMEOUT.toMillis())
                .orElseThrow());
    }

    public void schedule(DueMessages.Scheduled message) {
        run(sql -> {
            DueMessages.schedule(sql, List.of(message));
            return message;
        });
    }

    /** Returns how many delayed messages and retries were not due. */
    public int makeDue(String queue) {
        return run(sql -> sql.execute(
                "update warren.held set due_at = now() where queue = ? and state in ('scheduled', 'retrying') and due_at > now()",
                queue));
    }

    /** The next call connects again. */
    @Override
    public synchronized void close() {
        if (connected != null) {
            connected.close();
            connected = null;
        }
    }

    private synchronized <T> T run(Function<Sql, T> work) {
        try {
            if (connected == null) {
                connected = new Sql(source.getConnection(), () -> 0, closed -> {});
            }
            return work.apply(connected);
        } catch (SQLException e) {
            throw new DatabaseException(e);
        } catch (DatabaseException e) {
            close();
            throw e;
        }
    }

    private static String @Nullable [] arrayOrNull(List<String> queues) {
        return queues.isEmpty() ? null : queues.toArray(String[]::new);
    }
}
