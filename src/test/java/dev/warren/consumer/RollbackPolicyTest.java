package dev.warren.consumer;

import static dev.warren.consumer.Samples.batchRun;
import static dev.warren.consumer.Samples.claim;
import static dev.warren.consumer.Samples.message;
import static dev.warren.consumer.Samples.messages;
import static dev.warren.consumer.Samples.queue;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.consumer.Claim.Action;
import dev.warren.consumer.RollbackPolicy.Cause;
import dev.warren.consumer.RollbackPolicy.Decision;
import dev.warren.handler.Outcome;
import dev.warren.store.TransactionResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RollbackPolicyTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            # cause, database up, first message failed, free retries used, decision
            HANDLER_FAILED,        true,  true,  0, RECORD_FAILURE
            HANDLER_FAILED,        true,  false, 0, SPLIT
            OTHER_CONNECTION_LOST, true,  true,  0, RECORD_FAILURE
            OTHER_CONNECTION_LOST, false, true,  0, AWAIT_DATABASE
            CONNECTION_LOST,       true,  true,  4, USE_FREE_RETRY
            CONNECTION_LOST,       true,  true,  5, RECORD_FAILURE
            CONNECTION_LOST,       true,  false, 0, SPLIT
            CONNECTION_LOST,       true,  false, 5, SPLIT
            CONNECTION_LOST,       false, true,  5, AWAIT_DATABASE
            LOCK_CONFLICT,         true,  false, 9, RUN_AGAIN
            OWN_STATEMENT_FAILED,  true,  true,  9, WAIT
            OWN_STATEMENT_FAILED,  false, true,  0, AWAIT_DATABASE
            STOPPING,              true,  true,  0, RUN_AGAIN
            """)
    void decides(Cause cause, boolean databaseUp, boolean firstFailed, int freeRetries, Decision expected) {
        assertThat(RollbackPolicy.decide(cause, databaseUp, firstFailed, freeRetries))
                .isEqualTo(expected);
    }

    @Property(seed = "3", tries = 100)
    void onlyTheBadMessagesOfAGroupGetAFailureAndAllAreSettledInOrder(
            @ForAll @Size(min = 1, max = 200) List<Boolean> bad, @ForAll Random random) {
        PendingMessages pending = new PendingMessages(500, 500, any -> null);
        pending.add(messages(bad.size()));
        List<Boolean> failed = new ArrayList<>();
        int claimed = 0;
        while (!pending.isEmpty()) {
            pending.handled(1, Duration.ZERO);
            List<ReceivedMessage> batch = pending.take(500);
            claimed += batch.size();
            List<Claim> running = batch.stream()
                    .map(message -> claim(queue(), message, null))
                    .filter(claim -> claim.action() == Action.RUN)
                    .toList();
            Optional<Claim> failing = running.stream()
                    .filter(claim -> bad.get(index(claim.message())))
                    .findFirst();
            if (failing.isEmpty()) {
                for (ReceivedMessage message : batch) {
                    assertThat(index(message)).isEqualTo(failed.size());
                    failed.add(message.outcome() != null);
                }
            } else {
                BatchRun run = started(batch, running);
                run.setCurrent(random.nextBoolean() ? failing.get() : null);
                pending.putBack(
                        afterNoCommit(run, new HandlerFailure(Outcome.retry("no"), Cause.HANDLER_FAILED), false)
                                .unsettled(),
                        true);
            }
        }
        assertThat(failed).isEqualTo(bad);
        assertThat(claimed).isLessThanOrEqualTo(12 * bad.size());
    }

    @Test
    void aCommitWithNoReplyRunsAgainAtNoCost() {
        List<ReceivedMessage> batch = messages(1);
        BatchResult result =
                afterNoCommit(started(batch, List.of(claim(queue(), batch.get(0), null))), new Exception(), true);
        assertThat(result.unsettled())
                .singleElement()
                .matches(message -> message.outcome() == null && message.freeRetries() == 1);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aMessageThatBreaksItsConnectionUsesNoFreeRetryOfTheOthers(int breaking) {
        List<ReceivedMessage> batch = messages(3);
        List<Claim> claims =
                batch.stream().map(message -> claim(queue(), message, null)).toList();
        BatchRun run = started(batch, claims);
        run.setCurrent(claims.get(breaking));
        assertThat(afterNoCommit(run, new HandlerFailure(Outcome.retry("no"), Cause.CONNECTION_LOST), false)
                        .unsettled())
                .filteredOn(message -> index(message) != breaking)
                .extracting(ReceivedMessage::freeRetries)
                .containsExactly(0, 0);
    }

    @Test
    void anOutageOfTheDatabaseForgetsAFailureThatItMayHaveCausedButNoMailThatWasSent() {
        KnownOutcome failure = new KnownOutcome(Outcome.retry("no"), null, Duration.ZERO, 1, true);
        List<ReceivedMessage> batch =
                List.of(message("a").withOutcome(failure), message("b").withOutcome(failure.asUnrepeatable()));
        assertThat(new RollbackRecovery(() -> false)
                        .afterOwnFailure(batch, batchRun(batch), new Exception())
                        .unsettled())
                .extracting(ReceivedMessage::hasUnrecordedAttempt)
                .containsExactly(false, true);
    }

    @Test
    void aListThatHangsIsTriedOneByOneAtNoCost() {
        List<ReceivedMessage> batch = messages(500);
        BatchRun run = started(
                batch,
                batch.stream().map(message -> claim(queue(), message, null)).toList());
        assertThat(new RollbackRecovery(() -> true).afterAbandoning(run).unsettled())
                .hasSize(500)
                .allMatch(message -> message.maxBatch() == 1 && message.outcome() == null);
    }

    private static BatchRun started(List<ReceivedMessage> batch, List<Claim> claims) {
        BatchRun run = batchRun(batch);
        run.startHandler(claims, () -> {});
        return run;
    }

    private static BatchResult afterNoCommit(BatchRun run, Throwable cause, boolean atCommit) {
        return new RollbackRecovery(() -> true)
                .afterNoCommit(run.batch(), run, new TransactionResult<>(false, null, cause, atCommit));
    }

    private static int index(ReceivedMessage message) {
        return Integer.parseInt(message.envelope().properties().getMessageId().substring(1));
    }
}
