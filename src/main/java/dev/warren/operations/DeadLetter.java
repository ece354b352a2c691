package dev.warren.operations;

import dev.warren.store.Reason;
import dev.warren.store.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;

/**
 * A dead letter, in a list.
 *
 * @param group the id of its {@link DeadLetterGroup}
 * @param error the last one
 * @param size of the body as it was received, in bytes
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
        long size) {
    static final String COLUMNS =
            "id, queue, message_id, state, reason, cause_group, error, attempt_count, died_at, octet_length(body) as size";

    static DeadLetter read(ResultSet row) throws SQLException {
        return new DeadLetter(
                row.getObject("id", UUID.class),
                row.getString("queue"),
                Sql.text(row, "message_id"),
                MessageState.read(row),
                reason(row),
                group(row),
                row.getString("error"),
                row.getInt("attempt_count"),
                Sql.instant(row, "died_at"),
                row.getLong("size"));
    }

    static Reason reason(ResultSet row) throws SQLException {
        return Reason.valueOf(row.getString("reason").toUpperCase(Locale.ROOT).replace('-', '_'));
    }

    static String group(ResultSet row) throws SQLException {
        return HexFormat.of().toHexDigits(row.getLong("cause_group"));
    }
}
