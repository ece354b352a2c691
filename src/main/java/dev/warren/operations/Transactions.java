package dev.warren.operations;

import dev.warren.store.Database;
import dev.warren.store.DatabaseException;
import dev.warren.store.DatabaseHealth;
import dev.warren.store.DeadLetterFilter;
import dev.warren.store.HeldTypes;
import dev.warren.store.Sql;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Transactions for operators. They fail at once in an outage, are repeated after a deadlock with a worker, and use only
 * a few connections between them, so that the workers keep theirs.
 */
@Singleton
class Transactions {
    private static final int TRIES = 3;
    private static final Duration LIMIT = Duration.ofSeconds(60);

    private static final Duration MAX_WAIT = Duration.ofSeconds(20);

    private final Semaphore connections = new Semaphore(5, true);
    private final Semaphore runningSearches = new Semaphore(2, true);

    /** Each search that waits holds one of the server's threads. */
    private final Semaphore admittedSearches = new Semaphore(16);

    private final Database database;
    private final DatabaseHealth health;

    @Inject
    Transactions(Database database, DatabaseHealth health) {
        this.database = database;
        this.health = health;
    }

    /** For work that applies a filter, which reads every body if it has a text. */
    <T> T run(DeadLetterFilter filter, Function<Sql, T> work) {
        if (filter.type() != null) {
            readTypes();
        }
        return filter.text() == null
                ? run(work)
                : holding(
                        admittedSearches,
                        Duration.ZERO,
                        "text searches",
                        () -> holding(runningSearches, MAX_WAIT, "text searches", () -> run(work)));
    }

    <T> T run(Function<Sql, T> work) {
        requireDatabase();
        return holding(connections, MAX_WAIT, "requests", () -> repeatAfterDeadlock(work));
    }

    /** A filter would miss the dead letters whose type has not been read. */
    void readTypes() {
        Instant deadline = Instant.now().plus(MAX_WAIT);
        while (run(HeldTypes::readSome)) {
            if (Instant.now().isAfter(deadline)) {
                throw Problem.unavailable("The types of the dead letters are still being read. Try again.");
            }
        }
    }

    private void requireDatabase() {
        health.problem().ifPresent(problem -> {
            throw Problem.unavailable(problem);
        });
    }

    private static <T> T holding(Semaphore permits, Duration wait, String what, Supplier<T> work) {
        try {
            if (permits.tryAcquire(wait.toMillis(), TimeUnit.MILLISECONDS)) {
                try {
                    return work.get();
                } finally {
                    permits.release();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        throw Problem.unavailable("Too many " + what + " are waiting for the database. Try again.");
    }

    private <T> T repeatAfterDeadlock(Function<Sql, T> work) {
        requireDatabase();
        for (int tried = 1; ; tried++) {
            try {
                return database.transaction(LIMIT, sql -> {
                    sql.planEachCall();
                    return work.apply(sql);
                });
            } catch (DatabaseException e) {
                if (tried == TRIES || !DatabaseException.isLockConflict(e)) {
                    throw e;
                }
            }
        }
    }
}
