package dev.warren.reactive;

import static dev.warren.handler.HandlerFixtures.assertOutage;
import static dev.warren.handler.HandlerFixtures.assertRetried;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.Outage;
import dev.warren.RetryLater;
import dev.warren.config.QueueSettings;
import dev.warren.handler.BeanValidation;
import dev.warren.handler.HandlerFixtures;
import dev.warren.handler.Outcome;
import dev.warren.message.DeliveryContext;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.eclipse.microprofile.reactive.messaging.Message;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the reason of a nack means, and how many messages a channel takes at once. */
class IncomingChannelTest {
    public interface Receiver {
        CompletionStage<Void> receive(Message<String> message);
    }

    @ParameterizedTest
    @CsvSource({
        "retry, 1s, true, false",
        "workers, 1, true, false",
        "workers, 8, false, false",
        "group-commit, TRUE, true, true"
    })
    void aChannelIsSerialAndCommitsEachMessageUnlessItsSettingsSayOtherwise(
            String key, String value, boolean serial, boolean groupCommit) {
        IncomingChannel channel = channel(Map.of(key, value), Message::ack);

        assertThat(channel.serial()).isEqualTo(serial);
        assertThat(channel.groupCommit()).isEqualTo(groupCommit);
    }

    @Test
    void aNackCanReportAnOutageOrAskForADelay() {
        assertOutage(nackedWith(() -> new Outage("the bank is down")), "the bank is down");
        assertThat(assertRetried(nackedWith(() -> new RetryLater(Duration.ofHours(2), "busy")), "busy")
                        .notBefore())
                .hasHours(2);
    }

    @Test
    void theMethodsSeeTheCurrentDelivery() {
        assertRetried(
                nackedWith(() -> new IllegalStateException(
                        new DeliveryContext().get().orElseThrow().id())),
                "id-1");
    }

    private static Outcome nackedWith(Supplier<Throwable> reason) {
        return channel(Map.of(), message -> message.nack(reason.get())).handle(HandlerFixtures.of("text"));
    }

    private static IncomingChannel channel(Map<String, String> settings, Receiver receiver) {
        return new IncomingChannel(
                QueueSettings.of("q", settings),
                List.of(new ChannelMethod(Receiver.class.getMethods()[0], receiver)),
                any -> {},
                BeanValidation.invoker(null));
    }
}
