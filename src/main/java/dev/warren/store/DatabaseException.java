package dev.warren.store;

import dev.warren.message.Texts;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.regex.Pattern;

/** A statement or a commit of Warren's own failed. */
public final class DatabaseException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Connection, login, missing database, resources, shutdown, I/O, and read-only. */
    private static final Pattern OUTAGE = Pattern.compile("08...|28...|3D000|53...|57P..|58...|25006|25P03");

    DatabaseException(Throwable cause) {
        super(Texts.reason(cause), cause);
    }

    DatabaseException(String message) {
        super(message);
    }

    /** A full disk can refuse a handler's writes while small ones, such as the health check's, still succeed. */
    public static boolean isDiskFull(Throwable thrown) {
        return hasState(thrown, "53100");
    }

    /** Whether an exception from anywhere says that a database could not be used, whatever was asked of it. */
    public static boolean looksLikeOutage(Throwable thrown) {
        return Texts.causes(thrown).stream()
                .anyMatch(cause -> cause instanceof java.sql.SQLTransientConnectionException
                        || cause instanceof java.sql.SQLRecoverableException
                        || (cause instanceof SQLException sql
                                && OUTAGE.matcher(String.valueOf(sql.getSQLState()))
                                        .matches()));
    }

    /** Whether the transaction only lost to another one, by a deadlock or a lock time-out. */
    public static boolean isLockConflict(Throwable thrown) {
        return hasState(thrown, "40P01", "40001", "55P03");
    }

    static boolean hasState(Throwable thrown, String... states) {
        return Texts.causes(thrown).stream()
                .anyMatch(cause -> cause instanceof SQLException sql
                        && Arrays.asList(states).contains(sql.getSQLState()));
    }
}
