package dev.warren.consumer;

import java.util.List;
import java.util.stream.IntStream;

/** Decides what follows a transaction that is not known to have committed. The broker is told nothing in any case. */
final class RollbackPolicy {
    /** A message that breaks its connection every time, while the database is up, has to spend attempts in the end. */
    static final int MAX_FREE_RETRIES = 5;

    enum Cause {
        /** The handler threw, timed out, or left a transaction that could not commit. */
        HANDLER_FAILED,
        /** The handler lost a database connection, but the transaction's own still works. */
        OTHER_CONNECTION_LOST,
        /** The transaction's connection broke, or its commit failed with no cause given. It may have committed. */
        CONNECTION_LOST,
        /** A statement of Warren's own lost to a concurrent transaction. */
        LOCK_CONFLICT,
        /** A statement of Warren's own failed for another reason. */
        OWN_STATEMENT_FAILED,
        /** The handler was cancelled, as Warren is stopping. */
        STOPPING;

        boolean mayBeDatabaseOutage() {
            return this == OTHER_CONNECTION_LOST || this == CONNECTION_LOST || this == OWN_STATEMENT_FAILED;
        }
    }

    enum Decision {
        /** Process the batch again, at no cost to any message. */
        RUN_AGAIN,
        /** The same, and count it against the failing message's {@link #MAX_FREE_RETRIES}. */
        USE_FREE_RETRY,
        /** Process it again once the database is back, at no cost. */
        AWAIT_DATABASE,
        /** Process it again in smaller batches, until the failing message is the first to run. Nobody spends an attempt. */
        SPLIT,
        /** The failure is one message's: store it, which spends that message's attempt. */
        RECORD_FAILURE,
        /** Show the cause in the queue's status, and try smaller batches later. */
        WAIT
    }

    private RollbackPolicy() {}

    /**
     * Decides.
     *
     * @param databaseUp whether a check that began after the rollback succeeded
     * @param firstFailed whether the handler failed at its first message, so that no other can have caused that
     * @param freeRetries how many that first message has used
     */
    static Decision decide(Cause cause, boolean databaseUp, boolean firstFailed, int freeRetries) {
        if (cause.mayBeDatabaseOutage() && !databaseUp) {
            return Decision.AWAIT_DATABASE;
        }
        return switch (cause) {
            case STOPPING, LOCK_CONFLICT -> Decision.RUN_AGAIN;
            case OWN_STATEMENT_FAILED -> Decision.WAIT;
            case CONNECTION_LOST, HANDLER_FAILED, OTHER_CONNECTION_LOST -> {
                if (!firstFailed) {
                    yield Decision.SPLIT;
                }
                boolean free = cause == Cause.CONNECTION_LOST && freeRetries < MAX_FREE_RETRIES;
                yield free ? Decision.USE_FREE_RETRY : Decision.RECORD_FAILURE;
            }
        };
    }

    /**
     * Lowers the batch limits so that the failing message ends up alone, in the same order. What follows a blamed message
     * is halved too, or a run of bad messages would be claimed once for each of them.
     *
     * @param blamed the index of the message that the handler failed at; -1 if that is not known
     */
    static List<ReceivedMessage> split(List<ReceivedMessage> batch, int blamed) {
        int following = batch.size() - blamed - 1;
        int half = Math.max(1, (following + 1) / 2);
        return IntStream.range(0, batch.size())
                .mapToObj(i -> i < blamed ? batch.get(i) : batch.get(i).withMaxBatch(i == blamed ? 1 : half))
                .toList();
    }
}
