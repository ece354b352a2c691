package dev.warren.chaos;

import static dev.warren.chaos.MessageAudit.Breach.DOUBLED;
import static dev.warren.chaos.MessageAudit.Breach.LOST;
import static dev.warren.chaos.MessageAudit.Breach.NOT_ROLLED_BACK;
import static dev.warren.chaos.MessageAudit.Breach.OUT_OF_ORDER;
import static dev.warren.chaos.MessageAudit.Breach.UNINTENDED_DEAD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.chaos.Message.Fate;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Spoils the evidence of a faultless run in one way at a time. */
class MessageAuditTest {
    private static final List<Message> ACCEPTED = List.of(
            new Message(0, Message.SQL, null, Fate.SUCCEEDS),
            new Message(1, Message.OUTBOX, null, Fate.FAILS_ONCE),
            new Message(2, Message.OUTBOX, null, Fate.FAILS_ALWAYS),
            new Message(3, Message.ORDERED, "a", Fate.SUCCEEDS),
            new Message(4, Message.ORDERED, "a", Fate.HOPELESS),
            new Message(5, Message.ORDERED, "a", Fate.SUCCEEDS),
            new Message(6, Message.ORDERED, "b", Fate.SUCCEEDS));

    private final List<Long> applied = new ArrayList<>(List.of(0L, 1L, 3L, 5L, 6L));
    private final List<Long> dead = new ArrayList<>(List.of(2L, 4L));
    private final List<Long> appliedOnward = new ArrayList<>(List.of(1L));
    private final List<Long> deadOnward = new ArrayList<>();

    /** Another key may overtake, and a discard may be asked for twice. */
    private List<Long> order = List.of(6L, 3L, 4L, 5L, 4L);

    @Test
    void aFaultlessRunIsClean() {
        MessageAudit audit = audit();

        assertThat(audit.isClean()).isTrue();
        assertThat(List.of(audit.accepted, audit.applied, audit.dead, audit.sentOn))
                .containsExactly(7L, 5L, 2L, 1L);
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
        assertOnly(LOST, 1L);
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
        appliedOnward.clear();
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

    private void assertOnly(MessageAudit.Breach expected, Long... numbers) {
        MessageAudit audit = audit();
        assertThat(audit.isClean()).isFalse();
        for (MessageAudit.Breach breach : MessageAudit.Breach.values()) {
            assertThat(audit.of(breach)).as(breach.words).isEqualTo(breach == expected ? List.of(numbers) : List.of());
        }
    }

    private MessageAudit audit() {
        return new MessageAudit(ACCEPTED, new MessageAudit.Evidence(applied, dead, appliedOnward, deadOnward, order));
    }
}
