package dev.warren.operations;

import dev.warren.store.DatabaseException;
import dev.warren.store.DatabaseHealth;
import dev.warren.store.SubmissionTable;
import dev.warren.store.SubmissionTable.Redirect;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Lets one of several identical requests act, over all instances, and returns its result to the others. */
@Singleton
public class Submissions {
    private static final Logger LOG = Logger.getLogger(Submissions.class.getName());
    private static final Duration MAX_WAIT = Duration.ofSeconds(30);
    private static final Duration POLL = Duration.ofMillis(50);

    private final Transactions transactions;
    private final DatabaseHealth database;

    @Inject
    Submissions(Transactions transactions, DatabaseHealth database) {
        this.transactions = transactions;
        this.database = database;
    }

    /**
     * Waits for the result of an earlier request. If it is empty, the caller acts and then calls {@link #end}. Without
     * the database only a test message can be sent, which its id protects.
     */
    public Optional<Redirect> begin(UUID id) {
        Instant deadline = Instant.now().plus(MAX_WAIT);
        while (database.isUp() && !transactions.run(sql -> SubmissionTable.claim(sql, id))) {
            Optional<Redirect> earlier = transactions.run(sql -> SubmissionTable.result(sql, id));
            if (earlier.isPresent()) {
                return earlier;
            }
            if (Instant.now().isAfter(deadline) || Thread.currentThread().isInterrupted()) {
                throw new Problem(
                        504,
                        "unconfirmed",
                        "This form was sent before, and its result is not known. Load the page again.");
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
        return Optional.empty();
    }

    /** A null result means that the action was refused, and may be repeated. */
    public void end(UUID id, @Nullable Redirect result) {
        try {
            transactions.run(sql ->
                    result == null ? SubmissionTable.release(sql, id) : SubmissionTable.complete(sql, id, result));
        } catch (Problem | DatabaseException e) {
            LOG.log(Level.FINE, "A repeat of this form will be told that its result is not known", e);
        }
    }
}
