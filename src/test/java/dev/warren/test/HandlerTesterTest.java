package dev.warren.test;

import static dev.warren.OutboundMessage.toQueue;
import static dev.warren.test.HandlerResult.Outcome.DEAD_LETTER;
import static dev.warren.test.HandlerResult.Outcome.OUTAGE;
import static dev.warren.test.HandlerResult.Outcome.PROCESSED;
import static dev.warren.test.HandlerResult.Outcome.RETRY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warren.Delivery;
import dev.warren.Handles;
import dev.warren.MessageType;
import dev.warren.OutboundMessage;
import dev.warren.Outbox;
import dev.warren.PublishException;
import dev.warren.ReplyException;
import dev.warren.RetryLater;
import dev.warren.binding.Models;
import jakarta.json.bind.Jsonb;
import jakarta.json.bind.JsonbBuilder;
import jakarta.json.bind.JsonbConfig;
import jakarta.json.bind.config.PropertyNamingStrategy;
import jakarta.validation.constraints.Positive;
import jakarta.validation.constraints.Size;
import java.io.InputStream;
import java.net.ConnectException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The kit for unit tests, used as an application uses it. */
class HandlerTesterTest {
    @MessageType("order.placed")
    public record OrderPlaced(@Positive long orderId) {}

    @MessageType("order.paid")
    public record OrderPaid(long orderId) {}

    public record Receipt(long orderId) {}

    static class Tasks {
        @Handles("tasks")
        public void on(InputStream task) {}
    }

    static class Orders {
        final List<Delivery<String>> seen = new ArrayList<>();
        final Outbox outbox;
        Exception failure;

        Orders(Outbox outbox) {
            this.outbox = outbox;
        }

        @Handles(value = "orders", outage = ConnectException.class, permanent = ArithmeticException.class)
        public Receipt on(OrderPlaced order) throws Exception {
            outbox.send(
                    toQueue("unpaid", order).withId("due-" + order.orderId()).withDelay(Duration.ofMinutes(30)));
            failIfAsked();
            return new Receipt(order.orderId());
        }

        @Handles("orders")
        public boolean on(OrderPaid paid) throws Exception {
            boolean cancelled = outbox.cancel("unpaid", "due-" + paid.orderId());
            failIfAsked();
            return cancelled;
        }

        @Handles("notes")
        public void store(List<Delivery<String>> notes) {
            seen.addAll(notes);
        }

        @Handles("codes")
        public Object code(@Size(max = 3) String code) {
            outbox.send(
                    "audit", HandlerTester.currentDelivery().get().orElseThrow().id());
            return code.equals("bad") ? new Models.Private() : null;
        }

        private void failIfAsked() throws Exception {
            if (failure != null) {
                throw failure;
            }
        }
    }

    private final RecordingOutbox outbox = new RecordingOutbox();
    private final Orders orders = new Orders(outbox);
    private final HandlerTester tester = HandlerTester.of(orders);

