package dev.warren.store;

import dev.warren.config.Destinations;
import dev.warren.message.Ids;
import dev.warren.store.HeldStatus.MessageState;
import dev.warren.store.PagedQuery.SortKey;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The rows of {@code warren.held} that wait, as an operator sees and changes them: scheduled, retrying and parked. */
public final class HeldPending {
    /** A long key is stored as its first 64 bytes and its digest. It is shown with an ellipsis. */
    static final String KEY =
            "case when length(order_key) > 64 then substring(order_key for 64) || '\\xe280a6' else order_key end";

    private static final String COLUMNS = """
            id, nullif(queue, '') as queue, exchange, routing_key, message_id, %s, %s as key, created_at, due_at,
            attempt_count, error, send_error""".formatted(HeldStatus.STATE, KEY);

    /**
     * A message that waits in the database.
     *
     * @param queue null for one that is scheduled for an exchange
     * @param key null unless its order is kept
     * @param dueAt null while it is parked, or its retry is in the broker
     * @param error of its last attempt
     * @param sendError why the relay could not send it the last time
     */
    public record PendingMessage(
            UUID id,
            @Nullable String queue,
            String exchange,
            String routingKey,
            String messageId,
            MessageState state,
            @Nullable String key,
            Instant createdAt,
            @Nullable Instant dueAt,
            int attemptCount,
            @Nullable String error,
            @Nullable String sendError) {}

    /**
     * A key of an ordered queue whose messages wait behind a retry or a dead letter.
     *
     * @param waiting how many messages are behind the head
     * @param head with the state {@code DEAD}, its id is the dead letter's
     */
    public record BlockedKey(String key, long waiting, PendingMessage head) {}

    /**
     * The result of deleting a scheduled message.
     *
     * @param due whether a row of it is left, because the relay may be sending it
     * @param delivered whether it has a row that is no longer scheduled
     */
    public record Deletion(List<PendingMessage> deleted, boolean due, boolean delivered) {}

    private HeldPending() {}

    /** Oldest first. A null matches all. */
    public static Page<PendingMessage> list(
            Sql sql,
            Destinations allowed,
            @Nullable String queue,
            @Nullable MessageState state,
            @Nullable Boolean unsendable,
            Page.Request page) {
        String states = state == null
                ? "state in ('scheduled', 'retrying', 'sent', 'parked')"
                : state == MessageState.RETRYING
                        ? "state in ('retrying', 'sent')"
                        : "state = '" + HeldState.valueOf(state.name()).word() + "'";
        Where rows = Where.of(states)
                .and(Where.heldFor(allowed))
                .and("queue = ?", queue)
                .and("(send_failures > 0) = ?", unsendable);
        String details =
                "select %s from warren.held where (queue, state, seq) = (page.queue, page.state, page.seq) and %s";
        return PagedQuery.of(
                        rows.in("select queue, state, seq from warren.held where %s"), "asc", SortKey.number("seq"))
                .read(sql, page, details.formatted(COLUMNS, states), Rows.as(PendingMessage.class));
    }

    /** The key with the most messages first. */
    public static Page<BlockedKey> blockedKeys(Sql sql, String queue, Page.Request page) {
        Where keys = Where.of("""
                select queue, order_key, count(*) - 1 as waiting, min(seq) as first from warren.held
                where queue = ? and order_key is not null and state in ('retrying', 'sent', 'parked', 'dead')
                group by queue, order_key""", queue);
        Sql.RowReader<PendingMessage> head = Rows.as(PendingMessage.class);
        return PagedQuery.of(keys, "desc", SortKey.number("waiting"), SortKey.number("first"))
                .costly(true)
                .read(
                        sql,
                        page,
                        """
                        select page.waiting, %s from warren.held
                        where (queue, order_key, seq) = (page.queue, page.order_key, page.first)
                            and state in ('retrying', 'sent', 'parked', 'dead')""".formatted(COLUMNS),
                        row -> new BlockedKey(Sql.text(row, "key"), row.getLong("waiting"), head.read(row)));
    }

    /** Whether the row exists, and is for one of the destinations. */
    public static boolean isFor(Sql sql, UUID id, Destinations allowed) {
        return Rows.number(sql, Where.heldFor(allowed).and("id = ?", id).in("select 1 from warren.held where %s")) > 0;
    }

    public static Deletion deleteScheduled(Sql sql, UUID id) {
        return deleteScheduled(sql, Where.of("id = any (?::uuid[])", (Object) DueMessages.withDuplicates(sql, id)));
    }

    public static Deletion deleteScheduled(Sql sql, Destinations allowed, String queue, String messageId) {
        return deleteScheduled(
                sql, Where.heldFor(allowed).and("queue = ?", queue).and("message_key = ?", Ids.indexKey(messageId)));
    }

    /** The delete waits for a relay that holds the row, and then finds it gone. */
    private static Deletion deleteScheduled(Sql sql, Where rows) {
        return new Deletion(
                sql.query("""
                        delete from warren.held where %s and state = 'scheduled' and due_at > clock_timestamp() returning %s
                        """.formatted(rows.text(), COLUMNS), Rows.as(PendingMessage.class), rows.with()),
                Rows.number(sql, rows.in("select count(*) from warren.held where %s and state = 'scheduled'")) > 0,
                Rows.number(sql, rows.in("select count(*) from warren.held where %s and state <> 'scheduled'")) > 0);
    }

    /** Makes the queue's retries due, and returns how many were not. */
    public static int retryNow(Sql sql, String queue) {
        return sql.execute(
                "update warren.held set due_at = now() where queue = ? and state = 'retrying' and due_at > now()",
                queue);
    }

    /** The same for one message id. */
    public static int retryNow(Sql sql, String queue, String messageId) {
        return sql.execute(
                "update warren.held set due_at = now() where queue = ? and message_key = ? and state = 'retrying' and due_at > now()",
                queue,
                Ids.indexKey(messageId));
    }

    /** Counts up to {@code most} due rows. Those that their destination refuses are left out, as they hold up no others. */
    public static long countDue(Sql sql, int most) {
        return Rows.number(sql, Where.of("""
                select count(*) from (
                    select from warren.held where state in ('scheduled', 'retrying') and due_at <= now()
                    and send_failures = 0 order by due_at limit ?) as due
                """, most));
    }
}
