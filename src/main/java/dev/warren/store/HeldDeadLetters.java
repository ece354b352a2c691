package dev.warren.store;

import dev.warren.message.Envelope;
import dev.warren.store.CauseNotes.Note;
import dev.warren.store.HeldStatus.Attempt;
import dev.warren.store.HeldStatus.MessageState;
import dev.warren.store.PagedQuery.SortKey;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of {@code warren.held} that are or were dead letters, and their counts in {@code warren.dead_count}. */
public final class HeldDeadLetters {
    private static final String GROUP = "lpad(to_hex(%s.cause_group), 16, '0') as group";
    private static final String EDITS =
            "held_id, number, at, actor as user, octet_length(body) as size from warren.edit";
    private static final String COLUMNS = """
            id, queue, message_id, %s, reason, %s, error, attempt_count, died_at, octet_length(body) as size,
            nullif(message_type, '') as type, dead_letter_queue,
            case state when 'discarded' then changed_at end as discarded_at,
            case state when 'discarded' then (
                select actor from warren.audit where subject in (held.id, held.job_id) and action in ('discard', 'bulk-discard')
                order by audit.id desc limit 1) end as discarded_by""".formatted(HeldStatus.STATE, GROUP.formatted("held"));
    private static final String BY_ID = "select " + COLUMNS + " from warren.held where id = ? and died_at is not null";

    /**
     * A dead letter, in a list.
     *
     * @param group the id of its {@link DeadLetterGroup}
     * @param error the last one
     * @param size of the body as it was received, in bytes
     * @param deadLetterQueue set if it is another application's, and was taken from there
     */
    public record DeadLetter(
            UUID id,
            String queue,
            String messageId,
            MessageState state,
            Reason reason,
            String group,
            String error,
            int attemptCount,
            Instant diedAt,
            long size,
            @Nullable String type,
            @Nullable String deadLetterQueue,
            @Nullable Instant discardedAt,
            @Nullable String discardedBy) {}

    /** A body that an operator gave a dead letter. The first has the number 1. */
    public record Edit(int number, Instant at, String user, long size) {}

    /** What a handler kept from its attempts, and the message with its last edit. */
    public record Progress(String stored, Envelope message, boolean handled) {}

    /**
     * All but the body.
     *
     * @param editedSize of the body that an operator gave it; null if it has none
     * @param key null unless its queue is ordered
     * @param properties the AMQP properties that are set, by names such as {@code contentType}
     * @param headers each value is text, a finite number, a boolean, null, or a list or map of those
     */
    public record DeadLetterDetails(
            DeadLetter letter,
            @Nullable Long editedSize,
            @Nullable String key,
            String exchange,
            String routingKey,
            Map<String, Object> properties,
            Map<String, @Nullable Object> headers,
            List<Attempt> attempts,
            List<Edit> edits) {}

    /**
     * The open dead letters of one queue that have one cause.
     *
     * @param cause their error, with # for what differs between them
     * @param error the latest one's, whole
     */
    public record DeadLetterGroup(
            String group,
            String queue,
            Reason reason,
            String cause,
            String error,
            long count,
            Instant firstAt,
            Instant lastAt,
            @Nullable Note note) {}

    /** What can be done to a dead letter, singly or in bulk. */
    public enum DeadLetterAction {
        REPLAY(HeldState.DEAD, "state = 'retrying', failures = 0, due_at = now()"),
        DISCARD(HeldState.DEAD, "state = 'discarded'"),
        RESTORE(HeldState.DISCARDED, "state = 'dead'");

        private final HeldState from;
        private final String change;

        DeadLetterAction(HeldState from, String change) {
            this.from = from;
            this.change = change;
        }

        public static DeadLetterAction of(String word) {
            return valueOf(word.toUpperCase(Locale.ROOT));
        }

        public HeldState from() {
            return from;
        }

        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private HeldDeadLetters() {}

    /** The dead or the discarded ones, newest first. */
    public static Page<DeadLetter> list(Sql sql, HeldState state, DeadLetterFilter filter, Page.Request page) {
        Where rows = filter.rows(state).in("select id, died_at from warren.held where %s");
        PagedQuery query = PagedQuery.of(rows, "desc", SortKey.time("died_at"), SortKey.uuid("id"))
                .costly(filter.text() != null);
        if (state == HeldState.DEAD && filter.byCauseAlone()) {
            query = query.withTotal(filter.causes().in("select sum(change) from warren.dead_count where %s"));
        }
        return query.read(
                sql, page, "select " + COLUMNS + " from warren.held where id = page.id", Rows.as(DeadLetter.class));
    }

