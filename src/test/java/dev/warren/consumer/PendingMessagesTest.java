package dev.warren.consumer;

import static dev.warren.consumer.Samples.message;
import static dev.warren.consumer.Samples.messages;
import static dev.warren.consumer.Samples.withId;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.broker.RecordingChannel;
import dev.warren.handler.Outcome;
import dev.warren.message.Envelope;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PendingMessagesTest {
    private final PendingMessages pending = new PendingMessages(500, 500);

    @BeforeEach
    void growBatchesToTheirLimit() {
        IntStream.range(0, 5).forEach(i -> pending.handled(1, Duration.ZERO));
    }

    @Test
    void aWorkerWaitsForAFullerGroupOnlyAfterALargeOne() {
        pending.add(messages(49));
        assertThat(pending.isWorthGathering()).isFalse();
        pending.take(500);
        assertThat(pending.isWorthGathering()).isFalse();

        pending.add(messages(50));
        pending.take(500);
        pending.add(messages(249));
        assertThat(pending.isWorthGathering()).isTrue();
        pending.add(messages(1));
        assertThat(pending.isWorthGathering()).isFalse();
    }

    @Test
    void aSlowBatchHalvesTheNext() {
        pending.add(messages(200));
        pending.handled(100, Duration.ofSeconds(2));
        assertThat(pending.take(500)).hasSize(50);
    }

    @Test
    void aBatchIsBoundedByTheHeapThatItsHeadersTake() {
        for (int i = 0; i < 100; i++) {
            pending.add(List.of(message(withId("m" + i).headers(Map.of("h", "x".repeat(100_000))), false)));
        }
        assertThat(pending.take(500)).hasSizeBetween(35, 42);
    }

    @Test
    void whatIsPutBackComesBeforeTheRestOfItsPack() {
        List<ReceivedMessage> pack = messages(10);
        pending.add(pack);
        pending.putBack(pending.take(4).subList(2, 4), true);
        assertThat(pending.take(500)).isEqualTo(pack.subList(2, 10));
    }

    @Test
    void anOutageForgetsAPendingFailureAndKeepsTheOrder() {
        KnownOutcome failure = new KnownOutcome(Outcome.retry("no"), null, Duration.ZERO, 1, true);
        List<ReceivedMessage> messages = messages(3);
        pending.add(messages.subList(1, 3));
        pending.putBack(List.of(messages.get(0).withOutcome(failure)), true);
        pending.forgetRolledBackOutcomes();
        assertThat(pending.take(500)).isEqualTo(messages);
    }

    @Test
    void onlyAnUnrecordedAttemptOutlivesItsSubscription() {
        RecordingChannel channel = new RecordingChannel();
        Envelope envelope = message("id").envelope();
        ReceivedMessage unstarted = ReceivedMessage.of(channel.deliver(envelope, false), 0, envelope, null, null);
        ReceivedMessage sent = unstarted.withOutcome(new KnownOutcome(Outcome.HANDLED, null, Duration.ZERO, 1, false));
        pending.putBack(List.of(unstarted, sent), true);
        channel.retire();
        pending.dropReturned();
        assertThat(pending.take(500)).containsExactly(sent);
    }
}
