package dev.warren.store;

import static java.util.Objects.requireNonNullElse;

import dev.warren.config.ValueSource;
import dev.warren.message.Envelope;
import dev.warren.message.FrameworkFailure;
import dev.warren.message.Texts;
import dev.warren.message.UnreadableMessage;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * Fills the column {@code message_type} of dead letters. That is done afterwards and not when they die, because a type
 * depends on its queue's {@code message-type} setting, which may change.
 */
public final class HeldTypes {
    private static final int AT_ONCE = 200;
    private static final int MAX_LENGTH = 500;

    private record Unread(UUID id, ValueSource source, Envelope head) {}

    private HeldTypes() {}

    /** Reads one portion, newest first, and returns whether there may be more. */
    public static boolean readSome(Sql sql) {
        sql.execute("select pg_advisory_xact_lock(hashtextextended('warren.type_source', 0))");
        forgetOutdated(sql);
        sql.preferIndexes();
        List<Unread> unread = sql.query(
                """
                select id, exchange, routing_key, properties, coalesce((
                    select source from warren.type_source where queue = coalesce(held.dead_letter_queue, held.queue)), '') as source
                from warren.held where message_type is null and state in ('dead', 'discarded') order by died_at desc limit ?
                """,
                row -> new Unread(
                        row.getObject("id", UUID.class),
                        ValueSource.parseType(row.getString("source")).orElse(ValueSource.TYPE),
                        HeldRow.envelope(row, new byte[0])),
                AT_ONCE);
        if (!unread.isEmpty()) {
            sql.execute(
                    """
                    update warren.held set message_type = read.type from unnest(?::uuid[], ?::text[]) as read (id, type)
                    where held.id = read.id
                    """,
                    unread.stream().map(Unread::id).toArray(UUID[]::new),
                    unread.stream().map(letter -> type(sql, letter)).toArray(String[]::new));
        }
        return unread.size() == AT_ONCE;
    }

    private static void forgetOutdated(Sql sql) {
        List<String> changed = sql.query("""
                insert into warren.type_source
                select name, coalesce(settings ->> 'message-type', '') from warren.queue except select * from warren.type_source
                on conflict (queue) do update set source = excluded.source returning queue
                """, row -> row.getString(1));
        if (!changed.isEmpty()) {
            sql.execute(
                    "update warren.held set message_type = null where message_type is not null and coalesce(dead_letter_queue, queue) = any (?)",
                    (Object) changed.toArray(String[]::new));
        }
    }

    private static String type(Sql sql, Unread letter) {
        Envelope head = letter.head();
        String type = configuredType(sql, letter)
                .or(() -> Optional.ofNullable(head.value(ValueSource.TYPE)))
                .orElseGet(() -> requireNonNullElse(FrameworkFailure.type(head), ""));
        return Texts.clip(type.strip(), MAX_LENGTH);
    }

    /** Bodies are read one at a time, and only if the type is there. */
    private static Optional<String> configuredType(Sql sql, Unread letter) {
        Optional<Envelope> message = letter.source().kind() != ValueSource.Kind.BODY
                ? Optional.of(letter.head())
                : sql.first(
                        "select coalesce(edited_body, body) from warren.held where id = ?",
                        row -> new Envelope("", "", letter.head().properties(), row.getBytes(1)),
                        letter.id());
        try {
            return message.map(found -> found.value(letter.source()));
        } catch (UnreadableMessage notJson) {
            return Optional.empty();
        }
    }
}
