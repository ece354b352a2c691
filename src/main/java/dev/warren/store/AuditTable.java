package dev.warren.store;

import dev.warren.message.Texts;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Who did what, and when. An entry commits with its action or not at all, and is kept for good. */
public final class AuditTable {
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
                Texts.clip(detail, 2_000));
    }

    /** Newest first. A null matches all. */
    public static Page<AuditEntry> list(
            Sql sql,
            @Nullable String queue,
            @Nullable String user,
            @Nullable String action,
            @Nullable String subject,
            Page.Request page) {
        Where rows = Where.of("true")
                .and("queue = ?", queue)
                .and("actor = ?", user)
                .and("action = ?", action)
                .and("subject::text = ?", subject);
        return PagedQuery.of(rows.in("select id from warren.audit where %s"), "desc", PagedQuery.SortKey.number("id"))
                .read(
                        sql,
                        page,
                        "select *, actor as user from warren.audit where id = page.id",
                        Rows.as(AuditEntry.class));
    }
}
