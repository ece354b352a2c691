package dev.warren.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.warren.config.ThisInstance;
import dev.warren.message.CopyMark;
import dev.warren.message.Envelope;
import dev.warren.message.Fingerprint;
import dev.warren.message.Ids;
import dev.warren.message.WireForm;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Stores, moves on and closes the rows of messages that a worker has received. */
public final class HeldMessages {
    /**
     * A message to hold.
     *
     * @param row its row, if it has one already
     */
    public record Entry(
            @Nullable HeldRow row,
            String id,
            byte @Nullable [] orderKey,
            Envelope envelope,
            Fingerprint content,
            Hold hold) {}

    private record Placed(UUID id, int attemptCount, Entry entry) {}

    private static final String LOCK = Sql.byIndex("""
            select held.* from (select id from unnest(?::uuid[]) as id order by id) as wanted,
            lateral (select %s from warren.held where held.id = wanted.id for update) as held
            """.formatted(HeldRow.COLUMNS));

    private HeldMessages() {}

    /** Locks the rows until the transaction ends, so that two copies of one row never run together. */
    public static Map<UUID, HeldRow> lock(Sql sql, Collection<UUID> ids) {
        if (ids.isEmpty()) {
            return new HashMap<>();
        }
        List<HeldRow> rows = sql.query(LOCK, HeldRow::read, (Object)
                ids.stream().distinct().map(UUID::toString).toArray(String[]::new));
        return rows.stream().collect(Collectors.toMap(HeldRow::id, row -> row));
    }

    /** Writes the rows in the given order, which is the order in which parked ones are released. */
    public static void hold(Sql sql, String queue, List<Entry> entries) {
        List<Placed> placed = new ArrayList<>();
        for (Entry entry : entries) {
            HeldRow row = entry.row();
            int spent = entry.hold().attempt() == null ? 0 : 1;
            placed.add(
                    row == null
                            ? new Placed(Ids.next(), spent, entry)
                            : new Placed(row.id(), row.attemptCount() + spent, entry));
        }
        insert(
                sql,
                queue,
                placed.stream().filter(one -> one.entry().row() == null).toList());
        update(
                sql,
                queue,
                placed.stream().filter(one -> one.entry().row() != null).toList());
        sql.batch(
                """
                insert into warren.attempt (held_id, number, millis, instance, error, stack_trace) values (?, ?, ?, ?, ?, ?)
                """,
                placed.stream()
                        .filter(one -> one.entry().hold().attempt() != null)
                        .toList(),
                one -> {
                    FailedAttempt attempt = requireNonNull(one.entry().hold().attempt());
                    return Sql.values(
                            one.id(),
                            one.attemptCount(),
                            attempt.took().toMillis(),
                            ThisInstance.NAME,
                            attempt.error(),
                            attempt.stackTrace());
                });
    }

    /** For rows whose message has been handled. Any copy that still comes is acked unrun. */
    public static void close(Sql sql, List<UUID> ids) {
        sql.batch("""
                update warren.held
                set state = 'processed', due_at = null, started_by = null, send_error = null, changed_at = now()
                where id = ?
                """, ids, id -> Sql.values(id));
    }

    /** Notes, or with null withdraws the note, that an instance is about to run a suspect message. */
    public static int markStarted(Sql sql, CopyMark copy, @Nullable UUID instance) {
        sql.preferIndexes();
        return sql.execute(
                "update warren.held set started_by = ?::uuid where id = ? and generation = ?",
                instance,
                copy.row(),
                copy.generation());
    }

    /** Has the relay send again the copies that left before {@code age} ago, for a queue that has lost them. */
    public static int resend(Sql sql, String queue, Duration age) {
        sql.preferIndexes();
        return sql.execute("""
                update warren.held set state = 'retrying', due_at = now(), changed_at = now()
                where id = any (array(select id from warren.held
                                      where queue = ? and state = 'sent' and changed_at < now() - ? * interval '1 ms'
                                      for update skip locked))
                """, queue, age.toMillis());
    }

    private static void insert(Sql sql, String queue, List<Placed> placed) {
        sql.batch("""
                insert into warren.held (
                    id, queue, message_id, message_key, body_hash, exchange, routing_key, properties, body, generation,
                    failures, attempt_count, state, order_key, due_at, suspect, progress, error, reason, cause_group, died_at)
                values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?::bytea, clock_timestamp() + ?::bigint * interval '1 ms', ?, ?::text,
                    ?::text, ?::text, ?::bigint, case when ? then clock_timestamp() end)
                """, placed, one -> {
            Entry entry = one.entry();
            Envelope envelope = entry.envelope();
            return with(
                    queue,
                    entry,
                    one.id(),
                    queue,
                    entry.id().getBytes(UTF_8),
                    Ids.indexKey(entry.id()),
                    entry.content().hash(),
                    envelope.exchange().getBytes(UTF_8),
                    envelope.routingKey().getBytes(UTF_8),
                    WireForm.encodeReceived(envelope.properties()),
                    envelope.body(),
                    entry.hold().state() == HeldState.SENT ? HeldRow.ORIGINAL_GENERATION : 1,
                    one.attemptCount(),
                    one.attemptCount());
        });
    }

    /** A new generation makes every copy that is still about stale. */
    private static void update(Sql sql, String queue, List<Placed> placed) {
        sql.batch("""
                update warren.held as held
                set generation = generation + 1, failures = failures + new.attempt_count - held.attempt_count,
                    attempt_count = new.attempt_count, state = new.state, order_key = new.order_key,
                    due_at = clock_timestamp() + new.delay * interval '1 ms', suspect = new.suspect,
                    progress = coalesce(new.progress, held.progress), error = coalesce(new.error, held.error),
                    reason = coalesce(new.reason, held.reason), cause_group = coalesce(new.cause_group, held.cause_group),
                    died_at = case when new.dead then clock_timestamp() else held.died_at end,
                    started_by = null, send_failures = 0, send_error = null, changed_at = now()
                from (values (?::uuid, ?::int, ?::text, ?::bytea, ?::bigint, ?::boolean, ?::text, ?::text, ?::text, ?::bigint, ?::boolean))
                    as new (id, attempt_count, state, order_key, delay, suspect, progress, error, reason, cause_group, dead)
                where held.id = new.id
                """, placed, one -> with(queue, one.entry(), one.id(), one.attemptCount()));
    }

    /** The given values, and then those that say where the entry goes. */
    private static @Nullable Object[] with(String queue, Entry entry, Object... first) {
        Hold hold = entry.hold();
        FailedAttempt attempt = hold.attempt();
        Reason reason = hold.reason();
        List<@Nullable Object> values = new ArrayList<>(List.of(first));
        Collections.addAll(
                values,
                hold.state().word(),
                entry.orderKey(),
                hold.state() == HeldState.RETRYING ? Long.valueOf(hold.delay().toMillis()) : null,
                hold.suspect(),
                hold.progress(),
                attempt == null ? null : attempt.error(),
                reason == null ? null : reason.word(),
                reason == null || attempt == null
                        ? null
                        : Long.valueOf(FailedAttempt.causeGroup(queue, reason, attempt.error())),
                reason != null);
        return values.toArray();
    }
}
