package dev.warren.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import dev.warren.PermanentFailure;
import dev.warren.broker.Received;
import dev.warren.config.QueueSettings;
import dev.warren.consumer.Case.Fate;
import dev.warren.handler.Outcome;
import dev.warren.message.Envelope;
import dev.warren.store.HeldRow;
import dev.warren.store.HeldState;
import dev.warren.store.Hold;
import dev.warren.store.Reason;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

/** The decisions of a worker, apart from any broker or database. */
class SettlementTest {
    @Property(seed = "1")
    void aMessageThatAlwaysFailsIsStoredEachTimeAndDiesWhenItsScheduleEnds(
            @ForAll @Size(max = 8) List<@IntRange(max = 3) Integer> seconds,
            @ForAll @IntRange(max = 2) int notBefore,
            @ForAll boolean mayRequeue,
            @ForAll boolean mayReject,
            @ForAll Random random) {
        List<Duration> schedule = seconds.stream().map(Duration::ofSeconds).toList();
        Outcome.Failed failure =
                Outcome.retry("no").withNotBefore(Duration.ofSeconds(notBefore)).withProgress("so far");

        for (int failures = 0; failures <= schedule.size(); failures++) {
            Settlement settlement =
                    settle(failure, new Settlement.Standing(failures, mayRequeue, mayReject), schedule, random);

            Hold hold = settlement.hold();
            assertThat(hold.attempt().error()).isEqualTo("no");
            assertThat(hold.progress()).isEqualTo("so far");
            if (failures == schedule.size()) {
                assertThat(hold.reason()).isEqualTo(Reason.EXHAUSTED);
                assertThat(settlement.reply()).isEqualTo(mayReject ? Reply.REJECT : Reply.ACK);
            } else if (failures == 0 && mayRequeue && seconds.get(0) == 0 && notBefore == 0) {
                assertThat(List.of(settlement.reply(), hold.state())).isEqualTo(List.of(Reply.REQUEUE, HeldState.SENT));
            } else {
                assertThat(List.of(settlement.reply(), hold.state())).isEqualTo(List.of(Reply.ACK, HeldState.RETRYING));
                long planned = 1000L * seconds.get(failures);
                assertThat(hold.delay().toMillis())
                        .isBetween(
                                Math.max(planned, 1000L * notBefore), Math.max(planned * 12 / 10, 1000L * notBefore));
            }
        }
    }

    @Property(seed = "2")
    void aPermanentFailureIsStorableWhateverItSays(
            @ForAll String error, @ForAll @IntRange(min = 1, max = 200) int times, @ForAll Random random) {
        Outcome.Failed failure = Outcome.thrown(new RuntimeException(new PermanentFailure(error.repeat(times))));

        Hold hold = settle(failure, new Settlement.Standing(0, true, true), List.of(Duration.ZERO), random)
                .hold();

        assertThat(hold.reason()).isEqualTo(Reason.PERMANENT);
        assertThat(hold.attempt().error() + hold.attempt().stackTrace())
                .doesNotContain("\0")
                .hasSizeLessThan(40_000);
    }

    @Property(seed = "3")
    void splittingKeepsOrderAndLeavesEachGuiltyMessageAlone(
            @ForAll @Size(min = 1, max = 200) List<Boolean> guilt, @ForAll Random random) {
        List<Item> items = guilt.stream().map(any -> item()).toList();
        Predicate<Item> guilty = item -> guilt.get(items.indexOf(item));
        Groups groups = new Groups();
        groups.add(items);
        List<Item> settled = new ArrayList<>();
        int claims = 0;

        while (!groups.isEmpty()) {
            List<Item> group = groups.take(500);
            claims += group.size();
            Optional<Item> first = group.stream().filter(guilty).findFirst();
            if (first.isEmpty() || group.size() == 1) {
                settled.addAll(group);
            } else {
                groups.split(group, random.nextBoolean() ? first.get() : null);
            }
        }

        assertThat(settled).isEqualTo(items);
        assertThat(claims).isLessThanOrEqualTo(10 * items.size());
    }

    @Property(seed = "4")
    void whateverOrderCopiesComeInOnlyTheFrontOfTheLineRuns(
            @ForAll @IntRange(max = 6) int open, @ForAll @IntRange(max = 3) int fresh, @ForAll Random random) {
        byte[] key = {1};
        List<UUID> line = Stream.generate(UUID::randomUUID).limit(open).toList();
        List<Case> copies = line.stream().map(row -> newCase(key, row)).toList();
        List<Case> newcomers =
                Stream.generate(() -> newCase(key, null)).limit(fresh).toList();
        List<Case> arrived = new ArrayList<>(
                copies.stream().filter(any -> random.nextInt(5) > 0).toList());
        if (random.nextBoolean()) {
            Collections.shuffle(arrived, random);
        }
        int at = 0;
        for (Case newcomer : newcomers) {
            at += random.nextInt(arrived.size() - at + 1);
            arrived.add(at++, newcomer);
        }

        Lines.keep(arrived, Map.of(ByteBuffer.wrap(key), line));

        List<Case> due = Stream.concat(copies.stream(), newcomers.stream()).toList();
        List<Case> run = arrived.stream().filter(one -> one.fate == Fate.RUN).toList();
        assertThat(run).isEqualTo(due.subList(0, run.size()));
        assertThat(arrived).allMatch(one -> one.fate == Fate.RUN || one.fate == Fate.PARK);
        if (!due.isEmpty() && arrived.contains(due.get(0))) {
            assertThat(run).isNotEmpty();
        }
    }

    private static Settlement settle(
            Outcome.Failed failure, Settlement.Standing standing, List<Duration> schedule, Random random) {
        return Settlement.failed(failure, new Finding(failure, null, Duration.ZERO, 0), standing, schedule, random);
    }

    private static Item item() {
        Envelope envelope = new Envelope("", "q", new AMQP.BasicProperties(), new byte[0]);
        return Item.of(new InHand(new Received(1, false, envelope, 0)), envelope, QueueSettings.ofStranger("q"))
                .get(0);
    }

    private static Case newCase(byte[] key, UUID row) {
        Case one = new Case(item());
        one.orderKey = key;
        if (row != null) {
            one.adopt(new HeldRow(row, "q", "id", null, HeldState.SENT, 1, 0, 0, key, false, null, null, one.envelope));
        }
        return one;
    }
}
