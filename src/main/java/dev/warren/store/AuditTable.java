package dev.warren.store;

import dev.warren.message.Ids;
import dev.warren.message.Texts;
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
        sql.execute(
                "insert into warren.audit (actor, action, queue, subject, detail) values (?, ?, ?::text, ?::uuid, ?)",
                Texts.clip(user, 300),
                action,
                queue,
                subject,
                Texts.clip(detail, MAX_DETAIL));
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
        private Where rows() {
            String matches = partial ? "strpos(lower(%s), lower(?)) > 0" : "%s = ?";
            Where rows =
                    Where.of("true").and(matches.formatted("actor"), user).and(matches.formatted("action"), action);
            if (queue != null) {
                rows = rows.and(Where.of("(queue = ? or queue is null and " + about("queue = ?") + ")", queue, queue));
            }
            if (subject != null) {
                rows = rows.and(Where.of("(subject = ? or " + about("id = ?") + ")", subject, subject));
            }
            return text == null
                    ? rows
                    : rows.and(Where.of(
                            "(strpos(lower(detail), lower(?)) > 0 or " + about("message_key = ?") + ")",
                            text,
                            Ids.indexKey(text)));
        }

        private static String about(String letters) {
            return "subject in (select distinct job_letter.job_id from warren.job_letter join warren.held on id = held_id where "
                    + letters + ")";
        }
    }

    /** Newest first. */
    public static Page<AuditEntry> list(Sql sql, AuditFilter filter, Page.Request page) {
        Where rows = filter.rows();
        return PagedQuery.of(rows.in("select id from warren.audit where %s"), "desc", PagedQuery.SortKey.number("id"))
                .read(
                        sql,
                        page,
                        "select *, actor as user from warren.audit where id = page.id",
                        Rows.as(AuditEntry.class));
    }

    /** Of the scheduled messages with that id, newest first. */
    public static List<AuditEntry> cancellations(Sql sql, String messageId) {
        return sql.query(
                "select *, actor as user from warren.audit where action = 'cancel' and detail = ? order by id desc limit 10",
                Rows.as(AuditEntry.class),
                Texts.clip("message " + messageId, MAX_DETAIL));
    }
}
