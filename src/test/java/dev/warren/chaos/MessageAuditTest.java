package dev.warren.chaos;

import static dev.warren.chaos.MessageAudit.Breach.DOUBLED;
import static dev.warren.chaos.MessageAudit.Breach.LOST;
import static dev.warren.chaos.MessageAudit.Breach.NOT_ROLLED_BACK;
import static dev.warren.chaos.MessageAudit.Breach.OUT_OF_ORDER;
import static dev.warren.chaos.MessageAudit.Breach.UNINTENDED_DEAD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.chaos.FaultInjector.Injected;
import dev.warren.chaos.Message.Fate;
import dev.warren.chaos.MessageAudit.Breach;
import dev.warren.chaos.MessageAudit.Reply;
import dev.warren.chaos.Receivers.Receipt;
import dev.warren.chaos.app.Handlers;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Spoils the evidence of a faultless run in one way at a time. */
class MessageAuditTest {
    private static final List<Message> ACCEPTED = List.of(
            new Message(0, ChaosQueue.SQL, null, Fate.SUCCEEDS),
            new Message(1, ChaosQueue.OUTBOX, null, Fate.FAILS_ONCE),
            new Message(2, ChaosQueue.OUTBOX, null, Fate.FAILS_ALWAYS),
            new Message(3, ChaosQueue.ORDERED, "a", Fate.SUCCEEDS),
            new Message(4, ChaosQueue.ORDERED, "a", Fate.HOPELESS),
            new Message(5, ChaosQueue.ORDERED, "a", Fate.SUCCEEDS),
            new Message(6, ChaosQueue.ORDERED, "b", Fate.SUCCEEDS),
            new Message(7, ChaosQueue.TIMER, null, Fate.SUCCEEDS),
            new Message(8, ChaosQueue.TIMER, null, Fate.SUCCEEDS),
            new Message(9, ChaosQueue.CHANNEL, null, Fate.NEEDS_REPLAY),
            new Message(10, ChaosQueue.QUOTE, null, Fate.SUCCEEDS),
            new Message(11, ChaosQueue.QUOTE, null, Fate.HOPELESS),
            new Message(12, ChaosQueue.MAIL, null, Fate.SUCCEEDS),
            new Message(13, ChaosQueue.WEBHOOK, null, Fate.SUCCEEDS));

    private final List<Long> applied = new ArrayList<>(List.of(0L, 1L, 3L, 5L, 6L, 7L, 8L, 9L, 10L));
    private final List<Long> dead = new ArrayList<>(List.of(2L, 4L, 11L));
    private final List<Long> appliedOnward = new ArrayList<>(List.of(1L, 7L, 8L, 9L));
    private final List<Long> deadOnward = new ArrayList<>();
    private final Map<Long, Duration> timers = new HashMap<>(Map.of(7L, Handlers.delayOf(7)));
    private final List<Reply> replies =
            new ArrayList<>(List.of(new Reply(10, "right"), new Reply(10, "right"), new Reply(11, Reply.FAILED)));
    private final List<Receipt> receipts = new ArrayList<>(
            List.of(new Receipt(12, "m", at(1)), new Receipt(13, "w", at(19)), new Receipt(13, "w", at(40))));
    private Fault.Kind fault = Fault.Kind.KILL_INSTANCE;

    /** Another key may overtake, and a discard may be asked for twice. */
    private List<Long> order = List.of(6L, 3L, 4L, 5L, 4L);

    @Test
    void aFaultlessRunIsClean() {
        MessageAudit audit = audit();

        assertThat(audit.isClean()).isTrue();
        assertThat(List.of(audit.accepted, audit.applied, audit.dead, audit.sentOn))
                .containsExactly(14L, 11L, 3L, 2L);
        assertThat(List.of(audit.timersRun, audit.timersCancelled, audit.answered, audit.replayed))
                .containsExactly(1L, 1L, 2L, 1L);
        assertThat(List.of(audit.received, audit.repeated)).containsExactly(2L, 1L);
    }

    @Test
    void aMissingEffectOrDeadLetterIsALoss() {
        applied.remove(Long.valueOf(0));
        dead.remove(Long.valueOf(2));
        assertOnly(LOST, 0L, 2L);
    }

    @Test
    void aMessageThatWasNotSentOnIsALoss() {
        appliedOnward.clear();
        assertOnly(LOST, 1L, 7L, 8L, 9L);
    }

    @Test
    void aSecondEffectSendOrDeadLetterIsADouble() {
        applied.add(0L);
        appliedOnward.add(1L);
        dead.add(2L);
        assertOnly(DOUBLED, 0L, 1L, 2L);
    }

