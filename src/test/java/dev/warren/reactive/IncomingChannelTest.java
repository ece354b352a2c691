package dev.warren.reactive;

import static dev.warren.handler.HandlerFixtures.assertOutage;
import static dev.warren.handler.HandlerFixtures.assertRetried;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.Outage;
import dev.warren.RetryLater;
import dev.warren.handler.BodyValidator;
import dev.warren.handler.HandlerFixtures;
import dev.warren.handler.HandlerInvoker;
import dev.warren.handler.HandlerParameter;
import dev.warren.handler.Outcome;
import dev.warren.message.DeliveryContext;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.eclipse.microprofile.reactive.messaging.Message;
import org.junit.jupiter.api.Test;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;

/** What the reason of a nack means. */
class IncomingChannelTest {
    public interface Receiver {
        void receive(String body);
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
        IncomingChannel channel = new IncomingChannel(new ChannelSettings("test", List.of(), key -> Optional.empty()));
        channel.subscribe(new Subscriber<Message<?>>() {
            @Override
            public void onSubscribe(Subscription subscription) {
                subscription.request(1);
            }

            @Override
            public void onNext(Message<?> message) {
                message.nack(reason.get());
            }

            @Override
            public void onError(Throwable cause) {}

            @Override
            public void onComplete() {}
        });
        try {
            return channel.handler(
                            List.of(Receiver.class.getMethods()),
                            HandlerParameter.of(String.class),
                            new HandlerInvoker((BodyValidator) null))
                    .handle(HandlerFixtures.of("text"));
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }
}
