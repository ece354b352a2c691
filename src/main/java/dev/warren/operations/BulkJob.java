package dev.warren.operations;

import dev.warren.message.JsonText;
import dev.warren.store.Sql;
import jakarta.json.JsonObject;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A bulk replay, discard or restore, and how far it is.
 *
 * @param id null for a dry run
 * @param total the dead letters that it covers
 * @param conflicts those that matched but are left out, since a conflict is replayed only singly
 * @param sent those that it has replayed, discarded or restored so far
 * @param skipped those that someone else had dealt with by their turn
 * @param processed replayed ones that were handled, or that reached a queue which Warren does not consume
 * @param failedAgain replayed ones that became dead letters again
 * @param endedAt when it sent its last, or was cancelled
 */
public record BulkJob(
        @Nullable UUID id,
        Move kind,
        State state,
        String user,
        Map<String, String> filter,
        @Nullable Double ratePerSecond,
        long total,
        long conflicts,
        long sent,
        long skipped,
        long processed,
        long failedAgain,
        Instant createdAt,
        @Nullable Instant endedAt) {
    public enum State {
        DRY_RUN,
        RUNNING,
        /** All are sent. Some may not have been handled yet. */
        DONE,
        CANCELLED
    }

    static final String SELECT = """
            select * from warren.job, lateral (
                select coalesce(sum(processed), 0) as processed, coalesce(sum(failed_again), 0) as failed_again
                from warren.job_count where job_id = job.id) as counts
            """;

    static BulkJob read(ResultSet row) throws SQLException {
        JsonObject filter = JsonText.parse(row.getString("filter")).asJsonObject();
        Map<String, String> given = new LinkedHashMap<>();
        filter.keySet().forEach(name -> given.put(name, filter.getString(name)));
        return new BulkJob(
                row.getObject("id", UUID.class),
                Move.valueOf(row.getString("kind")),
                State.valueOf(row.getString("state")),
                row.getString("actor"),
                given,
                row.getObject("rate", Double.class),
                row.getLong("total"),
                row.getLong("conflicts"),
                row.getLong("sent"),
                row.getLong("skipped"),
                row.getLong("processed"),
                row.getLong("failed_again"),
                Sql.instant(row, "created_at"),
                Sql.instantOrNull(row, "ended_at"));
    }
}