    @Test
    void aDoubleDoesNotMakeUpForALoss() {
        applied.set(0, 6L);

        assertThat(audit().of(LOST)).containsExactly(0L);
        assertThat(audit().of(DOUBLED)).containsExactly(6L);
    }

    @Test
    void anEffectAfterALaterOneIsOutOfOrder() {
        order = List.of(4L, 5L, 3L, 6L);
        assertOnly(OUT_OF_ORDER, 3L);
    }

    @Test
    void overtakingAnOpenDeadLetterIsOutOfOrder() {
        order = List.of(3L, 5L, 4L, 6L);
        assertOnly(OUT_OF_ORDER, 4L);
    }

    @Test
    void aDeadLetterThatNoHandlerAskedForIsUnintended() {
        applied.remove(Long.valueOf(0));
        dead.addAll(List.of(0L, -1L));
        appliedOnward.remove(Long.valueOf(1));
        deadOnward.add(1L);
        assertOnly(UNINTENDED_DEAD, 0L, -1L, 1L);
    }

    @Test
    void workOfAFailedHandlerMustBeGone() {
        appliedOnward.add(2L);
        dead.remove(Long.valueOf(4));
        applied.add(4L);
        assertOnly(NOT_ROLLED_BACK, 2L, 4L);
    }

    @Test
    void aTimerThatRanThoughItWasCancelledIsADouble() {
        appliedOnward.add(8L);
        assertOnly(DOUBLED, 8L);
    }

    @Test
    void aTimerMustWaitOutItsDelay() {
        timers.put(7L, Handlers.delayOf(7).minusMillis(1));
        assertOnly(Breach.EARLY, 7L);
    }

    @Test
    void aDeadLetterThatItsReplayLeftDeadIsUnintended() {
        applied.remove(Long.valueOf(9));
        appliedOnward.remove(Long.valueOf(9));
        dead.add(9L);
        assertOnly(UNINTENDED_DEAD, 9L);
    }

    @Test
    void everyRequestNeedsAReply() {
        replies.clear();
        assertOnly(Breach.UNANSWERED, 10L, 11L);
    }

    @Test
    void aReplyFromARunThatDidNotCommitIsWrong() {
        replies.addAll(List.of(new Reply(10, "rolled back"), new Reply(11, "rolled back")));
        assertOnly(Breach.WRONG_REPLY, 10L, 11L);
    }

    @Test
    void aMailOrCallThatNeverArrivedIsALoss() {
        receipts.clear();
        assertOnly(LOST, 12L, 13L);
    }

    @Test
    void aRepeatNeedsTheSameId() {
        receipts.set(0, new Receipt(12, null, at(1)));
        receipts.set(2, new Receipt(13, "other", at(40)));
        assertOnly(Breach.CHANGED_ID, 12L, 13L);
    }

    @Test
    void aRepeatNeedsAFaultAtTheTimeOfTheCopyBeforeIt() {
        receipts.addAll(List.of(new Receipt(12, "m", at(25)), new Receipt(13, "w", at(41))));
        assertOnly(Breach.UNEXPLAINED_REPEAT, 12L, 13L);
    }

    @Test
    void aFaultOfTheBrokerExplainsNoRepeat() {
        fault = Fault.Kind.KILL_CLUSTER;
        assertOnly(Breach.UNEXPLAINED_REPEAT, 13L);
    }

    @Test
    void aSlowRecoveryFailsTheRun() {
        assertThat(report(Duration.ofSeconds(15)).passed()).isTrue();
        assertThat(report(Duration.ofMillis(15_100)).passed()).isFalse();
    }

    private Report report(Duration recovery) {
        return new Report(
                1,
                audit(),
                List.of(new Report.Round(List.of(), recovery)),
                List.of(),
                Map.of(),
                List.of(),
                recovery,
                null);
    }

    private static Instant at(int second) {
        return Instant.ofEpochSecond(second);
    }

    private void assertOnly(Breach expected, Long... numbers) {
        MessageAudit audit = audit();
        assertThat(audit.isClean()).isFalse();
        for (Breach breach : Breach.values()) {
            assertThat(audit.of(breach)).as(breach.words).isEqualTo(breach == expected ? List.of(numbers) : List.of());
        }
    }

    private MessageAudit audit() {
        return new MessageAudit(
                ACCEPTED,
                new MessageAudit.Stored(applied, dead, appliedOnward, deadOnward, order, Map.of(10L, "right"), timers),
                new MessageAudit.Observed(replies, receipts, List.of(new Injected(fault, "A", at(20), at(30)))));
    }
}
