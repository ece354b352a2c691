package dev.warren.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Runs statements on one connection. Parameters may be arrays, and {@link Instant}s. */
public final class Sql implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(Sql.class.getName());

    private static final String PREFER_INDEXES = "set local enable_seqscan = off";

    interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    private final Connection connection;
    private final LongSupplier transactionTag;
    private final Consumer<Sql> onClose;
    private volatile boolean aborted;
    private volatile @Nullable Duration maxSilence;
    private volatile long lastUsed;

    Sql(Connection connection, LongSupplier transactionTag, Consumer<Sql> onClose) {
        this.connection = connection;
        this.transactionTag = transactionTag;
        this.onClose = onClose;
    }

    <T> List<T> query(String text, RowReader<T> reader, @Nullable Object... parameters) {
        try (PreparedStatement statement = prepare(text)) {
            bind(statement, parameters);
            List<T> result = new ArrayList<>();
            // Also the results of the settings in byIndex. Liberty forgets a statement that has some left, and its
            // plan.
            for (boolean hasRows = statement.execute();
                    hasRows || statement.getUpdateCount() >= 0;
                    hasRows = statement.getMoreResults()) {
                if (hasRows) {
                    try (ResultSet rows = statement.getResultSet()) {
                        while (rows.next()) {
                            result.add(reader.read(rows));
                        }
                    }
                }
            }
            return result;
        } catch (SQLException e) {
            throw new DatabaseException(e);
        }
    }

    <T> Optional<T> first(String text, RowReader<T> reader, @Nullable Object... parameters) {
        return query(text, reader, parameters).stream().findFirst();
    }

    /** Runs any statement, and returns the number of rows that it changed; -1 for a query. */
    int execute(String text, @Nullable Object... parameters) {
        try (PreparedStatement statement = prepare(text)) {
            bind(statement, parameters);
            return statement.execute() ? -1 : statement.getUpdateCount();
        } catch (SQLException e) {
            throw new DatabaseException(e);
        }
    }

    /** Runs the statement once for each item, in order, in one round trip. */
    <T> void batch(String text, Collection<T> items, Function<T, @Nullable Object[]> parameters) {
        if (items.isEmpty()) {
            return;
        }
        try (PreparedStatement statement = prepare(text)) {
            for (T item : items) {
                bind(statement, parameters.apply(item));
                statement.addBatch();
            }
            statement.executeBatch();
        } catch (SQLException e) {
            throw new DatabaseException(e);
        }
    }

    static @Nullable Object[] values(@Nullable Object... values) {
        return values;
    }

    static @Nullable Instant instantOrNull(ResultSet row, String column) throws SQLException {
        OffsetDateTime time = row.getObject(column, OffsetDateTime.class);
        return time == null ? null : time.toInstant();
    }

    static Instant instant(ResultSet row, String column) throws SQLException {
        return requireNonNull(instantOrNull(row, column));
    }

    /** Reads a {@code bytea} column that holds UTF-8. */
    static String text(ResultSet row, String column) throws SQLException {
        return new String(row.getBytes(column), UTF_8);
    }

    /** Limits each statement of this transaction, each wait for a lock, and the pauses between statements. */
    public void setTimeouts(Duration limit, Duration lockLimit) {
        execute("select warren.set_timeouts(?, ?, ?)", millis(limit), millis(lockLimit), transactionTag());
    }

    /** For the rest of the transaction. Plans are cached, and one made while a table was small would go on scanning it. */
    public void preferIndexes() {
        execute(PREFER_INDEXES);
    }

    /**
     * The same for one query, so that a handler's statements after it are planned as usual. It keeps one plan, since
     * making one takes several times as long as the query.
     */
    static String byIndex(String query) {
        return PREFER_INDEXES + "; set local plan_cache_mode = force_generic_plan; " + query
                + "; set local enable_seqscan to default; set local plan_cache_mode to default";
    }

    /**
     * For the rest of the transaction, whose best plans depend on a filter's values. Compiling a plan would take longer
     * than running it. The planner expects a text to match many rows, and would search for it on one core.
     */
    public void planEachCall() {
        execute("""
                select set_config('plan_cache_mode', 'force_custom_plan', true), set_config('jit', 'off', true),
                       set_config('parallel_tuple_cost', '0', true)
                """);
    }

    /** Breaks the connection from any thread, which frees whoever waits on it and ends the transaction. */
    public void abort() {
        aborted = true;
        try {
            connection.abort(Runnable::run);
        } catch (SQLException | RuntimeException e) {
            LOG.log(Level.FINE, "The connection was closed already", e);
        }
    }

    public boolean isAborted() {
        return aborted;
    }

    /** Whether a statement of this transaction has failed, whoever ran it. The driver knows, so it takes no round trip. */
    public boolean hasFailed() {
        try {
            return DriverState.hasFailed(connection);
        } catch (SQLException e) {
            throw new DatabaseException(e);
        }
    }

    /** Whether the connection, and its transaction, can still run a statement. */
    public boolean isUsable() {
        try {
            execute("select 1");
            return true;
        } catch (DatabaseException e) {
            return false;
        }
    }

    long transactionTag() {
        return transactionTag.getAsLong();
    }

    /** PostgreSQL's time-outs are 32-bit. */
    static long millis(Duration limit) {
        return Math.min(limit.toMillis(), Duration.ofDays(20).toMillis());
    }

    /** The driver's network time-out would do this, but Liberty then fails to reset the connection, and destroys it. */
    public void abortAfterSilence(Duration limit) {
        lastUsed = System.nanoTime();
        maxSilence = limit;
    }

    void abortIfSilent() {
        Duration limit = maxSilence;
        if (limit != null && !aborted && System.nanoTime() - lastUsed > limit.toNanos()) {
            abort();
        }
    }

    private PreparedStatement prepare(String text) throws SQLException {
        lastUsed = System.nanoTime();
        return connection.prepareStatement(text);
    }

    @Override
    public void close() {
        onClose.accept(this);
        try {
            connection.close();
        } catch (SQLException e) {
            LOG.log(Level.FINE, "The connection was broken already", e);
        }
    }

    private static void bind(PreparedStatement statement, @Nullable Object[] parameters) throws SQLException {
        for (int i = 0; i < parameters.length; i++) {
            Object value = parameters[i];
            statement.setObject(i + 1, value instanceof Instant instant ? instant.atOffset(ZoneOffset.UTC) : value);
        }
    }
}
