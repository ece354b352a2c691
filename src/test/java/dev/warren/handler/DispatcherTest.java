package dev.warren.handler;

import static dev.warren.handler.HandlerFixtures.assertPermanent;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.AMQP;
import dev.warren.Delivery;
import dev.warren.Handles;
import dev.warren.MessageType;
import dev.warren.OutboundMessage;
import dev.warren.Outbox;
import dev.warren.PublishException;
import dev.warren.config.QueueSettings;
import dev.warren.config.QueueSettings.Binding;
import dev.warren.config.SettingException;
import dev.warren.config.Settings;
import dev.warren.message.DeliveryContext;
import dev.warren.message.Envelope;
import dev.warren.message.Fingerprint;
import dev.warren.message.UnreadableMessage;
import jakarta.json.bind.annotation.JsonbSubtype;
import jakarta.json.bind.annotation.JsonbTypeInfo;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which method gets which message, without a container. */
class DispatcherTest {
    @MessageType("order.placed")
    public record Placed(int n) {}

    public record Paid(int n) {}

    @MessageType("order.*")
    public record Wild(int n) {}

    @MessageType("shape")
    @JsonbTypeInfo({@JsonbSubtype(alias = "c", type = Circle.class), @JsonbSubtype(alias = "s", type = Square.class)})
    public interface Shape {}

    public record Circle(int n) implements Shape {}

    @MessageType("urn:shape:square, v2")
    public record Square(int n) implements Shape {}

    public class Methods {
        @Handles("test")
        public void placed(Placed body) {
            calls.add("placed " + body.n());
        }

        @Handles(value = "test", groupCommit = true)
        public String paid(Delivery<Paid> delivery) {
            calls.add("paid " + delivery.body().n());
            return "receipt " + new DeliveryContext().get().orElseThrow().body();
        }

        @Handles("test")
        public void placedList(List<Delivery<Placed>> deliveries) {
            calls.add("list " + deliveries.stream().map(one -> one.body().n()).toList());
        }

        @Handles("test")
        public void shape(Shape body) {
            calls.add(body.toString());
        }

        @Handles("test")
        public void text(String body) {}
    }

