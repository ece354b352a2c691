package dev.warren.consumer;

import dev.warren.config.Durations;
import dev.warren.handler.Outcome;
import dev.warren.store.Database;
import dev.warren.store.DatabaseException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Says why a transaction in which a handler ran did not commit. */
final class Rollbacks {
    private Rollbacks() {}

    static Outcome.Failed explain(Round round, Database.Ending ending, Duration timeout) {
        Deadline.State timing = round.deadline.state();
        if (timing == Deadline.State.ABANDONED) {
            return timedOut(timeout, null);
        }
        Outcome.Failed said = round.failure();
        Throwable cause = said != null ? said.cause() : ending.cause();
        if (timing == Deadline.State.TIMED_OUT) {
            return timedOut(timeout, cause);
        }
        if (said != null) {
            return said;
        }
        if (cause == null) {
            return Outcome.retry(
                    "The handler returned, but its transaction was marked for rollback: by setRollbackOnly,"
                            + " or by an exception from JPA or a @Transactional method that it caught.");
        }
        if (DatabaseException.followsSwallowedError(cause)) {
            return Outcome.retry(
                    "The handler returned, but it caught an SQLException, after which PostgreSQL commits nothing.");
        }
        return Outcome.thrown(cause);
    }

    /** The container gives no cause for a failed commit. Constraints were checked before it, so it is likely the network. */
    static boolean mayBeOutage(Round round, Database.Ending ending, Outcome.Failed failure) {
        Throwable cause = failure.cause();
        return ending.failedAtCommit()
                || round.connectionWasAborted()
                || (cause != null && DatabaseException.looksLikeOutage(cause));
    }

    private static Outcome.Failed timedOut(Duration timeout, @Nullable Throwable cause) {
        return new Outcome.Failed(
                false,
                "The handler did not finish within its timeout of " + Durations.format(timeout) + ".",
                cause,
                Duration.ZERO,
                null);
    }
}
