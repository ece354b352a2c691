package dev.warren.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.warren.message.CopyMark;
import dev.warren.message.Envelope;
import dev.warren.message.Ids;
import dev.warren.message.Texts;
import dev.warren.message.WireForm;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The held rows that the relay sends: scheduled messages, and copies for another attempt. */
public final class DueMessages {
    /**
     * A message for the outbox, or a delayed one.
     *
     * @param orderKey it must not overtake an earlier message with this
     * @param dueAt null for as soon as the transaction commits
     */
    public record Scheduled(
            String id,
            Envelope envelope,
            byte @Nullable [] orderKey,
            @Nullable DueTime dueAt) {
        /** Empty for a message to an exchange. */
        public String queue() {
            return envelope.exchange().isEmpty() ? envelope.routingKey() : "";
        }
    }

    /**
     * A row that the relay has claimed.
     *
     * @param destination its queue, or its exchange and routing key
     * @param mark what the copy carries; null for a scheduled message, which has not been delivered before
     * @param external whether it is another application's dead letter
     */
    public record Due(
            UUID id,
            String queue,
            ByteBuffer destination,
            Envelope envelope,
            @Nullable CopyMark mark,
            @Nullable ByteBuffer orderKey,
            int sendFailures,
            boolean external) {}

    public record Failure(Due row, String cause, Duration backoff) {}

    private static final String INSERT = """
            insert into warren.held
                (id, state, queue, message_id, message_key, body_hash, order_key, exchange, routing_key, properties, body, due_at)
            """;
    private static final String DESTINATION =
            "case queue when '' then exchange || decode('00', 'hex') || routing_key else convert_to(queue, 'UTF8') end";
    private static final String CLAIM_TEMPLATE = """
            with claimed as materialized (
                select id, seq, due_at, octet_length(coalesce(edited_body, body)) + octet_length(properties) as size
                from warren.held where state in ('scheduled', 'retrying') and due_at <= now() and %s
                order by due_at, seq limit ? for update skip locked)
            select held.* from (
                select id, sum(size) over (order by due_at, seq) - size as before from claimed) as fitting,
            lateral (
                select id, seq, state, queue, generation, order_key, send_failures, exchange, routing_key, properties,
                       coalesce(edited_body, body) as body, %s as destination, dead_letter_queue is not null as external
                from warren.held where held.id = fitting.id offset 0) as held
            where before < ? order by seq
            """;
    private static final String CLAIM = CLAIM_TEMPLATE.formatted("send_failures = 0", DESTINATION);
    private static final String CLAIM_FAILED =
            CLAIM_TEMPLATE.formatted("send_failures > 0 and " + DESTINATION + " <> all (?::bytea[])", DESTINATION);

    private DueMessages() {}

    /** A delayed message that is scheduled already is not stored again, and keeps the earlier of the two times. */
    public static void schedule(Sql sql, List<Scheduled> messages) {
        Map<Boolean, List<Scheduled>> delayed =
                messages.stream().collect(Collectors.partitioningBy(message -> message.dueAt() != null));
        sql.batch(
                INSERT + "values (?, 'scheduled', ?, ?, ?, ?, ?::bytea, ?, ?, ?, ?, now())",
                delayed.getOrDefault(false, List.of()),
                message -> values(message, 0));
        // A select, because the driver would merge "values" into one statement, which cannot meet a row twice.
        // Never due in the past, where the message would overtake those that are due.
        Instant now = Instant.now();
        sql.batch(INSERT + """
                select ?, 'scheduled', ?, ?, ?, ?, ?::bytea, ?, ?, ?, ?,
                       greatest(?::timestamptz, clock_timestamp() + ? * interval '1 microsecond')
                on conflict (queue, message_key, body_hash) where state = 'scheduled' and body_hash <> 0
                do update set due_at = excluded.due_at, properties = excluded.properties where excluded.due_at < held.due_at
                """, delayed.getOrDefault(true, List.of()), message -> {
            DueTime due = requireNonNull(message.dueAt());
            return values(message, contentHash(message.envelope()), due.time(), due.delayMicros(now));
        });
    }

    /** Deletes the scheduled rows that cannot have been sent. Returns whether that was all of them; empty if none exist. */
    public static Optional<Boolean> cancel(Sql sql, String queue, String id) {
        return sql.first(
                "select all_deleted from warren.cancel(?, ?) as all_deleted where all_deleted is not null",
                row -> row.getBoolean(1),
                queue,
                Ids.indexKey(id));
    }

    /** The row's id and, if it is scheduled, those of the scheduled rows that hold the same message. */
    static UUID[] withDuplicates(Sql sql, UUID id) {
        return sql.query("""
                select ?::uuid union
                select other.id from warren.held as given
                join warren.held as other using (state, queue, message_key, exchange, routing_key, body)
                where given.id = ? and state = 'scheduled'
                """, row -> row.getObject(1, UUID.class), id, id).toArray(UUID[]::new);
    }

    /**
     * Locks due rows that no other relay has and that have not failed to be sent, and reads as many as fit in
     * {@code maxBytes}, but at least one.
     */
    public static List<Due> claim(Sql sql, int maxRows, long maxBytes) {
        sql.preferIndexes();
        return sql.query(CLAIM, DueMessages::read, maxRows, maxBytes);
    }

