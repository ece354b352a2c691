package dev.warren.consumer;

import static dev.warren.consumer.Samples.message;
import static dev.warren.consumer.Samples.messages;
import static dev.warren.consumer.Samples.withId;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.broker.RecordingChannel;
import dev.warren.handler.Outcome;
import dev.warren.message.CopyMark;
import dev.warren.message.Envelope;
import dev.warren.message.Headers;
import dev.warren.message.Pack;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PendingMessagesTest {
    private final PendingMessages pending = new PendingMessages(500, 500, any -> null);

    @BeforeEach
    void growBatchesToTheirLimit() {
        IntStream.range(0, 5).forEach(i -> pending.handled(1, Duration.ZERO));
    }

    @Test
    void aWorkerWaitsForAFullerGroupOnlyAfterALargeOne() {
        pending.add(messages(49));
        assertThat(pending.isWorthGathering(0, false)).isFalse();
        pending.take(500);
        assertThat(pending.isWorthGathering(0, false)).isFalse();

        pending.add(messages(50));
        pending.take(500);
        pending.add(messages(249));
        assertThat(pending.isWorthGathering(0, false)).isTrue();
        assertThat(pending.isWorthGathering(15_000_000, false)).isFalse();
        pending.add(messages(1));
        assertThat(pending.isWorthGathering(0, false)).isFalse();
    }

    @Test
    void aWorkerDoesNotWaitForMoreThanALoweredPrefetchLetsIn() {
        pending.add(messages(50));
        pending.take(500);
        pending.add(messages(50));
        assertThat(pending.isWorthGathering(0, false)).isTrue();

        pending.setPrefetch(100);

        assertThat(pending.isWorthGathering(0, false)).isFalse();
    }

    @Test
    void whileThePoolIsSaturatedAnyBusyQueueWaitsForALimitedTime() {
        pending.add(messages(1));
        pending.take(500);
        assertThat(pending.isWorthGathering(0, true)).as("after a lone message").isFalse();

        pending.add(messages(2));
        pending.take(500);
        pending.add(messages(249));
        assertThat(pending.isWorthGathering(99_000_000, true)).isTrue();
        assertThat(pending.isWorthGathering(100_000_000, true)).isFalse();
        pending.add(messages(1));
        assertThat(pending.isWorthGathering(0, true)).isFalse();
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
        assertThat(pending.take(500)).hasSizeBetween(9, 11);
    }

    @Test
    void aBatchHasFewCopiesSinceTheirRowsAreReadToo() {
        for (int i = 0; i < 100; i++) {
            String mark = new CopyMark(UUID.randomUUID(), 1).toString();
            pending.add(List.of(message(withId("m" + i).headers(Map.of(Headers.COPY, mark)), false)));
        }
        assertThat(pending.take(500)).hasSize(64);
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

    @Test
    void aStartedPackOutlivesItsSubscriptionAndWhatCameLaterDoesNot() {
        RecordingChannel channel = new RecordingChannel();
        Envelope single = message("id").envelope();
        Envelope pack = Pack.of(
                single,
                Stream.of("a", "b", "c")
                        .map(id -> new Pack.Member(id, "", new byte[0]))
                        .toList());
        Stream.of(pack, single)
                .forEach(one -> pending.add(Packs.open(channel.deliver(one, false), one, Samples.queue(), null)));
        assertThat(pending.startedPack()).isNull();
        pending.take(1);

        channel.retireAfter(pending.startedPack());
        pending.dropReturned();

        assertThat(pending.take(500)).extracting(ReceivedMessage::member).containsExactly(2, 3);
    }

    @Test
    void otherKeysPassOneThatIsRunning() {
        PendingMessages ordered = new PendingMessages(1, 20, PendingMessagesTest::key);
        Stream.of("a1", "a2", "b1", "b2").forEach(id -> ordered.add(List.of(message(id))));

        List<ReceivedMessage> first = ordered.take(1);
        assertThat(ordered.take(1)).extracting(PendingMessagesTest::id).containsExactly("b1");
        assertThat(ordered.take(1)).isEmpty();

        ordered.release(first);
        assertThat(ordered.take(1)).extracting(PendingMessagesTest::id).containsExactly("a2");
    }

    /** Batches end in any order, and settle only some of their messages. */
    @Property(seed = "7", tries = 300)
    void eachKeyIsInOneBatchAtATimeAndKeepsItsOrder(@ForAll Random random) {
        PendingMessages ordered = new PendingMessages(500, 500, PendingMessagesTest::key);
        List<ReceivedMessage> sent = IntStream.range(0, 60)
                .mapToObj(i -> message((char) ('a' + random.nextInt(5)) + "" + i))
                .toList();
        for (int i = 0; i < sent.size(); i += 3) {
            ordered.add(sent.subList(i, i + 3));
        }
        List<List<ReceivedMessage>> running = new ArrayList<>();
        List<ReceivedMessage> settled = new ArrayList<>();
        while (ordered.hasNext() || !running.isEmpty()) {
            List<ReceivedMessage> batch = random.nextBoolean() ? ordered.take(1 + random.nextInt(4)) : List.of();
            if (!batch.isEmpty()) {
                Set<String> keys = batch.stream().map(PendingMessagesTest::key).collect(Collectors.toSet());
                assertThat(running.stream().flatMap(List::stream)).noneMatch(other -> keys.contains(key(other)));
                running.add(batch);
            } else if (!running.isEmpty()) {
                List<ReceivedMessage> ended = running.remove(random.nextInt(running.size()));
                int done = random.nextInt(ended.size() + 1);
                settled.addAll(ended.subList(0, done));
                ordered.release(ended);
                ordered.putBack(ended.subList(done, ended.size()), true);
            }
        }
        assertThat(settled.stream().collect(Collectors.groupingBy(PendingMessagesTest::key)))
                .isEqualTo(sent.stream().collect(Collectors.groupingBy(PendingMessagesTest::key)));
    }

    private static String id(ReceivedMessage message) {
        return message.envelope().properties().getMessageId();
    }

    private static String key(ReceivedMessage message) {
        return id(message).substring(0, 1);
    }
}
