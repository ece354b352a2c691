package dev.warren.store;

import jakarta.annotation.Resource;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.persistence.EntityManager;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.time.Duration;

/** Brings forward what would make the commit of a handler's work fail, since the container reports no cause then. */
@Singleton
public class CommitCheck {
    private static final long LOOK_UP_EVERY = Duration.ofSeconds(1).toNanos();

    @Resource
    TransactionSynchronizationRegistry transactions;

    private final EntityManager entityManager;
    private volatile boolean hasDeferrableConstraints;
    private volatile long nextLookUp = System.nanoTime();

    @Inject
    CommitCheck(WarrenPersistenceUnit persistence) {
        this.entityManager = persistence.entities();
    }

    public boolean isMarkedForRollback() {
        return transactions.getRollbackOnly();
    }

    public void flushEntities() {
        entityManager.flush();
    }

    /** Writes the persistence context if asked, and checks deferred constraints. Throws what the database refuses. */
    public void flush(Sql sql, boolean entities) {
        if (entities) {
            entityManager.flush();
        }
        // Most databases have no deferrable constraint, and their messages are spared this round trip.
        long now = System.nanoTime();
        if (now - nextLookUp >= 0) {
            hasDeferrableConstraints = sql.first("select 1 from pg_trigger where tgdeferrable limit 1", row -> true)
                    .isPresent();
            nextLookUp = now + LOOK_UP_EVERY;
        }
        if (hasDeferrableConstraints) {
            sql.execute("set constraints all immediate");
        }
    }
}
