package dev.warren.operations;

import dev.warren.store.Sql;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One failed attempt.
 *
 * @param stackTrace null if there was none, and in a {@link MessageStatus}
 */
public record Attempt(
        int number,
        Instant failedAt,
        long millis,
        String instance,
        String error,
        @Nullable String stackTrace) {
    static List<Attempt> of(Sql sql, UUID row, boolean withTraces) {
        return sql.query(
                """
                select number, failed_at, millis, instance, error, case when ? then stack_trace end as stack_trace
                from warren.attempt where held_id = ? order by number
                """,
                found -> new Attempt(
                        found.getInt("number"),
                        Sql.instant(found, "failed_at"),
                        found.getLong("millis"),
                        found.getString("instance"),
                        found.getString("error"),
                        found.getString("stack_trace")),
                withTraces,
                row);
    }
}