    /** The largest first. */
    public static Page<DeadLetterGroup> groups(Sql sql, DeadLetterFilter filter, Page.Request page) {
        Where groups = filter.byCauseAlone()
                ? filter.causes().in("""
                select cause_group, sum(change)::bigint as count, timestamptz '-infinity' as first_at,
                       timestamptz 'infinity' as last_at
                from warren.dead_count where %s group by cause_group having sum(change) > 0""")
                : filter.rows(HeldState.DEAD).in("""
                select cause_group, count(*), min(died_at) as first_at, max(died_at) as last_at
                from warren.held where %s group by cause_group""");
        String details = """
                select %s, page.count, latest.*, earliest, note.text, note.actor as user, note.at from (
                    select queue, reason, error, died_at as latest from warren.held
                    where state = 'dead' and cause_group = page.cause_group and died_at <= page.last_at
                    order by died_at desc limit 1) as latest, (
                    select least(died_at, (
                        select min(first_died_at) from warren.held
                        where %s and state = 'dead' and cause_group = page.cause_group and first_died_at is not null)) as earliest
                    from warren.held
                    where state = 'dead' and cause_group = page.cause_group and died_at >= page.first_at
                    order by died_at limit 1) as earliest
                left join warren.cause_note as note on note.cause_group = page.cause_group""".formatted(GROUP.formatted("page"), filter.byCauseAlone());
        return PagedQuery.of(groups, "desc", SortKey.number("count"), SortKey.number("cause_group"))
                .costly(true)
                .read(
                        sql,
                        page,
                        details,
                        row -> new DeadLetterGroup(
                                row.getString("group"),
                                row.getString("queue"),
                                Rows.constant(Reason.class, row.getString("reason")),
                                ErrorGrouping.of(row.getString("error")),
                                row.getString("error"),
                                row.getLong("count"),
                                Sql.instant(row, "earliest"),
                                Sql.instant(row, "latest"),
                                row.getString("text") == null
                                        ? null
                                        : Rows.as(Note.class).read(row)));
    }

    /** The numbers of open dead letters, by queue. */
    public static Map<String, Long> countByQueue(Sql sql, DeadLetterFilter filter) {
        Where counts = filter.causes()
                .in("select queue, sum(change) from warren.dead_count where %s group by queue having sum(change) > 0");
        return Rows.byName(sql, counts.text(), row -> row.getLong(2), counts.with());
    }

    /** Also after a replay or a discard, for as long as the row is kept. */
    public static Optional<DeadLetterDetails> details(Sql sql, UUID id) {
        return details(sql, new UUID[] {id}).stream().findFirst();
    }

    /** Newest first. */
    static List<DeadLetterDetails> details(Sql sql, UUID[] ids) {
        Map<UUID, List<Edit>> edits = byLetter(sql, EDITS, Edit.class, ids);
        Map<UUID, List<Attempt>> attempts = byLetter(sql, "* from warren.attempt", Attempt.class, ids);
        Sql.RowReader<DeadLetter> letters = Rows.as(DeadLetter.class);
        String query = """
                select %s, %s as key, octet_length(edited_body)::bigint as edited_size, exchange, routing_key, properties
                from warren.held where id = any (?::uuid[]) and died_at is not null order by died_at desc, id desc
                """.formatted(COLUMNS, HeldPending.KEY);
        return sql.query(
                query,
                row -> {
                    DeadLetter letter = letters.read(row);
                    Envelope envelope = HeldRow.envelope(row, new byte[0]);
                    return new DeadLetterDetails(
                            letter,
                            row.getObject("edited_size", Long.class),
                            row.getBytes("key") == null ? null : Sql.text(row, "key"),
                            envelope.exchange(),
                            envelope.routingKey(),
                            DisplayedProperties.properties(envelope.properties()),
                            DisplayedProperties.table(envelope.headers()),
                            attempts.getOrDefault(letter.id(), List.of()),
                            edits.getOrDefault(letter.id(), List.of()));
                },
                (Object) ids);
    }