    @Test
    void rawJsonReachesTheMethodOfItsType() {
        RecordingOutbox outbox = new RecordingOutbox();
        HandlerTester tester = HandlerTester.of(new Orders(outbox));

        HandlerResult result = tester.deliver("orders", "order.placed", "{\"orderId\": 7}");

        assertThat(result.outcome()).isEqualTo(PROCESSED);
        assertThat(result.reply(Receipt.class)).isEqualTo(new Receipt(7));
        assertThat(outbox.bodies(OrderPlaced.class)).containsExactly(new OrderPlaced(7));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            order.placed  | {"orderId": -1}  | the field orderId
            order.placed  | {"orderId": 1.5} | orderId
            order.placed  | {"orderId": 1}}  | JSON
            order.shipped | {}               | order.paid, order.placed
            """)
    void aBadMessageIsADeadLetterThatReachesNoMethod(String type, String json, String error) {
        HandlerResult result = tester.deliver("orders", type, json);

        assertThat(result.outcome()).isEqualTo(DEAD_LETTER);
        assertThat(result.error()).contains(error);
        assertThat(outbox.messages()).isEmpty();
        assertThatThrownBy(() -> result.reply(Receipt.class)).hasMessageContaining(result.error());
    }

    @Test
    void eachFailureHasItsOutcomeAndUndoesItsMessages() {
        Map.of(
                        new IllegalStateException("broken"), RETRY,
                        new ArithmeticException("by zero"), DEAD_LETTER,
                        new ConnectException("refused"), OUTAGE)
                .forEach((failure, outcome) -> {
                    orders.failure = failure;
                    HandlerResult result = tester.deliver(toQueue("orders", new OrderPlaced(1)));

                    assertThat(result.outcome()).isEqualTo(outcome);
                    assertThat(result.cause()).isSameAs(failure);
                    assertThat(result.error()).contains(failure.getMessage());
                    assertThat(outbox.messages()).isEmpty();
                });
    }

    @Test
    void theLastAttemptEndsAsADeadLetter() {
        orders.failure = new RetryLater(Duration.ofMinutes(2), "busy");
        HandlerTester twoAttempts = tester.withSetting("warren.queue.orders.retry", "1s");
        OutboundMessage message = toQueue("orders", new OrderPlaced(1));

        assertThat(twoAttempts.deliver(message, 1).outcome()).isEqualTo(RETRY);
        assertThat(twoAttempts.deliver(message, 1).retryAfter()).isEqualTo(Duration.ofMinutes(2));
        assertThat(twoAttempts.deliver(message, 2).outcome()).isEqualTo(DEAD_LETTER);
    }

    @Test
    void aTimerIsCancelledOnceAndNotByAFailedAttempt() {
        tester.deliver(toQueue("orders", new OrderPlaced(1)).withCorrelationId("thread"));
        OutboundMessage paid = toQueue("orders", new OrderPaid(1));
        orders.failure = new IllegalStateException();
        tester.deliver(paid);
        assertThat(outbox.messages()).extracting(OutboundMessage::correlationId).containsExactly("thread");
        assertThat(outbox.cancellations()).isEmpty();
        orders.failure = null;

        assertThat(tester.deliver(paid).reply(Boolean.class)).isTrue();

        assertThat(outbox.messages()).isEmpty();
        assertThat(outbox.cancellations()).containsExactly(new RecordingOutbox.Cancellation("unpaid", "due-1"));
        assertThat(tester.deliver(paid).reply(Boolean.class)).isFalse();
    }

    @Test
    void aMessageThatIsDueCannotBeCancelled() {
        outbox.send(toQueue("unpaid", "x").withId("due-1"));

        assertThat(tester.deliver(toQueue("orders", new OrderPaid(1))).reply(Boolean.class))
                .isFalse();
        assertThat(outbox.messages()).hasSize(1);
    }

    @Test
    void theQueuesSettingsApply() {
        HandlerResult result = tester.withSetting("warren.queue.orders.name", "shop.orders")
                .withSetting("warren.queue.orders.message-type", "/kind")
                .deliver("shop.orders", "{\"kind\": \"order.placed\", \"orderId\": 3}");

        assertThat(result.reply(String.class)).isEqualTo("{\"orderId\":3}");
    }

    @Test
    void aListMethodGetsTheWholeDelivery() {
        tester.deliver(toQueue("notes", "text").withId("n").withKey("k").withHeader("tags", List.of("a")), 3);

        assertThat(orders.seen)
                .singleElement()
                .extracting("body", "id", "key", "attempt")
                .containsExactly("text", "n", "k", 3);
        assertThat(orders.seen.get(0).headers()).containsEntry("tags", List.of("a"));
    }

    @Test
    void theParameterAndTheReplyAreChecked() {
        assertThat(tester.deliver("codes", "long").toString()).startsWith("DEAD_LETTER: The body is not valid");
        assertThat(tester.deliver("codes", "bad").toString()).startsWith("DEAD_LETTER: The reply cannot be sent");
        assertThat(tester.deliver(toQueue("codes", "ok").withId("c")).outcome()).isEqualTo(PROCESSED);
        assertThat(outbox.bodies(String.class)).containsExactly("c");
    }

    @Test
    void theApplicationsJsonbIsUsedByThatTesterAlone() {
        Jsonb snakeCase = JsonbBuilder.create(
                new JsonbConfig().withPropertyNamingStrategy(PropertyNamingStrategy.LOWER_CASE_WITH_UNDERSCORES));

        HandlerResult result =
                HandlerTester.of(orders, snakeCase).deliver("orders", "order.placed", "{\"order_id\": 3}");

        assertThat(result.reply(String.class)).isEqualTo("{\"order_id\":3}");
        assertThat(result.reply(Receipt.class)).isEqualTo(new Receipt(3));
        assertThat(tester.deliver(toQueue("orders", new OrderPlaced(4))).reply(String.class))
                .isEqualTo("{\"orderId\":4}");
    }

    @Test
    void aMistakeInTheTestOrTheBeanIsNamed() {
        class Hidden {
            @Handles("hidden")
            @SuppressWarnings("unused")
            void on(String text) {}
        }

        assertThatThrownBy(() -> tester.deliver("order", "{}")).hasMessageContaining("[codes, notes, orders]");
        assertThatThrownBy(() -> HandlerTester.of(new Hidden())).hasMessageContaining("must be public");
    }

    @Test
    void aParameterThatNoBodyCanBeIsRefusedAsAtStartUp() {

        assertThatThrownBy(() -> HandlerTester.of(new Tasks())).hasMessageContaining("a type that JSON-B can build");
    }

    @Test
    void theRecordersRefuseWhatWarrenRefuses() {
        RecordingPublisher publisher = new RecordingPublisher();

        assertThatThrownBy(() -> outbox.send("q", new Models.Private())).isInstanceOf(PublishException.class);
        assertThatThrownBy(() -> publisher.sendAll(List.of(toQueue("q", "x"), toQueue("warren.dead", "x"))))
                .isInstanceOf(PublishException.class);
        assertThat(publisher.messages()).isEmpty();
    }

    @Test
    void thePublisherRecordsAndReplies() {
        RecordingPublisher publisher = new RecordingPublisher();
        String id = publisher.publish(new OrderPaid(1));
        OutboundMessage request = toQueue("orders", new OrderPlaced(2));

        assertThatThrownBy(() -> publisher.request(request, Receipt.class, Duration.ZERO))
                .isInstanceOf(ReplyException.class);
        assertThat(publisher.replyWith(sent -> new Receipt(2)).request(request, Receipt.class, Duration.ZERO))
                .isEqualTo(new Receipt(2));
        assertThat(publisher.messages())
                .hasSize(3)
                .first()
                .extracting("id", "routingKey")
                .containsExactly(id, "order.paid");
    }

    @Test
    void aDeliveryIsBuilt() {
        OrderPlaced order = new OrderPlaced(1);
        Delivery<OrderPlaced> delivery = DeliveryBuilder.of(order)
                .id("1")
                .attempt(2)
                .header("tenant", "a")
                .build();

        assertThat(delivery)
                .isEqualTo(new Delivery<>(
                        order,
                        "test",
                        "1",
                        null,
                        2,
                        "",
                        "test",
                        "application/json",
                        "order.placed",
                        null,
                        Map.of("tenant", "a"),
                        null,
                        null,
                        null,
                        null));
        assertThat(DeliveryBuilder.of("x")
                        .queue("q")
                        .id("i")
                        .key("k")
                        .exchange("e", "r")
                        .contentType("c")
                        .type("t")
                        .correlationId("co")
                        .replyTo("re")
                        .timestamp(Instant.EPOCH)
                        .appId("a")
                        .userId("u")
                        .build())
                .isEqualTo(new Delivery<>(
                        "x", "q", "i", "k", 1, "e", "r", "c", "t", "co", Map.of(), "re", Instant.EPOCH, "a", "u"));
    }
}
