package dev.warren.operations;

import dev.warren.message.Texts;
import dev.warren.store.Sql;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Who did what, and when. An entry commits with the action or not at all, and is kept for good. */
@Singleton
public class Audit {
    /**
     * One action.
     *
     * @param action such as {@code pause}, {@code edit}, {@code replay} or {@code bulk-discard}
     * @param queue null for a bulk action over all queues, or a message for an exchange
     * @param subject the id of the dead letter, job or pending message; null for an action on a queue
     */
    public record Entry(
            long id,
            Instant at,
            String user,
            String action,
            @Nullable String queue,
            @Nullable UUID subject,
            String detail) {}

    private final Transactions transactions;

    @Inject
    Audit(Transactions transactions) {
        this.transactions = transactions;
    }

    /** Newest first. The filter may have {@code queue}, {@code user}, {@code action} and {@code subject}. */
    public Page<Entry> list(Map<String, String> filter, Paging paging) {
        Parameters given = new Parameters(filter);
        Where all = Where.of("true").and("queue = ?", given.queue());
        for (Map.Entry<String, String> column : List.of(
                Map.entry("user", "actor"), Map.entry("action", "action"), Map.entry("subject", "subject::text"))) {
            String value = given.text(column.getKey());
            all = all.and(column.getValue() + " = ?", value == null ? null : Texts.clip(value, 1_000));
        }
        Where matching = all;
        Where page = all.and(
                "id < ?", paging.after(1, last -> Long.valueOf(last.get(0))).orElse(null));
        return transactions.run(sql -> paging.page(
                sql.query(
                        "select * from warren.audit where " + page.text() + " order by id desc limit ?",
                        Audit::read,
                        page.with(paging.rows())),
                Transactions.number(sql, "select count(*) from warren.audit where " + matching.text(), matching.with()),
                entry -> Long.toString(entry.id())));
    }

    static void record(
            Sql sql, String user, String action, @Nullable String queue, @Nullable UUID subject, String detail) {
        sql.execute(
                "insert into warren.audit (actor, action, queue, subject, detail) values (?, ?, ?::text, ?::uuid, ?)",
                Texts.clip(user, 300),
                action,
                queue,
                subject,
                Texts.clip(detail, 2_000));
    }

    private static Entry read(ResultSet row) throws SQLException {
        return new Entry(
                row.getLong("id"),
                Sql.instant(row, "at"),
                row.getString("actor"),
                row.getString("action"),
                row.getString("queue"),
                row.getObject("subject", UUID.class),
                row.getString("detail"));
    }
}