    private final List<String> calls = new ArrayList<>();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            type              | order.placed |                   | {"n":1}                       | placed 1
            type              | Paid         |                   | {"n":1}                       | paid 1
            type              | shop.Paid    |                   | {"n":1}                       | paid 1
            type              | shape        |                   | {"@type":"c","n":1}           | Circle[n=1]
            type              | urn:shape:square, v2 |           | {"@type":"s","n":1}           | Square[n=1]
            header:__TypeId__ | Paid         | shop.Order$Placed | {"n":1}                       | placed 1
            header:__TypeId__ |              | order.placed      | {"n":1}                       | placed 1
            header:__TypeId__ | Paid         |                   | {"n":1}                       | paid 1
            /type             | Paid         |                   | {"type":"order.placed","n":1} | placed 1
            """)
    void theTypeChoosesTheMethod(String source, String type, String header, String body, String call) {
        Dispatcher dispatcher = dispatcher(Map.of("message-type", source), "placed", "paid", "shape");

        assertThat(dispatcher.handle(message(type, header, body))).isInstanceOf(Outcome.Handled.class);
        assertThat(calls).containsExactly(call);
    }

    @Test
    void anUnknownOrAbsentTypeIsADeadLetterThatNamesTheKnownOnes() {
        Dispatcher dispatcher = dispatcher(Map.of(), "placed", "paid");

        assertPermanent(dispatcher.handle(message("billing.Placed", 1)), "billing.Placed", "Paid, order.placed");
        assertPermanent(dispatcher.handle(message(null, 1)), "no type", "message-type", "Paid, order.placed");
        assertThat(calls).isEmpty();
    }

    @Test
    void theOnlyMethodTakesEveryMessage() {
        Dispatcher dispatcher = dispatcher(Map.of(), "placed");

        dispatcher.handle(message("other", 1));
        dispatcher.handle(message(null, 2));

        assertThat(calls).containsExactly("placed 1", "placed 2");
        assertThat(new DeliveryContext().get()).isEmpty();
    }

    @Test
    void anEventThatARemovedMethodSubscribedToIsNotTakenForTheOnlyMethodsOwn() {
        Dispatcher dispatcher = dispatcher(Map.of(), "placed");

        assertPermanent(dispatcher.handle(event("order.cancelled", 1)), "order.cancelled", "order.placed");
        dispatcher.handle(event("order.placed", 2));
        dispatcher(Map.of("bindings", "events:order.#"), "placed").handle(event("order.imported", 3));

        Envelope boundByHand = message("order.placed", 4).envelope().withRoute("events", "order.placed.eu");
        dispatcher.handle(new InboundMessage("test", "id", null, boundByHand, 1, null, Instant.MAX));

        assertThat(calls).containsExactly("placed 2", "placed 3", "placed 4");
    }

    @Test
    void methodsThatNoTypeTellsApartAreRefused() {
        assertThatThrownBy(() -> dispatcher(Map.of(), "placed", "placedList"))
                .isInstanceOf(SettingException.class)
                .hasMessageContainingAll("placed(Placed)", "placedList(Placed)", "order.placed");
        assertThatThrownBy(() -> dispatcher(Map.of(), "placed", "text")).hasMessageContaining("text(String) must take");
        assertThatThrownBy(() -> dispatcher(Map.of("message-type", "message_id"), "placed"))
                .hasMessageContaining("message-type");
    }

    @Test
    void groupCommitNeedsEveryMethod() {
        assertThat(dispatcher(Map.of(), "placedList", "paid").groupCommit()).isTrue();
        assertThat(dispatcher(Map.of(), "placed", "paid").groupCommit()).isFalse();
        assertThat(dispatcher(Map.of(), "placedList", "shape").groupCommit()).isFalse();
    }

    @Test
    void aListLeavesOutWhatDoesNotBindAndOtherMethodsStillReply() throws Exception {
        List<Outcome> outcomes = batch(Map.of())
                .handleAll(
                        List.of(
                                message("order.placed", 1),
                                message("order.placed", null, "{\"n\":1.5}"),
                                message("Paid", 2),
                                message("other", 3),
                                message("order.placed", 4)),
                        UnaryOperator.identity());

        assertThat(calls).containsExactly("list [1, 4]", "paid 2");
        assertPermanent(outcomes.get(1), "whole number");
        assertThat(outcomes.get(2)).isEqualTo(new Outcome.Handled("receipt Paid[n=2]"));
        assertPermanent(outcomes.get(3), "other");
        assertThat(List.of(outcomes.get(0), outcomes.get(4))).containsOnly(Outcome.HANDLED);
    }

    @Test
    void onAnOrderedQueueNoMessageOvertakesOneOfAnotherTypeOrABadOne() throws Exception {
        BatchHandler ordered = batch(Map.of("ordered", "true"));

        ordered.handleAll(
                List.of(
                        message("order.placed", 1),
                        message("order.placed", 2),
                        message("Paid", 3),
                        message("order.placed", 4)),
                UnaryOperator.identity());
        assertThatThrownBy(() -> ordered.handleAll(
                        List.of(message("order.placed", 5), message("other", 6)), UnaryOperator.identity()))
                .isInstanceOf(UnreadableMessage.class);

        assertThat(calls).containsExactly("list [1, 2]", "paid 3", "list [4]");
    }

    @Test
    void aQueueIsBoundForEachDeclaredTypeBesideItsOwnBindings() {
        Settings settings =
                HandlerFixtures.settings(Map.of("events.exchange", "shop:events", "queue.test.bindings", "old:a.*"));
        List<String> types = HandlerParameter.of(Shape.class).eventTypes();

        QueueSettings queue = QueueAssignment.of(
                        settings,
                        List.of(),
                        List.of(new ApplicationHandlers.Found("test", "here", dispatcher(Map.of(), "shape"), types)))
                .get(0)
                .queue();

        assertThat(queue.withShards(2).bindings())
                .containsExactly(
                        new Binding("old", "a.*"),
                        new Binding("shop:events", "shape"),
                        new Binding("shop:events", "urn:shape:square, v2"));
        assertThat(HandlerParameter.of(Paid.class).eventTypes()).isEmpty();
        assertThatThrownBy(HandlerParameter.of(Wild.class)::eventTypes).hasMessageContaining("@MessageType of");
    }

    @Test
    void aMessageIsSentWithTheTypeOfItsClass() {
        Outbox outbox = message -> message.exchange() + " " + message.routingKey() + " " + message.type();

        assertThat(outbox.publish(new Placed(1))).isEqualTo("events order.placed order.placed");
        assertThat(outbox.send("q", new Circle(1))).isEqualTo(" q shape");
        assertThat(outbox.send("q", new Paid(1))).isEqualTo(" q Paid");
        assertThat(outbox.send("q", Map.of("n", 1))).isEqualTo(" q null");
        assertThatThrownBy(() -> outbox.publish("text")).isInstanceOf(PublishException.class);
        assertThatThrownBy(() -> outbox.publish(OutboundMessage.event(new Placed(1))))
                .isInstanceOf(PublishException.class);
    }

    @Test
    void theSameBodyWithAnotherTypeHeaderIsNoRepeat() {
        var source = QueueSettings.of("test", Map.of("message-type", "header:__TypeId__"))
                .messageType();
        long placed =
                Fingerprint.of(message(null, "Placed", "{}").envelope(), source).hash();

        assertThat(Fingerprint.of(message(null, "Placed", "{}").envelope(), source)
                        .matches(placed))
                .isTrue();
        assertThat(Fingerprint.of(message(null, "Paid", "{}").envelope(), source)
                        .matches(placed))
                .isFalse();
    }

    private BatchHandler batch(Map<String, String> keys) {
        return (BatchHandler) dispatcher(keys, "placedList", "paid");
    }

    private Dispatcher dispatcher(Map<String, String> keys, String... names) {
        QueueSettings queue = QueueSettings.of("test", keys);
        List<HandlerMethod> methods = Arrays.stream(Methods.class.getMethods())
                .filter(method -> List.of(names).contains(method.getName()))
                .map(method -> new HandlerMethod(method, argument -> method.invoke(new Methods(), argument)))
                .toList();
        return Dispatcher.of(methods, queue, "events", BeanValidation.invoker(null));
    }

    private static InboundMessage event(String type, int n) {
        Envelope envelope = message(type, n).envelope().withRoute("events", type);
        return new InboundMessage("test", "id", null, envelope, 1, null, Instant.MAX);
    }

    private static InboundMessage message(String type, int n) {
        return message(type, null, "{\"n\":" + n + "}");
    }

    private static InboundMessage message(String type, String header, String body) {
        AMQP.BasicProperties properties =
                new AMQP.BasicProperties.Builder().type(type).build();
        Envelope envelope = new Envelope("", "test", properties, body.getBytes(UTF_8)).withHeader("__TypeId__", header);
        return new InboundMessage("test", "id", null, envelope, 1, null, Instant.MAX);
    }
}
