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
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds out why a transaction did not commit, and returns its batch as {@link RollbackPolicy} wants it to go on. */
final class RollbackHandler {
    private final BooleanSupplier checkDatabase;

    RollbackHandler(BooleanSupplier checkDatabase) {
        this.checkDatabase = checkDatabase;
    }

    BatchResult afterRollback(List<ReceivedMessage> batch, BatchAttempt attempt, TransactionResult<?> transaction) {
        Throwable thrown = transaction.cause();
        if (thrown instanceof HandlerFailure failure) {
            return apply(failure.rollbackCause(), failure.outcome(), batch, attempt);
        }
        if (attempt.started().isEmpty() || (thrown != null && !transaction.failedAtCommit())) {
            return afterOwnFailure(batch, attempt, thrown);
        }
        // The container gives no cause for a failed commit. Constraints were checked before it, so it is likely the
        // network.
        return thrown == null
                ? apply(Cause.HANDLER_FAILED, HandlerRunner.MARKED_FOR_ROLLBACK, batch, attempt)
                : apply(Cause.CONNECTION_LOST, Outcome.thrown(thrown), batch, attempt);
    }

    /** For a failure of Warren's own statements, which says nothing about any message. */
    BatchResult afterOwnFailure(List<ReceivedMessage> batch, BatchAttempt attempt, @Nullable Throwable thrown) {
        boolean lockConflict = thrown != null && DatabaseException.isLockConflict(thrown);
        String reason = thrown == null ? "the transaction rolled back" : Texts.reason(thrown);
        return apply(
                lockConflict ? Cause.LOCK_CONFLICT : Cause.OWN_STATEMENT_FAILED,
                new Outcome.Outage("Warren cannot record its work: " + reason),
                batch,
                attempt);
    }

    /** For a handler that has ignored its interrupt, and whose thread may never return. */
    BatchResult afterAbandoning(BatchAttempt attempt) {
        return apply(Cause.HANDLER_FAILED, attempt.timedOut(null), attempt.batch(), attempt);
    }

    private BatchResult apply(Cause cause, Outcome outcome, List<ReceivedMessage> batch, BatchAttempt attempt) {
        Claim failedAt = attempt.current();
        Claim first = attempt.started().isEmpty() ? null : attempt.started().get(0);
        RollbackPolicy.Decision decision = RollbackPolicy.decide(
                cause,
                !cause.mayBeDatabaseOutage() || checkDatabase.getAsBoolean(),
                failedAt != null && failedAt.equals(first),
                first == null ? 0 : first.message().freeRetries());
        int blamed = failedAt == null ? -1 : indexOf(failedAt.message(), batch);
        return switch (decision) {
            case RUN_AGAIN -> BatchResult.again(batch);
            case USE_FREE_RETRY ->
                BatchResult.again(
                        batch.stream().map(ReceivedMessage::withFreeRetry).toList());
            // A handler may have failed because of this very outage, and hidden that.
            case AWAIT_DATABASE ->
                BatchResult.again(batch.stream()
                        .map(ReceivedMessage::withoutRepeatableAttempt)
                        .toList());
            case SPLIT -> BatchResult.again(RollbackPolicy.split(batch, blamed));
            case WAIT -> BatchResult.waiting(RollbackPolicy.split(batch, -1), ((Outcome.Outage) outcome).cause());
            case RECORD_FAILURE -> {
                List<ReceivedMessage> next = new ArrayList<>(RollbackPolicy.split(batch, blamed));
                KnownOutcome failure = requireNonNull(failedAt).attempted(outcome, attempt.took());
                next.set(blamed, next.get(blamed).withOutcome(failure));
                yield new BatchResult(next, outcome instanceof Outcome.Outage ? 0 : 1, null, Duration.ZERO);
            }
        };
    }

    private static int indexOf(ReceivedMessage message, List<ReceivedMessage> batch) {
        return IntStream.range(0, batch.size())
                .filter(i -> batch.get(i).delivery() == message.delivery()
                        && batch.get(i).member() == message.member())
                .findFirst()
                .orElseThrow();
    }
}
