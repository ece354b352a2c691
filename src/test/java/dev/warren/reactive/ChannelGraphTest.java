package dev.warren.reactive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warren.config.SettingException;
import jakarta.transaction.Transactional;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;
import org.eclipse.microprofile.reactive.messaging.Acknowledgment;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.eclipse.microprofile.reactive.messaging.Message;
import org.eclipse.microprofile.reactive.messaging.Outgoing;
import org.eclipse.microprofile.reactive.streams.operators.PublisherBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;

class ChannelGraphTest {
    abstract static class Methods {
        @Incoming("in")
        @Outgoing("middle")
        abstract String first(Message<List<Integer>> numbers);

        @Incoming("middle")
        @Outgoing("out")
        abstract String second(String text);

        @Outgoing("generated")
        abstract String generate();

        @Incoming("kafka-in")
        @Outgoing("bridged")
        abstract String bridge(String text);

        @Incoming("subscriber")
        abstract Subscriber<String> subscriber();

        @Incoming("transformer")
        @Outgoing("out")
        abstract Publisher<String> transformer(Publisher<String> texts);

        @Incoming("fanOut")
        @Outgoing("out")
        abstract PublisherBuilder<String> fanOut(String text);

        @Incoming("stage")
        abstract CompletionStage<Void> stage(String text);

        @Incoming("before-stage")
        @Outgoing("stage")
        abstract String beforeStage(String text);

        @Incoming("early")
        @Acknowledgment(Acknowledgment.Strategy.PRE_PROCESSING)
        abstract void early(String text);

        @Incoming("apart")
        @Transactional(Transactional.TxType.REQUIRES_NEW)
        abstract void apart(String text);

        @Incoming("from-emitter")
        @Outgoing("later")
        abstract CompletionStage<String> later(String text);

        @Incoming("wildcard")
        abstract CompletionStage<Void> wildcard(Message<?> message);

        @Incoming("elsewhere")
        @Outgoing("kafka-out")
        abstract String elsewhere(String text);

        @Incoming("sealed")
        final void sealed(String text) {}
    }

    private static final Map<String, String> SETTINGS = Map.of(
            "mp.messaging.incoming.in.connector", "warren-rabbitmq",
            "mp.messaging.outgoing.out.connector", "warren-rabbitmq",
            "mp.messaging.incoming.kafka-in.connector", "liberty-kafka",
            "mp.messaging.outgoing.kafka-out.connector", "liberty-kafka");

    private static ChannelGraph graph(Predicate<Method> which) {
        return new ChannelGraph(
                Arrays.stream(Methods.class.getDeclaredMethods()).filter(which).toList(),
                key -> Optional.ofNullable(SETTINGS.get(key)));
    }

    @Test
    void followsAChainToTheConnector() {
        List<Method> chain = graph(any -> true).chainFrom("in");

        assertThat(chain).extracting(Method::getName).containsExactly("first", "second");
        assertThat(ChannelGraph.payloadType(chain.get(0))).hasToString("java.util.List<java.lang.Integer>");
    }

    @ParameterizedTest
    @CsvSource({
        "subscriber, .subscriber must take one message",
        "transformer, .transformer must take one message",
        "fanOut, .fanOut must take one message",
        "stage, .stage must not return a CompletionStage",
        "before-stage, .stage must not return a CompletionStage",
        "early, .early must not be @Acknowledgment(PRE_PROCESSING)",
        "apart, .apart must not be @Transactional(REQUIRES_NEW)",
        "wildcard, .wildcard must take String",
        "elsewhere, which kafka-out is not",
        "sealed, .sealed must not be private",
        "injected, The channel injected has no @Incoming method"
    })
    void refusesWithTheReason(String channel, String reason) {
        assertThatThrownBy(() -> graph(any -> true).chainFrom(channel))
                .isInstanceOf(SettingException.class)
                .hasMessageContaining(reason);
    }

    @ParameterizedTest
    @CsvSource({"out, true", "emitter, true", "generated, false", "bridged, false"})
    void knowsWhichOutgoingChannelsHaveACaller(String channel, boolean hasCaller) {
        ChannelGraph graph = graph(method -> method.getName().matches("first|second|generate|bridge"));

        assertThat(graph.hasCaller(channel)).isEqualTo(hasCaller);
    }

    @Test
    void refusesAMethodThatWouldTakeAnEmittersMessageOutOfItsTransaction() {
        assertThatThrownBy(() -> graph(any -> true).hasCaller("later"))
                .hasMessageContaining(".later must not return a CompletionStage");
    }

    @Test
    void refusesKeysThatMeanNothingOrClash() {
        assertThatThrownBy(() -> settings(Map.of("queue.name", "x")).queue())
                .hasMessageStartingWith("mp.messaging.incoming.c.queue.name is unknown");
        assertThatThrownBy(() -> settings(Map.of("queue", "x", "exchange", "y")).addressing())
                .hasMessageContaining("either a queue, or an exchange");
        assertThat(settings(Map.of("queue", " orders ")).queue()).isEqualTo("orders");
    }

    private static ChannelSettings settings(Map<String, String> values) {
        return new ChannelSettings("c", values.keySet(), key -> Optional.ofNullable(values.get(key)));
    }
}
