package dev.warren.store;

import jakarta.annotation.Resource;
import jakarta.inject.Singleton;
import jakarta.transaction.Status;
import jakarta.transaction.Synchronization;
import jakarta.transaction.TransactionSynchronizationRegistry;
import jakarta.transaction.Transactional;
import org.jspecify.annotations.Nullable;

/** The one place where Warren begins a transaction. The container commits it, or not, when {@link #enter} returns. */
@Singleton
class TransactionRunner {
    @Resource
    TransactionSynchronizationRegistry registry;

    /** Declares {@code Exception} so that the container throws a refused commit as it is. */
    @Transactional(value = Transactional.TxType.REQUIRES_NEW, rollbackOn = Exception.class)
    public void enter(Visit visit) throws Exception {
        registry.registerInterposedSynchronization(visit);
        if (!visit.work()) {
            registry.setRollbackOnly();
        }
    }

    /** One transaction's work and fate. A normal return proves no commit, so it listens for the real one. */
    static final class Visit implements Synchronization {
        private final Database database;
        private final Database.Work work;
        private @Nullable Sql sql;
        private @Nullable Throwable thrown;
        private volatile boolean committed;

        Visit(Database database, Database.Work work) {
            this.database = database;
            this.work = work;
        }

        /** Lets nothing escape: the container would write it to a file, and it may quote a message's body. */
        boolean work() {
            try {
                sql = database.join();
                return work.run(sql);
            } catch (Throwable e) {
                thrown = e;
                return false;
            }
        }

        Database.Ending ending(@Nullable Exception refusedCommit) {
            if (thrown != null) {
                return new Database.Ending(false, thrown, false);
            }
            return new Database.Ending(committed && refusedCommit == null, refusedCommit, refusedCommit != null);
        }

        /** The connection stays open through the commit, so that a commit that hangs can be aborted too. */
        void close() {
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