    private static <T extends Record> Map<UUID, List<T>> byLetter(Sql sql, String select, Class<T> type, UUID... ids) {
        Sql.RowReader<T> reader = Rows.as(type);
        return sql
                .query(
                        "select " + select + " where held_id = any (?::uuid[]) order by number",
                        row -> Map.entry(row.getObject("held_id", UUID.class), reader.read(row)),
                        (Object) ids)
                .stream()
                .collect(Collectors.groupingBy(
                        Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
    }

    /** At most so many bytes from the start of the body as it was received or, if {@code edited}, of its edit. */
    public static Optional<byte[]> body(Sql sql, UUID id, boolean edited, int most) {
        String query =
                "select substring(%1$s for ?) from warren.held where id = ? and died_at is not null and %1$s is not null";
        return sql.first(
                query.formatted(edited ? "edited_body" : "body"), row -> row.getBytes(1), Math.min(most, 1 << 30), id);
    }

    public static Optional<DeadLetter> find(Sql sql, UUID id) {
        return sql.first(BY_ID, Rows.as(DeadLetter.class), id);
    }

    /** Until the transaction ends. */
    public static Optional<DeadLetter> lock(Sql sql, UUID id) {
        return sql.first(BY_ID + " for update", Rows.as(DeadLetter.class), id);
    }

    /** Oldest first. */
    public static List<Edit> edits(Sql sql, UUID id) {
        return byLetter(sql, EDITS, Edit.class, id).getOrDefault(id, List.of());
    }

    public static Optional<byte[]> editBody(Sql sql, UUID id, int number) {
        return sql.first(
                "select body from warren.edit where held_id = ? and number = ?", row -> row.getBytes(1), id, number);
    }

    /** Unless {@code newBody} is empty, it stands in for the body. */
    public static Optional<Progress> progress(Sql sql, UUID id, byte[] newBody) {
        return sql.first(
                """
                select progress, state = 'processed' as handled, exchange, routing_key, properties, coalesce(edited_body, body) as body
                from warren.held where id = ? and progress is not null
                """,
                row -> new Progress(
                        row.getString("progress"),
                        HeldRow.envelope(row, newBody.length > 0 ? newBody : row.getBytes("body")),
                        row.getBoolean("handled")),
                id);
    }

    /** For a locked dead letter. */
    public static void edit(Sql sql, UUID id, String user, byte[] body) {
        sql.execute("""
                insert into warren.edit (held_id, number, actor, body)
                select ?, count(*) + 1, ?, ? from warren.edit where held_id = ?
                """, id, user, body, id);
        sql.execute("update warren.held set edited_body = nullif(?, body), message_type = null where id = ?", body, id);
    }

    /** Applies the action to a locked dead letter, unless its state does not allow that. */
    public static boolean apply(Sql sql, DeadLetterAction action, DeadLetter letter) {
        if (action == DeadLetterAction.REPLAY && letter.reason() == Reason.CONFLICT) {
            // Its own id is in the inbox, and it would only conflict again.
            sql.execute(
                    "update warren.held set run_as = convert_to('replay:' || id, 'UTF8') where id = ?", letter.id());
        }
        return apply(sql, action, Where.of("id = ? and state = ?", letter.id(), action.from.word()), null) > 0;
    }

    /**
     * Returns how many rows it changed. Their next generation makes stale every copy in the broker, and every other
     * job's item for them. Wake the relay after the commit.
     */
    static int apply(Sql sql, DeadLetterAction action, Where rows, @Nullable UUID job) {
        List<Map.Entry<String, Optional<byte[]>>> changed = sql.query(
                """
                update warren.held set %s, generation = generation + 1, changed_at = now(), job_id = ?::uuid
                where %s returning queue, order_key
                """.formatted(action.change, rows.text()),
                row -> Map.entry(row.getString(1), Optional.ofNullable(row.getBytes(2))),
                Stream.concat(Stream.of(job), rows.values().stream()).toArray());
        Map<String, List<byte[]>> keysByQueue = new TreeMap<>();
        changed.forEach(row -> row.getValue()
                .ifPresent(key -> keysByQueue
                        .computeIfAbsent(row.getKey(), queue -> new ArrayList<>())
                        .add(key)));
        keysByQueue.forEach((queue, keys) -> {
            KeyOrder.lock(sql, queue, keys);
            KeyOrder.release(sql, queue, keys);
        });
        return changed.size();
    }

    static List<AlertTable.CauseCount> causeCounts(Sql sql) {
        return sql.query("""
                select queue, %s, reason, sum(change)::bigint as count from warren.dead_count
                group by queue, cause_group, reason having sum(change) > 0
                """.formatted(GROUP.formatted("dead_count")), Rows.as(AlertTable.CauseCount.class));
    }

    /** Adds up the rows that the triggers append. */
    static void compactCounts(Sql sql) {
        sql.execute("""
                with taken as (
                    delete from warren.dead_count
                    where cause_group in (select cause_group from warren.dead_count group by 1 having count(*) > 1)
                    returning *)
                insert into warren.dead_count
                select queue, reason, cause_group, sum(change) from taken group by 1, 2, 3 having sum(change) <> 0
                """);
    }
}
