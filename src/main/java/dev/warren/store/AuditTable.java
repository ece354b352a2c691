package dev.warren.store;

import dev.warren.config.Destinations;
import dev.warren.message.Ids;
import dev.warren.message.Texts;
import dev.warren.store.HeldPending.PendingMessage;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Who did what, and when. An entry commits with its action or not at all, and is kept for good. */
public final class AuditTable {
    private static final int MAX_DETAIL = 2_000;

    /**
     * One action.
     *
     * @param action such as {@code pause}, {@code edit}, {@code replay} or {@code bulk-discard}
     * @param queue null for a bulk action over all queues, or a message for an exchange
     * @param subject the id of the dead letter, job or pending message; null for an action on a queue
     */
    public record AuditEntry(
            long id,
            Instant at,
            String user,
            String action,
            @Nullable String queue,
            @Nullable UUID subject,
            String detail) {}

    private AuditTable() {}

    public static void add(
            Sql sql, String user, String action, @Nullable String queue, @Nullable UUID subject, String detail) {
        add(sql, user, action, queue, null, subject, detail);
    }

    private static void add(
            Sql sql,
            String user,
            String action,
            @Nullable String queue,
            @Nullable String exchange,
            @Nullable UUID subject,
            String detail) {
        sql.execute("""
                insert into warren.audit (actor, action, queue, exchange, subject, detail)
                values (?, ?, ?::text, convert_to(?::text, 'UTF8'), ?::uuid, ?)""", Texts.clip(user, 300), action, queue, exchange, subject, Texts.clip(detail, MAX_DETAIL));
    }

    public static void addCancellation(Sql sql, String user, PendingMessage message) {
        String exchange = message.queue() == null ? message.exchange() : null;
        add(sql, user, "cancel", message.queue(), exchange, message.id(), "message " + message.messageId());
    }

    /** A bulk action's entry ends in a list of causes, and one of those may quote a message that is erased. */
    static void eraseCause(Sql sql, String queue, String cause) {
        String in = " in " + queue + ": ";
        String listed = in + cause + ";";
        sql.execute("""
                update warren.audit set detail = left(replace(detail || ';', ?, ?), -1)
                where action like 'bulk-%' and strpos(detail || ';', ?) > 0
                """, listed, in + "(erased);", listed);
        // A long entry was cut, perhaps inside that cause.
        sql.execute("""
                update warren.audit set detail = left(detail, -kept - 1) || '(erased)'
                from (select kept, ? || left(?, kept) || '…' as ending from generate_series(1, length(?)) as kept) as cuts
                where action like 'bulk-%' and detail like '%…' and right(detail, length(ending)) = ending
                """, in, cause, cause);
    }

    /**
     * Which entries are meant. A null matches all. A bulk action is also found by the dead letters that it changed.
     *
     * @param text a message id, or part of the detail
     * @param partial whether part of a user or action will do, in any letter case
     */
    public record AuditFilter(
            @Nullable String queue,
            @Nullable String user,
            @Nullable String action,
            @Nullable UUID subject,
            @Nullable String text,
            boolean partial) {
        private Where rows(Destinations allowed) {
            String matches = partial ? "strpos(lower(%s), lower(?)) > 0" : "%s = ?";
            Where rows =
                    visible(allowed).and(matches.formatted("actor"), user).and(matches.formatted("action"), action);
            if (queue != null) {
                Where inQueue = Where.of("queue = ?", queue);
                rows = rows.and(inQueue.or(Where.of("queue is null").and(about(inQueue, allowed))));
            }
            if (subject != null) {
                rows = rows.and(Where.of("subject = ?", subject).or(about(Where.of("id = ?", subject), allowed)));
            }
            return text == null
                    ? rows
                    : rows.and(detailVisible(allowed)
                            .and("strpos(lower(detail), lower(?)) > 0", text)
                            .or(about(Where.of("message_key = ?", Ids.indexKey(text)), allowed)));
        }

        private static Where about(Where letters, Destinations allowed) {
            return letters.and(Where.queueIn("queue", allowed))
                    .in(
                            "subject in (select distinct job_letter.job_id from warren.job_letter join warren.held on id = held_id where %s)");
        }
    }

    /** Newest first. A bulk action that also covered other queues has no detail. */
    public static Page<AuditEntry> list(Sql sql, Destinations allowed, AuditFilter filter, Page.Request page) {
        Where rows = detailVisible(allowed)
                .in("select id, %s as detail_visible from warren.audit")
                .join(" where ", filter.rows(allowed));
        return PagedQuery.of(rows, "desc", PagedQuery.SortKey.number("id"))
                .read(sql, page, """
                        select id, at, actor as user, action, queue, subject, case when page.detail_visible then detail else '' end as detail
                        from warren.audit where id = page.id""", Rows.as(AuditEntry.class));
    }

    /** Of the scheduled messages with that id, newest first. */
    public static List<AuditEntry> cancellations(Sql sql, Destinations allowed, String messageId) {
        Where query = visible(allowed)
                .and("action = 'cancel' and detail = ?", Texts.clip("message " + messageId, MAX_DETAIL))
                .in("select *, actor as user from warren.audit where %s order by id desc limit 10");
        return sql.query(query.text(), Rows.as(AuditEntry.class), query.with());
    }

    private static Where visible(Destinations allowed) {
        Where queues = Where.queueIn("queue", allowed);
        return Where.of("exchange is null")
                .and(queues.or(queues.in("subject in (select job_id from warren.job_queue where %s)")))
                .or(Where.exchangeIn(allowed));
    }

    private static Where detailVisible(Destinations allowed) {
        return Where.of("queue is not null or exchange is not null").or(JobTable.wholeJobIn("subject", allowed));
    }
}
