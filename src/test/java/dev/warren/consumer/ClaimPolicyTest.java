package dev.warren.consumer;

import static dev.warren.consumer.Samples.claim;
import static dev.warren.consumer.Samples.message;
import static dev.warren.consumer.Samples.queue;
import static dev.warren.consumer.Samples.row;
import static dev.warren.consumer.Samples.withId;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.config.QueueSettings;
import dev.warren.config.ValueSource;
import dev.warren.consumer.Claim.Action;
import dev.warren.handler.Outcome;
import dev.warren.message.Fingerprint;
import dev.warren.message.Ids;
import dev.warren.store.HeldRow;
import dev.warren.store.HeldState;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClaimPolicyTest {
    private final ClaimPolicy policy = new ClaimPolicy(queue());

    @ParameterizedTest
    @CsvSource({
        "placed, placed, SKIP",
        ", , SKIP",
        "placed, paid, RECORD_OUTCOME",
        ", paid, RECORD_OUTCOME",
        "placed, , RECORD_OUTCOME"
    })
    void aHandledIdWithAnotherTypeIsAConflict(String handledType, String type, Action expected) {
        long handled = Fingerprint.of(
                        message(withId("id").type(handledType), false).envelope(), ValueSource.TYPE)
                .hash();
        Claim claim = policy.decide(policy.identify(message(withId("id").type(type), false), null), handled, null);
        assertThat(claim.action()).isEqualTo(expected);
        assertThat(claim.inserted()).isFalse();
    }

    @Test
    void anIdStoredInFormatVersionOneIsARepeatWhateverTheType() {
        long firstEightBytesOfSha256 = 0x44136fa355b3678aL;
        Claim claim = policy.identify(message(withId("id").type("placed"), false), null);
        assertThat(policy.decide(claim, firstEightBytesOfSha256, null).action()).isEqualTo(Action.SKIP);
    }

    @ParameterizedTest
    @CsvSource({
        "SENT, 2, RUN",
        "RETRYING, 2, RUN",
        "SENT, 3, SKIP",
        "DEAD, 2, SKIP",
        "PARKED, 2, SKIP",
        "PROCESSED, 2, SKIP"
    })
    void onlyTheCurrentCopyOfARowRuns(HeldState state, int generation, Action expected) {
        HeldRow row = row(state, generation, 1);
        assertThat(policy.identify(copy(row, 2), row).action()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "RETRYING, 1, false, SKIP",
        "DEAD, 1, false, SKIP",
        "SENT, 0, false, RUN",
        "DISCARDED, 1, false, RUN",
        "DISCARDED, 1, true, RECORD_OUTCOME"
    })
    void aRepeatOfAHeldMessageRunsOnlyIfItWasRequeuedOrIsSentAgainAfterADiscard(
            HeldState state, int generation, boolean redelivered, Action expected) {
        ReceivedMessage repeat = message(withId("id").headers(Map.of("x-delivery-count", 1L)), redelivered);
        assertThat(claim(queue(), repeat, row(state, generation, 1)).action()).isEqualTo(expected);
    }

    @Test
    void aFailureIsNotRecordedTwiceWhenTheReplyToItsCommitWasLost() {
        ReceivedMessage failed =
                message("id").withOutcome(new KnownOutcome(Outcome.retry("no"), null, Duration.ZERO, 1, true));
        assertThat(claim(queue(), failed, null).action()).isEqualTo(Action.RECORD_OUTCOME);
        assertThat(claim(queue(), failed, row(HeldState.RETRYING, 1, 1)).action())
                .isEqualTo(Action.SKIP);
        assertThat(claim(queue(), failed, row(HeldState.SENT, 0, 1)).action()).isEqualTo(Action.RUN);
    }

    @Test
    void aMailThatWasSentIsRecordedThoughItsRowHasMovedOn() {
        ReceivedMessage sent =
                message("id").withOutcome(new KnownOutcome(Outcome.HANDLED, null, Duration.ZERO, 1, false));
        assertThat(claim(queue(), sent, row(HeldState.DEAD, 1, 1)).isHandled()).isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "true, x-delivery-count, 4, RUN",
        "true, x-delivery-count, 5, STORE_AS_SUSPECT",
        "true, x-acquired-count, 1, RUN",
        "true, x-acquired-count, 5, STORE_AS_SUSPECT",
        "true, no-count, 0, STORE_AS_SUSPECT",
        "false, x-delivery-count, 9, RUN"
    })
    void aMessageThatKeepsComingBackIsStoredAsASuspect(
            boolean redelivered, String header, long count, Action expected) {
        ReceivedMessage message = message(withId("id").headers(Map.of(header, count)), redelivered);
        assertThat(claim(queue(), message, null).action()).isEqualTo(expected);
    }

    @Test
    void aSuspectRunsAloneAndIsChargedIfAnotherInstanceBeganThatRun() {
        HeldRow suspect = row(HeldState.SENT, 1, 0, true, null);
        Claim first = policy.decide(policy.identify(copy(suspect, 1), suspect), null, null);
        assertThat(first.action()).isEqualTo(Action.DEFER);
        assertThat(first.message().maxBatch()).isOne();
        assertThat(policy.decide(policy.identify(first.message(), suspect), null, null)
                        .action())
                .isEqualTo(Action.RUN);

        HeldRow crashed = row(HeldState.SENT, 1, 0, true, UUID.randomUUID());
        assertThat(policy.decide(policy.identify(copy(crashed, 1), crashed), null, null)
                        .failure())
                .isEqualTo(CrashSuspects.CRASHED);
    }

    @Property(seed = "4")
    void whateverOrderCopiesComeInOnlyTheNextOfTheirKeyRun(
            @ForAll @IntRange(max = 6) int open, @ForAll @IntRange(max = 3) int fresh, @ForAll Random random) {
        QueueSettings queue = queue("ordered", "true");
        Function<HeldRow, Claim> keyed = row -> claim(
                queue, message(withId(UUID.randomUUID().toString()).headers(Map.of("warren-key", "k")), false), row);
        List<Claim> copies = Stream.generate(() -> keyed.apply(row(HeldState.SENT, 0, 0)))
                .limit(open)
                .toList();
        List<Claim> newcomers =
                Stream.generate(() -> keyed.apply(null)).limit(fresh).toList();
        List<Claim> arrived = new ArrayList<>(
                copies.stream().filter(any -> random.nextInt(5) > 0).toList());
        if (random.nextBoolean()) {
            Collections.shuffle(arrived, random);
        }
        int at = 0;
        for (Claim newcomer : newcomers) {
            at += random.nextInt(arrived.size() - at + 1);
            arrived.add(at++, newcomer);
        }
        List<UUID> rows = copies.stream().map(copy -> copy.row().id()).toList();

        List<Claim> placed = KeyOrdering.parkBlocked(arrived, Map.of(ByteBuffer.wrap(Ids.indexKey("k")), rows));

        List<Claim> due = Stream.concat(copies.stream(), newcomers.stream()).toList();
        List<Claim> run =
                placed.stream().filter(claim -> claim.action() == Action.RUN).toList();
        assertThat(run).isEqualTo(due.subList(0, run.size()));
        assertThat(placed).allMatch(claim -> claim.action() == Action.RUN || claim.action() == Action.PARK);
        if (!due.isEmpty() && arrived.contains(due.get(0))) {
            assertThat(run).isNotEmpty();
        }
    }

    private static ReceivedMessage copy(HeldRow row, int generation) {
        return message(withId("id").headers(Map.of("warren-copy", row.id() + ":" + generation)), false);
    }
}
