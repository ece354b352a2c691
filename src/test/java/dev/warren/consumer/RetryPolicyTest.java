package dev.warren.consumer;

import static dev.warren.consumer.Samples.claim;
import static dev.warren.consumer.Samples.message;
import static dev.warren.consumer.Samples.messages;
import static dev.warren.consumer.Samples.queue;
import static dev.warren.consumer.Samples.row;
import static dev.warren.consumer.Samples.withId;
import static dev.warren.consumer.Samples.withOutcome;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import dev.warren.PermanentFailure;
import dev.warren.broker.UnackedDelivery.AckAction;
import dev.warren.config.QueueSettings;
import dev.warren.consumer.Claim.Action;
import dev.warren.handler.Outcome;
import dev.warren.store.HeldState;
import dev.warren.store.Hold;
import dev.warren.store.Reason;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RetryPolicyTest {
    private static final Outcome.Failed FAILURE = Outcome.retry("no");

    @Property(seed = "1")
    void aMessageThatAlwaysFailsIsStoredEachTimeAndDiesWhenItsScheduleEnds(
            @ForAll @Size(max = 8) List<@IntRange(max = 3) Integer> seconds,
            @ForAll @IntRange(max = 2) int notBefore,
            @ForAll boolean redelivered,
            @ForAll boolean declaredByWarren,
            @ForAll Random random) {
        String schedule = seconds.stream().map(delay -> delay + "s").collect(Collectors.joining(","));
        QueueSettings queue = queue("retry", seconds.isEmpty() ? "none" : schedule);
        Outcome.Failed failure =
                FAILURE.withNotBefore(Duration.ofSeconds(notBefore)).withProgress("so far");
        for (int failures = 0; failures <= seconds.size(); failures++) {
            Claim claim = claim(
                    queue, message(withId("id"), redelivered), failures == 0 ? null : row(HeldState.SENT, 0, failures));
            Settlement settlement = new RetryPolicy(queue)
                    .decide(List.of(withOutcome(claim, failure)), declaredByWarren, random)
                    .get(0);
            Hold hold = settlement.hold();
            assertThat(hold.attempt().error()).isEqualTo("no");
            assertThat(hold.progress()).isEqualTo("so far");
            if (failures == seconds.size()) {
                assertThat(hold.reason()).isEqualTo(Reason.EXHAUSTED);
                assertThat(settlement.ack()).isEqualTo(declaredByWarren ? AckAction.REJECT : AckAction.ACK);
            } else if (failures == 0 && declaredByWarren && !redelivered && seconds.get(0) == 0 && notBefore == 0) {
                assertThat(List.of(settlement.ack(), hold.state()))
                        .isEqualTo(List.of(AckAction.REQUEUE, HeldState.SENT));
            } else {
                assertThat(List.of(settlement.ack(), hold.state()))
                        .isEqualTo(List.of(AckAction.ACK, HeldState.RETRYING));
                long planned = 1000L * seconds.get(failures);
                assertThat(hold.delay().toMillis())
                        .isBetween(
                                Math.max(planned, 1000L * notBefore), Math.max(planned * 12 / 10, 1000L * notBefore));
            }
        }
    }

    @Property(seed = "2")
    void aPermanentFailureIsStorableWhateverItSays(
            @ForAll String error, @ForAll @IntRange(min = 1, max = 200) int times) {
        Outcome failure = Outcome.thrown(new RuntimeException(new PermanentFailure(error.repeat(times))));
        Hold hold = decide(queue(), failure, message("id")).get(0).hold();
        assertThat(hold.reason()).isEqualTo(Reason.PERMANENT);
        assertThat(hold.attempt().error() + hold.attempt().stackTrace())
                .doesNotContain("\0")
                .hasSizeLessThan(40_000);
    }

    @ParameterizedTest
    @CsvSource({"workers, 4, REQUEUE", "type, classic, ACK", "ttl, 1h, ACK", "ordered, true, ACK"})
    void theFirstRetryGoesThroughTheDatabaseWhereARequeueIsUnsafe(String key, String value, AckAction ack) {
        ReceivedMessage message = message(withId("id").headers(Map.of("warren-key", "k")), false);
        assertThat(decide(queue(key, value), FAILURE, message).get(0).ack()).isEqualTo(ack);
    }

    @Test
    void aMessageThatWouldNotBeRecognisedOrMightExpireIsNeverRequeued() {
        for (AMQP.BasicProperties.Builder properties : List.of(
                withId(null), withId("id").expiration("1000"), withId("id").headers(Map.of("h", "x".repeat(70_000))))) {
            assertThat(decide(queue(), FAILURE, message(properties, false))
                            .get(0)
                            .ack())
                    .isEqualTo(AckAction.ACK);
        }
    }

    @Test
    void aRunOfFailuresIsRetriedBehindTheOtherMessages() {
        assertThat(decide(queue(), FAILURE, message("a"), message("b")))
                .allMatch(settlement -> settlement.ack() == AckAction.ACK && settlement.makesRowDue());
    }

    @Test
    void onlyTheAckOfAMessageWithAnIdMayWait() {
        assertThat(decide(queue(), Outcome.HANDLED, message("id"), message(null)))
                .extracting(Settlement::ack)
                .containsExactly(AckAction.ACK_SOON, AckAction.ACK);
    }

    @ParameterizedTest
    @CsvSource({
        "SKIP, , ACK",
        "PARK, PARKED, ACK",
        "STORE_AS_SUSPECT, RETRYING, ACK",
        "POSTPONE, RETRYING, ACK",
        "DEFER, ,"
    })
    void theOtherActionsSpendNoAttempt(Action action, HeldState stored, AckAction ack) {
        Settlement settlement = new RetryPolicy(queue())
                .decide(List.of(claim(queue(), message("id"), null).with(action)), true, new Random(1))
                .get(0);
        assertThat(settlement.ack()).isEqualTo(ack);
        assertThat(Optional.ofNullable(settlement.hold()).map(Hold::state)).isEqualTo(Optional.ofNullable(stored));
        assertThat(Optional.ofNullable(settlement.hold()).map(Hold::attempt)).isEmpty();
    }

    private static List<Settlement> decide(QueueSettings queue, Outcome outcome, ReceivedMessage... messages) {
        List<Claim> claims = Stream.of(messages)
                .map(message -> withOutcome(claim(queue, message, null), outcome))
                .toList();
        return new RetryPolicy(queue).decide(claims, true, new Random(1));
    }
}
