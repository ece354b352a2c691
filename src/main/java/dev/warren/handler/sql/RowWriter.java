package dev.warren.handler.sql;

import dev.warren.handler.Outcome;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes one group's rows in order, leaving out those that the database refuses.
 *
 * <p>The database does not say which row of a batch it refused, so a failed batch is rolled back to a savepoint and
 * split. Savepoints are set in SQL, as the server forbids the JDBC methods inside a container's transaction.
 */
final class RowWriter {
    /** With a few bad rows in a group, most slices of this size have none, and are sent only once more. */
    private static final int SLICE = 32;

    /** "Cached plan must not change result type". The driver then prepares the statement again. */
    private static final String STALE_PLAN = "0A000";

    /** @param position the message's place in its group */
    record Row(int position, List<@Nullable String> values) {}

    private final Statement control;
    private final PreparedStatement prepared;
    private final NamedStatement statement;
    private final BiConsumer<Row, Outcome.Failed> refused;
    private boolean wroteSinceSavepoint;
    private boolean preparedAgain;

    /** The caller has set the savepoint warren_sql. */
    RowWriter(
            Statement control,
            PreparedStatement prepared,
            NamedStatement statement,
            BiConsumer<Row, Outcome.Failed> refused) {
        this.control = control;
        this.prepared = prepared;
        this.statement = statement;
        this.refused = refused;
    }

    /** Returns whether every row was written. */
    boolean write(List<Row> rows) throws SQLException {
        Outcome.Failed failure = tryAll(rows);
        if (failure == null) {
            return true;
        }
        if (rows.size() == 1) {
            refused.accept(rows.get(0), failure);
        } else if (rows.size() <= SLICE) {
            halve(rows);
        } else {
            writeInSlices(rows);
        }
        return false;
    }

    /** Like {@link #write}, for rows that are unlikely to pass as a whole. */
    boolean writeInSlices(List<Row> rows) throws SQLException {
        boolean all = true;
        for (int from = 0; from < rows.size(); from += SLICE) {
            all &= write(rows.subList(from, Math.min(rows.size(), from + SLICE)));
        }
        return all;
    }

    private void halve(List<Row> rows) throws SQLException {
        List<Row> rest = rows.subList(rows.size() / 2, rows.size());
        if (write(rows.subList(0, rows.size() / 2)) && rest.size() > 1) {
            // The bad row is in the rest, so trying that whole would only fail again.
            halve(rest);
        } else {
            write(rest);
        }
    }

    /** Writes all the rows and returns null, or writes none. */
    private Outcome.@Nullable Failed tryAll(List<Row> rows) throws SQLException {
        if (wroteSinceSavepoint) {
            control.execute("release savepoint warren_sql; savepoint warren_sql");
        }
        try {
            for (Row row : rows) {
                bind(row);
                if (statement.batchable()) {
                    prepared.addBatch();
                } else {
                    prepared.execute();
                }
            }
            prepared.executeBatch();
            wroteSinceSavepoint = true;
            return null;
        } catch (SQLException e) {
            Outcome.Failed failure = SqlErrors.outcome(e, statement.fields()).orElseThrow(() -> e);
            prepared.clearBatch();
            control.execute("rollback to savepoint warren_sql");
            wroteSinceSavepoint = false;
            if (STALE_PLAN.equals(e.getSQLState()) && !preparedAgain) {
                preparedAgain = true;
                return tryAll(rows);
            }
            return failure;
        }
    }

    /** Every value goes as text of no type, which PostgreSQL reads as whatever the statement needs in that place. */
    private void bind(Row row) throws SQLException {
        for (int i = 0; i < row.values().size(); i++) {
            prepared.setObject(i + 1, row.values().get(i), Types.OTHER);
        }
    }
}
