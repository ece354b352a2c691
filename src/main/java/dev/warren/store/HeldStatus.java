package dev.warren.store;

import dev.warren.config.Destinations;
import dev.warren.message.Ids;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What {@code warren.held} says of one message id, and how many messages it holds. */
public final class HeldStatus {
    /** The column {@code state} as a {@link MessageState}. */
    static final String STATE = """
            case when state = 'sent' then 'retrying' when state <> 'forwarded' then state
                 when dead_letter_queue is null then 'unknown' else 'replayed' end as state""";

    /** Where a message is, as far as the database knows. */
    public enum MessageState {
        SCHEDULED,
        RETRYING,
        PARKED,
        DEAD,
        DISCARDED,
        PROCESSED,
        /** Back in another application's queue, which does not report a success. */
        REPLAYED,
        /** Still in the broker, or never seen. */
        UNKNOWN
    }

    /**
     * What has become of a message id in one queue.
     *
     * @param queue empty for a message that is scheduled for an exchange
     * @param attempts those that failed, without their stack traces
     * @param dueAt when it is sent next, if it waits for a time
     * @param processedAt when a message with this id was handled; with the state {@code DEAD}, this one is a conflict
     * @param deadLetterId set if it is or was a dead letter
     */
    public record MessageStatus(
            String queue,
            String id,
            MessageState state,
            List<Attempt> attempts,
            @Nullable Instant dueAt,
            @Nullable Instant processedAt,
            @Nullable UUID deadLetterId) {}

    public record Attempt(
            int number,
            Instant failedAt,
            long millis,
            String instance,
            String error,
            @Nullable String stackTrace) {}

    public record QueueCounts(long scheduled, long retrying, long parked, long dead) {
        public static final QueueCounts NONE = new QueueCounts(0, 0, 0, 0);
    }

    /**
     * How far the relay is behind.
     *
     * @param lagSeconds how long its oldest row has been due
     * @param unsendable rows whose last sending failed
     */
    public record RelayBacklog(double lagSeconds, long unsendable) {}

    record Row(
            UUID id,
            MessageState state,
            boolean closed,
            @Nullable Instant dueAt,
            Instant changedAt,
            boolean died) {}

    private HeldStatus() {}

    /**
     * An id can have several bodies. One that is still open stands for the id, before one that was handled.
     *
     * @param inbox when the id was handled; asked last, so that a message that is handled meanwhile is seen there
     */
    public static MessageStatus of(
            Sql sql, Destinations allowed, String queue, String id, Supplier<Optional<Instant>> inbox) {
        Where rows = Where.of("queue = ? and message_key = ?", queue, Ids.indexKey(id))
                .and(Where.heldFor(allowed));
        Row row = sql.first("""
                select id, %1$s, state in ('forwarded', 'discarded', 'processed') as closed, due_at, changed_at,
                       died_at is not null as died
                from (select * from warren.held where %2$s and state <> 'scheduled'
                      union all
                      select * from warren.held where %2$s and state = 'scheduled') as found
                order by closed, state <> 'processed', seq desc limit 1
                """.formatted(STATE, rows.text()), Rows.as(Row.class), rows.with(rows.with()))
                .orElse(null);
        Instant processedAt = inbox.get().orElse(null);
        if (row == null) {
            MessageState state = processedAt == null ? MessageState.UNKNOWN : MessageState.PROCESSED;
            return new MessageStatus(queue, id, state, List.of(), null, processedAt, null);
        }
        return new MessageStatus(
                queue,
                id,
                row.closed() && processedAt != null ? MessageState.PROCESSED : row.state(),
                attempts(sql, row.id()),
                row.dueAt(),
                processedAt == null && row.state() == MessageState.PROCESSED ? row.changedAt() : processedAt,
                row.died() ? row.id() : null);
    }

    /** Every queue with a row here or in the inbox. It steps from one to the next in the indexes. */
    public static List<String> queues(Sql sql) {
        return sql.query("""
                with recursive names (queue) as (
                    select '' collate "C"
                    union all
                    select least(
                        (select min(queue) from warren.inbox where queue > names.queue),
                        (select min(queue) from warren.held where queue > names.queue and state <> 'scheduled'),
                        (select min(queue) from warren.held where queue > names.queue and state = 'scheduled'))
                    from names where queue is not null)
                select queue from names where queue is not null
                """, row -> row.getString(1));
    }

    /** By queue. It reads no message, apart from those that the relay is about to send. */
    public static Map<String, QueueCounts> counts(Sql sql) {
        sql.preferIndexes();
        return Rows.byName(
                sql, """
                select queue, sum(n) filter (where state = 'scheduled'), sum(n) filter (where state = 'retrying'),
                       sum(n) filter (where state = 'parked'), sum(n) filter (where state = 'dead')
                from (select queue, state, sum(change) as n from warren.pending_count group by queue, state
                      union all
                      select queue, state, 1 from (
                          select queue, state, due_at, created_at from warren.held
                          where state in ('scheduled', 'retrying') and send_failures = 0 and due_at <= statement_timestamp()
                          order by due_at offset 0) as due
                      where state = 'scheduled' and due_at <= created_at
                      union all
                      select queue, 'dead', change from warren.dead_count) as parts
                group by queue
                """, row -> new QueueCounts(row.getLong(2), row.getLong(3), row.getLong(4), row.getLong(5)));
    }

    public static RelayBacklog relayBacklog(Sql sql, Destinations allowed) {
        Where waiting = Where.of("state in ('scheduled', 'retrying')").and(Where.heldFor(allowed));
        return sql.first(
                        """
                with waiting as not materialized (select due_at, send_failures from warren.held where %s)
                select greatest(0, extract(epoch from now() - least(
                           (select min(due_at) from waiting where send_failures = 0 and due_at <= now()),
                           (select min(due_at) from waiting where send_failures > 0)))),
                       (select count(*) from waiting where send_failures > 0)
                """.formatted(waiting.text()),
                        row -> new RelayBacklog(row.getDouble(1), row.getLong(2)),
                        waiting.with())
                .orElseThrow();
    }

    /** Adds up the rows that the triggers append to {@code warren.pending_count}. */
    static void compactCounts(Sql sql) {
        sql.execute("""
                with taken as (
                    delete from warren.pending_count
                    where (queue, state) in (select queue, state from warren.pending_count group by 1, 2 having count(*) > 1)
                    returning *)
                insert into warren.pending_count select queue, state, sum(change) from taken group by 1, 2 having sum(change) <> 0
                """);
    }

    private static List<Attempt> attempts(Sql sql, UUID row) {
        return sql.query("""
                select number, failed_at, millis, instance, error, null as stack_trace
                from warren.attempt where held_id = ? order by number
                """, Rows.as(Attempt.class), row);
    }
}
