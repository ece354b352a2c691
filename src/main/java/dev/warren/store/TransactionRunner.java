package dev.warren.store;

import jakarta.annotation.Resource;
import jakarta.inject.Singleton;
import jakarta.transaction.Status;
import jakarta.transaction.Synchronization;
import jakarta.transaction.TransactionSynchronizationRegistry;
import jakarta.transaction.Transactional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The one place where Warren begins a transaction. The container commits it, or not, when {@link #run} returns. */
@Singleton
class TransactionRunner {
    @Resource
    TransactionSynchronizationRegistry registry;

    /** Declares {@code Exception} so that the container throws a refused commit as it is. */
    @Transactional(value = Transactional.TxType.REQUIRES_NEW, rollbackOn = Exception.class)
    public void run(Execution<?> execution) throws Exception {
        registry.registerInterposedSynchronization(execution);
        if (!execution.work()) {
            registry.setRollbackOnly();
        }
    }

    /** One transaction's work and result. A normal return proves no commit, so it listens for the real one. */
    static final class Execution<T> implements Synchronization, AutoCloseable {
        private final Database database;
        private final Function<Sql, T> work;
        private @Nullable Sql sql;
        private @Nullable T returned;
        private @Nullable Throwable thrown;
        private volatile boolean committed;

        Execution(Database database, Function<Sql, T> work) {
            this.database = database;
            this.work = work;
        }

        /** Lets nothing escape: the container would write it to a file, and it may quote a message's body. */
        private boolean work() {
            try {
                sql = database.join();
                returned = work.apply(sql);
                return true;
            } catch (Throwable e) {
                thrown = e;
                return false;
            }
        }

        TransactionResult<T> result(@Nullable Exception containerFailure) {
            return thrown != null
                    ? new TransactionResult<>(false, null, thrown, false)
                    : new TransactionResult<>(
                            committed && containerFailure == null,
                            returned,
                            containerFailure,
                            containerFailure != null);
        }

        boolean wasAborted() {
            return sql != null && sql.isAborted();
        }

        /** The connection stays open through the commit, so that a commit that hangs can be aborted too. */
        @Override
        public void close() {
            if (sql != null) {
                sql.close();
            }
        }

        @Override
        public void beforeCompletion() {}

        @Override
        public void afterCompletion(int status) {
            committed = status == Status.STATUS_COMMITTED;
        }
    }
}
