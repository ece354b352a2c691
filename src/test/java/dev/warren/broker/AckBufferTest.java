package dev.warren.broker;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import dev.warren.broker.RecordingChannel.Frame;
import dev.warren.broker.UnackedDelivery.AckAction;
import dev.warren.message.Envelope;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class AckBufferTest {
    private static final Envelope MESSAGE = new Envelope("", "q", new AMQP.BasicProperties(), new byte[0]);

    private final RecordingChannel channel = new RecordingChannel();

    @Test
    void quickTransactionsShareAnAckUntilTheyHaveWaitedLongEnough() {
        deliver(10).subList(0, 5).forEach(delivery -> settle(delivery, AckAction.ACK_SOON));
        assertThat(channel.frames).isEmpty();

        channel.now += Duration.ofMillis(25).toNanos();
        channel.acks.flush(false);
        assertThat(channel.frames).containsExactly(new Frame("basicAck", 5, true));
        assertThat(channel.acks.unacked()).isEqualTo(5);
    }

    @Test
    void noAckWaitsWhileTheWorkersHaveNothingToDo() {
        deliver(2).get(1).settleMessage(AckAction.ACK_SOON);
        channel.acks.flush(true);
        assertThat(channel.frames).containsExactly(new Frame("basicAck", 2, false));
    }

    @Test
    void aMessageThatWouldNotBeRecognisedIsAckedAtOnce() {
        settle(deliver(3).get(1), AckAction.ACK);
        assertThat(channel.frames).containsExactly(new Frame("basicAck", 2, false));
    }

    @Test
    void aLargeGroupWaitsForTheOneBeforeItUnlessThatIsSlow() {
        deliver(101).subList(1, 101).forEach(delivery -> delivery.settleMessage(AckAction.ACK_SOON));
        channel.acks.flush(true);
        assertThat(channel.frames).isEmpty();

        channel.now += Duration.ofMillis(100).toNanos();
        channel.acks.flush(false);
        assertThat(channel.frames).hasSize(100).noneMatch(frame -> frame.multiple() || frame.tag() == 1);
    }

    @Test
    void aPackIsAnsweredWhenItsLastMemberIsSettled() {
        UnackedDelivery pack = deliver(1).get(0);
        pack.expectMessages(2);
        settle(pack, AckAction.ACK);
        assertThat(channel.frames).isEmpty();
        settle(pack, AckAction.ACK_SOON);
        assertThat(channel.frames).containsExactly(new Frame("basicAck", 1, false));
    }

    /** Plays the frames as the broker would, which closes the channel over a tag that is not outstanding. */
    @Property(seed = "5")
    void inAnyOrderEachSettledDeliveryGetsItsOwnAckOrNackOnceAndNoOtherGetsAny(
            @ForAll @Size(max = 120) List<AckAction> actions, @ForAll Random random) {
        RecordingChannel own = new RecordingChannel();
        List<UnackedDelivery> deliveries = new ArrayList<>();
        actions.forEach(any -> deliveries.add(own.deliver(MESSAGE, false)));
        Collections.shuffle(deliveries, random);
        Map<Long, String> expected = new HashMap<>();
        for (UnackedDelivery delivery : deliveries.subList(0, random.nextInt(deliveries.size() + 1))) {
            AckAction action = actions.get((int) delivery.tag() - 1);
            expected.put(
                    delivery.tag(), action == AckAction.ACK || action == AckAction.ACK_SOON ? "basicAck" : "basicNack");
            delivery.settleMessage(action);
            own.now += Duration.ofMillis(random.nextInt(30)).toNanos();
            own.acks.flush(random.nextInt(10) == 0);
        }
        own.acks.flushAll();

        Map<Long, String> answered = new HashMap<>();
        for (Frame frame : own.frames) {
            assertThat(answered).doesNotContainKey(frame.tag());
            for (long tag = frame.multiple() ? 1 : frame.tag(); tag <= frame.tag(); tag++) {
                answered.putIfAbsent(tag, frame.method());
            }
        }
        assertThat(answered).isEqualTo(expected);
    }

    private List<UnackedDelivery> deliver(int count) {
        return Stream.generate(() -> channel.deliver(MESSAGE, false))
                .limit(count)
                .toList();
    }

    private void settle(UnackedDelivery delivery, AckAction action) {
        delivery.settleMessage(action);
        channel.acks.flush(false);
    }
}
