package dev.warren.store;

import javax.naming.InitialContext;
import javax.naming.NamingException;

/** The data source, and transactions for Warren's own work. Failures are {@link DatabaseException}s. */
@Singleton
public class Database {
    private static final Duration USUAL_LIMIT = Duration.ofSeconds(30);

    public interface Work {
        /** Gives false to roll back. */
        boolean run(Sql sql) throws Exception;
    }

    /**
     * How a transaction ended. One that is not known to have committed may have done so all the same, if the reply to
     * its commit was lost.
     *
     * @param cause null if it committed, or was marked for rollback without an exception
     */
    public record Ending(boolean committed, @Nullable Throwable cause, boolean failedAtCommit) {}

    private final DataSource source;
    private final Boundary boundary;
    private final Set<Sql> inUse = ConcurrentHashMap.newKeySet();
    private final AtomicInteger era = new AtomicInteger();

    @Inject
    Database(Settings settings, Boundary boundary) {
        this.boundary = boundary;
        try {
            source = InitialContext.doLookup(settings.dataSource());
        } catch (NamingException | ClassCastException e) {
            throw new SettingException("There is no usable data source " + settings.dataSource()
                    + " (warren.datasource). Define it in server.xml, with the PostgreSQL driver.");
        }
    }

    /** A connection in the caller's transaction. */
    public Sql join() {
        try {
            Sql sql = new Sql(source.getConnection(), this);
            inUse.add(sql);
            return sql;
        } catch (SQLException e) {
            throw new DatabaseException(e);
        }
    }

    /** Runs the work in a transaction of its own, which has committed if this returns. */
    public <T> T transaction(Function<Sql, T> work) {
        return transaction(USUAL_LIMIT, work);
    }

    /** The limit is for each statement, and for each pause between two. */
    public <T> T transaction(Duration limit, Function<Sql, T> work) {
        AtomicReference<T> result = new AtomicReference<>();
        Ending ending = attempt(sql -> {
            sql.waitForRepliesAtMost(limit.plusSeconds(1));
            sql.bound(limit, limit);
            result.set(work.apply(sql));
            return true;
        });
        if (ending.committed()) {
            return requireNonNull(result.get());
        }
        Throwable cause = requireNonNullElse(ending.cause(), new DatabaseException("The transaction rolled back"));
        throw ending.failedAtCommit() || !(cause instanceof RuntimeException unchecked) ? new DatabaseException(cause) : unchecked;
    }

    /** Runs the work in a new container-managed transaction, and tells how that really ended. */
    public Ending attempt(Work work) {
        Boundary.Visit visit = new Boundary.Visit(this, work);
        try {
            boundary.enter(visit);
            return visit.ending(null);
        } catch (Exception refusedCommit) {
            return visit.ending(refusedCommit);
        } finally {
            visit.close();
        }
    }

    /** Runs one statement in a transaction of its own, and gives the number of rows that it changed. */
    public int execute(String text, @Nullable Object... parameters) {
        return transaction(sql -> sql.execute(text, parameters));
    }

    DataSource source() {
        return source;
    }

    /** Names this instance's transactions in {@code pg_stat_activity}. */
    String sessionName() {
        return "warren " + Instance.NAME + " " + era.get();
    }

    void closed(Sql sql) {
        inUse.remove(sql);
    }

    /** For a network that has gone silent: nobody should wait out a whole time-out on a connection from before. */
    void abortAll() {
        era.incrementAndGet();
        inUse.forEach(Sql::abort);
    }

    /** The server may never have heard of {@link #abortAll}, and then those transactions still hold their locks. */
    void endAbortedSessions(Sql sql) {
        sql.execute("""
                select pg_terminate_backend(pid) from pg_stat_activity
                where starts_with(application_name, ?) and application_name <> ? and usename = current_user
                """, "warren " + Instance.NAME + " ", sessionName());
    }
}
