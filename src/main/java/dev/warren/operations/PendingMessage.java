package dev.warren.operations;

import dev.warren.store.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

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
        @Nullable String sendError) {
    static final String COLUMNS = """
            id, nullif(queue, '') as queue, exchange, routing_key, message_id, state, order_key, created_at, due_at,
            attempt_count, error, send_error""";

    static PendingMessage read(ResultSet row) throws SQLException {
        return new PendingMessage(
                row.getObject("id", UUID.class),
                row.getString("queue"),
                Sql.text(row, "exchange"),
                Sql.text(row, "routing_key"),
                Sql.text(row, "message_id"),
                MessageState.read(row),
                row.getBytes("order_key") == null ? null : BlockedKeys.shown(row.getBytes("order_key")),
                Sql.instant(row, "created_at"),
                Sql.instantOrNull(row, "due_at"),
                row.getInt("attempt_count"),
                row.getString("error"),
                row.getString("send_error"));
    }
}
