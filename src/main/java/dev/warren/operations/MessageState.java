package dev.warren.operations;

import dev.warren.store.HeldState;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Locale;

/** Where a message is, as far as the database knows. */
public enum MessageState {
    SCHEDULED,
    RETRYING,
    PARKED,
    DEAD,
    DISCARDED,
    PROCESSED,
    /** Still in the broker, or never seen. */
    UNKNOWN;

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Reads the column {@code state}. */
    static MessageState read(ResultSet row) throws SQLException {
        HeldState held = HeldState.of(row.getString("state"));
        return switch (held) {
            case SENT -> RETRYING;
            case FORWARDED -> UNKNOWN;
            default -> valueOf(held.name());
        };
    }

    boolean open() {
        return this == SCHEDULED || this == RETRYING || this == PARKED || this == DEAD;
    }
}