    /** The same for rows that have failed to be sent. */
    public static List<Due> claimFailed(Sql sql, int maxRows, long maxBytes, List<ByteBuffer> exceptDestinations) {
        byte[][] except = exceptDestinations.stream().map(ByteBuffer::array).toArray(byte[][]::new);
        sql.preferIndexes();
        return sql.query(CLAIM_FAILED, DueMessages::read, except, maxRows, maxBytes);
    }

    /**
     * Those of the claimed rows that have to wait for an earlier scheduled row with their key, which is backing off or
     * is locked by another relay.
     */
    public static Set<UUID> behindOthers(Sql sql, List<Due> claimed) {
        String[] keyed = claimed.stream()
                .filter(row -> row.mark() == null && row.orderKey() != null)
                .map(row -> row.id().toString())
                .toArray(String[]::new);
        if (keyed.length == 0) {
            return Set.of();
        }
        return Set.copyOf(sql.query("""
                with mine as materialized (select id, seq, order_key from warren.held where id = any (?::uuid[])),
                others as (
                    select order_key, (
                        select seq from warren.held
                        where state = 'scheduled' and order_key = keys.order_key and id not in (select id from mine)
                        order by seq limit 1) as first_seq
                    from (select distinct order_key from mine) as keys)
                select id from mine join others using (order_key) where first_seq < seq
                """, row -> row.getObject(1, UUID.class), (Object) keyed));
    }

    /** Puts rows off until the first scheduled row with their key is due. If that has failed, they count as failed too. */
    public static void deferBehindOthers(Sql sql, Collection<UUID> ids, String cause) {
        sql.batch("""
                update warren.held as later set (due_at, send_failures, send_error) = (
                    select greatest(now() + interval '50 ms', due_at), greatest(later.send_failures, least(1, send_failures)),
                           coalesce(later.send_error, case when send_failures > 0 then ? end)
                    from warren.held where state = 'scheduled' and order_key = later.order_key order by seq limit 1)
                where id = ?
                """, ids, id -> Sql.values(cause, id));
    }

    public static void delete(Sql sql, List<Due> rows) {
        if (!rows.isEmpty()) {
            sql.execute("delete from warren.held where id = any (?::uuid[])", (Object) ids(rows));
        }
    }

    public static void markSent(Sql sql, List<Due> rows, HeldState state) {
        if (!rows.isEmpty()) {
            sql.execute("""
                    update warren.held set state = ?, due_at = null, send_failures = 0, send_error = null, changed_at = now()
                    where id = any (?::uuid[])
                    """, state.word(), ids(rows));
        }
    }

    public static void backOff(Sql sql, List<Failure> failures) {
        sql.batch(
                """
                update warren.held
                set due_at = now() + ? * interval '1 ms', send_failures = send_failures + 1, send_error = ? where id = ?
                """,
                failures,
                failure -> Sql.values(
                        failure.backoff().toMillis(),
                        Texts.clip(failure.cause(), 2_000),
                        failure.row().id()));
    }

    /** The time until the next row is due that is not due yet. */
    public static Optional<Duration> untilNext(Sql sql) {
        return sql.first("""
                select ceil(extract(epoch from due_at - clock_timestamp()) * 1000) from warren.held
                where state in ('scheduled', 'retrying') and send_failures = 0 and due_at > now()
                order by due_at limit 1
                """, row -> Duration.ofMillis(row.getLong(1)));
    }

    private static @Nullable Object[] values(Scheduled message, long hash, Object... due) {
        Envelope envelope = message.envelope();
        @Nullable
        Object[] columns = Sql.values(
                Ids.next(),
                message.queue(),
                message.id().getBytes(UTF_8),
                Ids.indexKey(message.id()),
                hash,
                message.orderKey(),
                envelope.exchange().getBytes(UTF_8),
                envelope.routingKey().getBytes(UTF_8),
                WireForm.encode(envelope.properties()),
                envelope.body());
        return Stream.concat(Arrays.stream(columns), Arrays.stream(due)).toArray();
    }

    /** Covers all that makes two messages with one id different ones, and is never 0. */
    private static long contentHash(Envelope envelope) {
        String others = String.join(
                "\0",
                envelope.exchange(),
                envelope.routingKey(),
                requireNonNullElse(envelope.properties().getType(), ""));
        return (Ids.hash(envelope.body()) * 31 + Ids.hash(others.getBytes(UTF_8))) | 1;
    }

    private static String[] ids(List<Due> rows) {
        return rows.stream().map(row -> row.id().toString()).toArray(String[]::new);
    }

    private static Due read(ResultSet row) throws SQLException {
        UUID id = row.getObject("id", UUID.class);
        boolean scheduled = HeldState.of(row.getString("state")) == HeldState.SCHEDULED;
        byte[] orderKey = row.getBytes("order_key");
        return new Due(
                id,
                row.getString("queue"),
                ByteBuffer.wrap(row.getBytes("destination")),
                HeldRow.envelope(row, row.getBytes("body")),
                scheduled ? null : new CopyMark(id, row.getInt("generation")),
                orderKey == null ? null : ByteBuffer.wrap(orderKey),
                row.getInt("send_failures"),
                row.getBoolean("external"));
    }
}
