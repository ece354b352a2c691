package dev.warren.store;

import static java.util.Objects.requireNonNullElse;

import dev.warren.config.SettingException;
import dev.warren.config.Settings;
import dev.warren.config.ThisInstance;
import dev.warren.store.TransactionRunner.Execution;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.lang.management.ManagementFactory;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import javax.sql.DataSource;

/** The data source, and transactions for Warren's own work. Failures are {@link DatabaseException}s. */
@Singleton
public class Database {
    private static final Duration USUAL_LIMIT = Duration.ofSeconds(30);

    private static final int INSTANCE_TAG = instanceTag(ThisInstance.ID);

    private static final String POOLS = "WebSphere:type=com.ibm.ws.jca.cm.mbean.ConnectionManagerMBean,*";

    private final String name;
    private final DataSource source;
    private final TransactionRunner transactions;
    private final Set<Sql> inUse = ConcurrentHashMap.newKeySet();
    private final AtomicInteger generation = new AtomicInteger();

    @Inject
    @SuppressWarnings("BanJNDI") // the name comes from the settings
    Database(Settings settings, TransactionRunner transactions) {
        this.transactions = transactions;
        this.name = settings.dataSource();
        try {
            source = InitialContext.doLookup(settings.dataSource());
        } catch (NamingException | ClassCastException e) {
            throw new SettingException("There is no usable data source " + settings.dataSource()
                    + ". Define it in server.xml, with the PostgreSQL driver. Its name is warren.datasource, or else the"
                    + " <jta-data-source> of the persistence unit that has <mapping-file>META-INF/warren-orm.xml"
                    + "</mapping-file>.");
        }
    }

    /** A connection in the caller's transaction. */
    public Sql join() {
        try {
            Sql sql = new Sql(source.getConnection(), this::transactionTag, inUse::remove);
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
        Execution<T> execution = new Execution<>(this, sql -> {
            sql.abortAfterSilence(limit.plusSeconds(1));
            sql.setTimeouts(limit, limit);
            return work.apply(sql);
        });
        TransactionResult<T> result = run(execution);
        if (result.committed()) {
            return result.value();
        }
        if (execution.wasAborted()) {
            throw new DatabaseException(new SQLTimeoutException("it gave no answer in time", "08006"));
        }
        Throwable cause = requireNonNullElse(result.cause(), new DatabaseException("The transaction rolled back"));
        throw result.failedAtCommit() || !(cause instanceof RuntimeException unchecked)
                ? new DatabaseException(cause)
                : unchecked;
    }

    /** Runs the work in a new container-managed transaction, which an exception rolls back, and tells how it ended. */
    public <T> TransactionResult<T> tryTransaction(Function<Sql, T> work) {
        return run(new Execution<>(this, work));
    }

    private <T> TransactionResult<T> run(Execution<T> execution) {
        try (execution) {
            transactions.run(execution);
            return execution.result(null);
        } catch (Exception containerFailure) {
            return execution.result(containerFailure);
        }
    }

    /** From the watchdog: ends each of Warren's own transactions that has waited for a reply past its limit. */
    public void abortSilent() {
        inUse.forEach(Sql::abortIfSilent);
    }

    DataSource source() {
        return source;
    }

    /** Each transaction holds a shared advisory lock with this key, by which it can be found in {@code pg_locks}. */
    long transactionTag() {
        return (long) INSTANCE_TAG << 32 | generation.get();
    }

    /** The upper half of each {@link #transactionTag} of that instance. */
    static int instanceTag(UUID instance) {
        return instance.hashCode() >>> 1;
    }

    /** For a network that has gone silent: nobody should wait out a whole time-out on a connection from before. */
    void abortAll() {
        generation.incrementAndGet();
        inUse.forEach(Sql::abort);
    }

    /** After a failure the idle connections may be dead, or lead to a server that is now read-only for good. */
    void emptyPool() {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        try {
            for (ObjectName pool : server.queryNames(new ObjectName(POOLS), null)) {
                if (name.equals(pool.getKeyProperty("jndiName"))) {
                    server.invoke(
                            pool, "purgePoolContents", new Object[] {"normal"}, new String[] {String.class.getName()});
                }
            }
        } catch (JMException e) {
            Logger.getLogger(Database.class.getName()).log(Level.WARNING, "The connection pool cannot be emptied", e);
        }
    }

    /** The server may never have heard of {@link #abortAll}, and then those transactions still hold their locks. */
    void endAbortedSessions(Sql sql) {
        sql.execute("""
                select pg_terminate_backend(pid) from pg_locks
                where locktype = 'advisory' and objsubid = 1 and classid::bigint = ? and objid::bigint <> ?
                """, INSTANCE_TAG, generation.get());
    }
}
