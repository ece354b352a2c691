package dev.warren.consumer;

import static java.util.Objects.requireNonNull;

import dev.warren.consumer.RollbackPolicy.Cause;
import dev.warren.handler.Outcome;
import dev.warren.message.Texts;
import dev.warren.store.DatabaseException;
import dev.warren.store.TransactionResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds out why a transaction did not commit, and returns its batch as {@link RollbackPolicy} wants it to go on. */
final class RollbackRecovery {
    private final BooleanSupplier checkDatabase;

    RollbackRecovery(BooleanSupplier checkDatabase) {
        this.checkDatabase = checkDatabase;
    }

    /** The transaction has rolled back, or the reply to its commit was lost. */
    BatchResult afterNoCommit(List<ReceivedMessage> batch, BatchRun run, TransactionResult<?> transaction) {
        Throwable thrown = transaction.cause();
        if (thrown instanceof HandlerFailure failure) {
            return apply(failure.rollbackCause(), failure.outcome(), batch, run);
        }
        boolean ranInThisTransaction = !run.started().isEmpty();
        if (ranInThisTransaction && thrown == null) {
            return apply(Cause.HANDLER_FAILED, HandlerRunner.MARKED_FOR_ROLLBACK, batch, run);
        }
        if (ranInThisTransaction && thrown != null && transaction.failedAtCommit()) {
            // The container does not say why. Constraints were checked before the commit, so it is likely the network.
            return apply(Cause.CONNECTION_LOST, Outcome.thrown(thrown), batch, run);
        }
        // Also if this transaction stored a failure and lost its commit's reply. See ClaimPolicy.isStoredAlready.
        return afterOwnFailure(batch, run, thrown);
    }

    /** For a failure of Warren's own statements or their commit, which says nothing about any message. */
    BatchResult afterOwnFailure(List<ReceivedMessage> batch, BatchRun run, @Nullable Throwable thrown) {
        boolean lockConflict = thrown != null && DatabaseException.isLockConflict(thrown);
        String reason = thrown == null ? "the transaction rolled back" : Texts.reason(thrown);
        return apply(
                lockConflict ? Cause.LOCK_CONFLICT : Cause.OWN_STATEMENT_FAILED,
                Outcome.retry("Warren cannot record its work: " + reason),
                batch,
                run);
    }

    /** For a handler that has ignored its interrupt, and whose thread may never return. */
    BatchResult afterAbandoning(BatchRun run) {
        if (run.blamed() == null) {
            // One by one, since each round of halving would lose another thread.
            return BatchResult.again(
                    run.batch().stream().map(message -> message.withMaxBatch(1)).toList());
        }
        return apply(Cause.HANDLER_FAILED, run.timedOut(null), run.batch(), run);
    }

    private BatchResult apply(Cause cause, Outcome outcome, List<ReceivedMessage> batch, BatchRun run) {
        Claim failedAt = run.blamed();
        Claim first = run.started().isEmpty() ? null : run.started().get(0);
        RollbackPolicy.Decision decision = RollbackPolicy.decide(
                cause,
                !cause.mayBeDatabaseOutage() || checkDatabase.getAsBoolean(),
                failedAt != null && failedAt.equals(first),
                first == null ? 0 : first.message().freeRetries());
        int blamed = failedAt == null ? -1 : indexOf(failedAt.message(), batch);
        return switch (decision) {
            case RUN_AGAIN -> BatchResult.again(batch);
            case USE_FREE_RETRY -> BatchResult.again(splitAndCharge(batch, blamed, ReceivedMessage::withFreeRetry));
            // A handler may have failed because of this very outage, and hidden that.
            case AWAIT_DATABASE ->
                BatchResult.again(batch.stream()
                        .map(ReceivedMessage::forgettingRolledBackOutcome)
                        .toList());
            case SPLIT -> BatchResult.again(RollbackPolicy.split(batch, blamed));
            case WAIT -> BatchResult.waiting(RollbackPolicy.split(batch, -1), ((Outcome.Failed) outcome).error());
            case RECORD_FAILURE -> {
                KnownOutcome failure = requireNonNull(failedAt).attempted(outcome, run.took());
                // Any answer but an outage shows that the destination is up, and so ends the queue's back-off.
                int answeredCalls = outcome instanceof Outcome.Outage ? 0 : 1;
                List<ReceivedMessage> next = splitAndCharge(batch, blamed, message -> message.withOutcome(failure));
                yield new BatchResult(next, answeredCalls, null, Duration.ZERO);
            }
        };
    }

    private static List<ReceivedMessage> splitAndCharge(
            List<ReceivedMessage> batch, int blamed, UnaryOperator<ReceivedMessage> charge) {
        List<ReceivedMessage> next = new ArrayList<>(RollbackPolicy.split(batch, blamed));
        next.set(blamed, charge.apply(next.get(blamed)));
        return next;
    }

    private static int indexOf(ReceivedMessage message, List<ReceivedMessage> batch) {
        return IntStream.range(0, batch.size())
                .filter(i -> batch.get(i).delivery() == message.delivery()
                        && batch.get(i).member() == message.member())
                .findFirst()
                .orElseThrow();
    }
}
