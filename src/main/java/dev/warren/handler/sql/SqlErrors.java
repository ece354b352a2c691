package dev.warren.handler.sql;

import static java.util.Objects.requireNonNullElse;

import dev.warren.handler.Outcome;
import dev.warren.message.Texts;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells from an SQLSTATE whose fault an error is: the message's, the schema's, or the database's as a whole. */
final class SqlErrors {
    /** Connection, transaction state, deadlock, resources, lock time-out, cancellation, shutdown and I/O. */
    private static final Pattern TRANSACTION_FAILURE = Pattern.compile("(08|25|40|53|57|58)...|55P03");

    /** A bad value, a constraint other than a foreign key, a view's check, a size limit, or a trigger's RAISE. */
    private static final Pattern PERMANENT = Pattern.compile("(?!23503)(22|23|44|54)...|P0001");

    /** The driver puts the severity first, and details such as the whole failing row on indented lines. */
    private static final Pattern SEVERITY_AND_DETAILS = Pattern.compile("(?s)^\\p{Lu}+: +|\n  .*");

    /** How PostgreSQL names the parameter that it could not read, or find a type for. */
    private static final Pattern PARAMETER =
            Pattern.compile("(?:portal.*|type of|deduced for) parameter \\$(\\d{1,5})");

    private SqlErrors() {}

    /** Empty for an error that this message did not cause, and that ends the whole transaction. */
    static Optional<Outcome.Failed> outcome(SQLException thrown, List<String> fields) {
        SQLException error = requireNonNullElse(thrown.getNextException(), thrown);
        String state = error.getSQLState();
        if (state == null || TRANSACTION_FAILURE.matcher(state).matches()) {
            return Optional.empty();
        }
        String reason = SEVERITY_AND_DETAILS
                .matcher(requireNonNullElse(error.getMessage(), ""))
                .replaceAll("");
        String sentence = "The database refused " + subject(error, fields) + ": " + Texts.forLog(reason) + " (SQLSTATE "
                + state + ")";
        return Optional.of(
                new Outcome.Failed(PERMANENT.matcher(state).matches(), sentence, error, Duration.ZERO, null));
    }

    private static String subject(SQLException error, List<String> fields) {
        Matcher parameter = PARAMETER.matcher(serverField(error, "getWhere")
                .or(() -> serverField(error, "getMessage"))
                .orElse(""));
        // The driver numbers the parameters of a multi-row insert through all its rows.
        return !fields.isEmpty() && parameter.find()
                ? "the field \"" + fields.get(Math.floorMod(Integer.parseInt(parameter.group(1)) - 1, fields.size()))
                        + "\""
                : "it";
    }

    /** By reflection, as the driver is the server's library, and an application need not be able to see its classes. */
    private static Optional<String> serverField(SQLException error, String getter) {
        try {
            Object details = error.getClass().getMethod("getServerErrorMessage").invoke(error);
            return Optional.ofNullable(
                    details == null
                            ? null
                            : (String) details.getClass().getMethod(getter).invoke(details));
        } catch (ReflectiveOperationException notTheDrivers) {
            return Optional.empty();
        }
    }
}
