package dev.warren.consumer;

import static dev.warren.testing.Shared.API;
import static dev.warren.testing.Shared.BROKER;
import static dev.warren.testing.Waiting.eventually;
import static dev.warren.testing.Waiting.patiently;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.GetResponse;
import dev.warren.message.Headers;
import dev.warren.testing.Script;
import dev.warren.testing.Shared;
import dev.warren.testing.TestBroker;
import jakarta.json.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.amqp.core.Message;
import org.springframework.amqp.rabbit.config.RetryInterceptorBuilder;
import org.springframework.amqp.rabbit.connection.CachingConnectionFactory;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.amqp.rabbit.listener.SimpleMessageListenerContainer;
import org.springframework.amqp.rabbit.retry.RepublishMessageRecoverer;
import org.springframework.amqp.support.converter.MessageConversionException;

/** Each test has an application's exchange, queue and error exchange of its own, and they share the dead-letter queue. */
class ExternalDeadLettersIT {
    private static final String DLQ = "theirs-dlq";
    private static final String KEY = "order.paid";

    private final String queue = Script.id("theirs");
    private final String sibling = queue + "-sibling";
    private final String exchange = queue + "-events";
    private final String errors = queue + "-errors";
    private final CachingConnectionFactory connections = new CachingConnectionFactory(BROKER.factory());
    private final SimpleMessageListenerContainer spring = new SimpleMessageListenerContainer(connections);
    private final List<Message> handled = new CopyOnWriteArrayList<>();
    private volatile boolean fixed;

    /** Only the original routing key leads a failure to the dead-letter queue. */
    @BeforeEach
    void declare() {
        eventually(() -> assertThat(API.queue(DLQ).getString("state")).isEqualTo("running"));
        BROKER.with(channel -> {
            channel.exchangeDeclare(exchange, "topic");
            channel.exchangeDeclare(errors, "direct");
            channel.queueBind(DLQ, errors, KEY);
            channel.queueBind(DLQ, errors, "error." + KEY);
            channel.queueDeclare(sibling, true, false, false, null);
            return channel.queueBind(sibling, exchange, "invoice.#");
        });
        declareQueue();
    }

    @AfterEach
    void stop() {
        spring.stop();
        connections.destroy();
        API.post("/api/discards", "{\"queue\": \"" + queue + "\"}").expect(202);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSpringApplicationsFailureIsReplayedUntilItSucceeds(boolean republishes) {
        startSpring(republishes);
        if (!republishes) {
            bindSibling();
        }
        publish(null, "bad");
        JsonObject first = awaitLetters(1).get(0);
        String letter = "/api/dead-letters/" + first.getString("id");
        assertThat(API.get(letter).json().getString("type")).isEqualTo("shop.Order");
        assertThat(first.getString("deadLetterQueue")).isEqualTo(DLQ);
        assertThat(first.getString("error"))
                .endsWith(republishes ? "MessageConversionException: Cannot read bad" : "rejected the message.");
        bindSibling();

        // Spring drops a message that it cannot convert if it has an x-death header.
        API.post(letter + "/replay", "worse").expect(200);
        eventually(() -> assertThat(API.deadLetters(queue))
                .singleElement()
                .matches(again -> again.get("id").equals(first.get("id")) && again.getInt("attemptCount") == 2));

        API.post(letter + "/replay", "good").expect(200);
        eventually(() -> assertThat(handled).hasSize(1));
        assertThat(handled.get(0).getBody()).asString().isEqualTo("good");
        assertThat(handled.get(0).getMessageProperties()).satisfies(properties -> {
            assertThat(properties.getReceivedRoutingKey()).isEqualTo(KEY);
            assertThat(properties.getCorrelationId()).isEqualTo("thread-1");
            assertThat(properties.getMessageId()).isNull();
            assertThat(properties.getHeaders()).containsOnlyKeys("__TypeId__", "warren-copy", "warren-replay-to");
        });
        eventually(() -> assertThat(API.get(letter).json().getString("state")).isEqualTo("replayed"));
        assertThat(BROKER.ready(sibling)).isEqualTo(republishes ? 0 : 1);
    }

    @Test
    void aBulkReplayClaimsNoSuccessAndCountsWhatComesBack() {
        startSpring(true);
        List.of("bad", "bad", "worse").forEach(body -> publish("same-id", body));
        awaitLetters(3);
        String filter = "{\"queue\": \"" + queue + "\"}";
        String discard = API.post("/api/discards", filter).expect(202).header("Location");
        awaitLetters(0);
        API.post(discard + "/restore", "").expect(202);
        awaitLetters(3);
        fixed = true;

        String job = API.post("/api/replays", filter).expect(202).header("Location");

        eventually(() -> {
            JsonObject progress = API.get(job).json();
            assertThat(List.of("processed", "forwarded", "failedAgain"))
                    .map(progress::getInt)
                    .containsExactly(0, 2, 1);
            assertThat(handled).hasSize(2);
        });
        assertThat(awaitLetters(1).get(0).getInt("attemptCount")).isEqualTo(2);
    }

    @Test
    void oneThatTwoQueuesMayHaveHadIsNotReplayedUntilSomeoneNamesItsQueue() {
        startSpring(true);
        bindSibling();
        publish(queue + ".1", "bad " + queue);
        publish(queue + ".2", "bad " + queue);
        API.awaitDeadLetter(DLQ, queue + ".2");
        JsonObject unknown = API.awaitDeadLetter(DLQ, queue + ".1");
        String letter = "/api/dead-letters/" + unknown.getString("id");
        String group = "{\"group\": \"" + unknown.getString("group") + "\"}";

        assertThat(unknown.getString("reason")).isEqualTo("unknown-origin");
        API.post(letter + "/replay", "").problem(409, "unknown-origin");
        JsonObject job = API.post("/api/replays", group).expect(202).json();
        assertThat(List.of("total", "conflicts")).map(job::getInt).containsExactly(0, 2);
        API.post(letter + "/origin?queue=" + DLQ, "").problem(400, "invalid");

        fixed = true;
        API.post(letter + "/origin?wholeCause=true&queue=" + queue, "").expect(200);
        API.post("/api/replays", "{\"queue\": \"" + queue + "\"}").expect(202);
        eventually(() -> assertThat(handled).hasSize(2));
        assertThat(BROKER.ready(sibling)).isEqualTo(2);
    }

    @Test
    void aQueueThatWarrenHasTakenOverReportsTheSuccess() {
        AMQP.BasicProperties properties = TestBroker.persistent()
                .messageId(queue)
                .headers(Map.of("NServiceBus.FailedQ", "prices"))
                .build();
        BROKER.publish("", DLQ, properties, "{\"article\": \"tea\"}".getBytes(UTF_8));
        API.awaitDeadLetter("prices", queue);

        String job = API.post("/api/replays", "{\"queue\": \"prices\", \"text\": \"" + queue + "\"}")
                .expect(202)
                .header("Location");

        API.awaitState("prices", queue, "processed");
        assertThat(List.of("processed", "forwarded"))
                .map(API.get(job).json()::getInt)
                .containsExactly(1, 0);
    }

    @Test
    void theSettingNamesTheQueueOfOneThatSaysNothing() {
        eventually(
                () -> assertThat(API.queue("theirs-own-dlq").getString("state")).isEqualTo("running"));
        BROKER.publish("theirs-own-dlq", queue, "{}");

        API.delete("/api/dead-letters/"
                        + API.awaitDeadLetter("theirs-only", queue).getString("id"))
                .expect(204);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aReplayToAQueueThatHasGoneIsADeadLetterAgain(boolean throughExchange) {
        String trace = "x".repeat(100_000);
        Map<String, Object> headers = Map.of(
                "x-original-exchange", throughExchange ? exchange : "",
                "x-original-routingKey", throughExchange ? KEY : queue,
                "large", trace);
        BROKER.publish("", DLQ, TestBroker.persistent().headers(headers).build(), new byte[] {0, -1});
        String letter = "/api/dead-letters/" + awaitLetters(1).get(0).getString("id");
        BROKER.with(channel -> channel.queueDelete(queue));

        API.post(letter + "/replay", "").expect(200);

        JsonObject again = awaitLetters(1).get(0);
        assertThat(again.getString("reason")).isEqualTo("unroutable");
        assertThat(again.getString("error")).contains("not sent", queue);
        declareQueue();
        API.post(letter + "/replay", "").expect(200);
        GetResponse replay = take();
        assertThat(replay.getBody()).containsExactly(0, -1);
        assertThat(Headers.text(replay.getProps().getHeaders().get("large"))).isEqualTo(trace);
    }

    @Test
    void aMessageThatOnlyCarriesAReplaysHeadersIsADeadLetterOfItsOwn() {
        BROKER.publish("", DLQ, failed("first"), "one".getBytes(UTF_8));
        String letter = "/api/dead-letters/" + awaitLetters(1).get(0).getString("id");
        API.post(letter + "/replay", "").expect(200);

        BROKER.publish(exchange, KEY, take().getProps(), "two".getBytes(UTF_8));
        patiently()
                .until(() -> BROKER.with(channel -> {
                    GetResponse delivery = channel.basicGet(queue, false);
                    if (delivery != null) {
                        channel.basicReject(delivery.getEnvelope().getDeliveryTag(), false);
                    }
                    return delivery != null;
                }));

        assertThat(API.get("/api/dead-letters/" + awaitLetters(1).get(0).getString("id") + "/body")
                        .text())
                .isEqualTo("two");
        assertThat(API.get(letter).json().getString("state")).isEqualTo("replayed");
    }

    @Test
    void onlyTheRedeliveryOfAStoredMessageIsDropped() {
        BROKER.publish("", DLQ, failed("id"), "stored".getBytes(UTF_8));
        awaitLetters(1);
        API.post("/api/queues/" + DLQ + "/pause", "").expect(200);
        try {
            BROKER.publish("", DLQ, failed("id"), "stored".getBytes(UTF_8));
            BROKER.publish("", DLQ, failed("id"), "new".getBytes(UTF_8));
            BROKER.publish("", DLQ, failed(null), "stored".getBytes(UTF_8));
            BROKER.publish("", DLQ, failed(null), "stored".getBytes(UTF_8));
            // Closing the channel returns them, as a crash before the ack would.
            BROKER.with(channel -> {
                for (int i = 0; i < 4; i++) {
                    assertThat(channel.basicGet(DLQ, false)).isNotNull();
                }
                return null;
            });
        } finally {
            API.post("/api/queues/" + DLQ + "/resume", "").expect(200);
        }

        Shared.awaitIdle(DLQ);
        assertThat(API.deadLetters(queue)).hasSize(4);
    }

    private void startSpring(boolean republishes) {
        spring.setQueueNames(queue);
        spring.setReceiveTimeout(50);
        spring.setMessageListener(message -> {
            String body = new String(message.getBody(), UTF_8);
            if (body.equals("worse") || (body.startsWith("bad") && !fixed)) {
                throw new MessageConversionException("Cannot read " + body);
            }
            handled.add(message);
        });
        if (republishes) {
            spring.setAdviceChain(RetryInterceptorBuilder.stateless()
                    .maxRetries(1)
                    .backOffOptions(1, 1, 1)
                    .recoverer(new RepublishMessageRecoverer(new RabbitTemplate(connections), errors)
                            .includeStackTrace(true))
                    .build());
        }
        spring.afterPropertiesSet();
        spring.start();
    }

    private void declareQueue() {
        BROKER.with(channel -> {
            channel.queueDeclare(queue, true, false, false, Map.of("x-dead-letter-exchange", errors));
            return channel.queueBind(queue, exchange, "order.*");
        });
    }

    private void bindSibling() {
        BROKER.with(channel -> channel.queueBind(sibling, exchange, "#"));
    }

    private void publish(String id, String body) {
        AMQP.BasicProperties properties = TestBroker.persistent()
                .messageId(id)
                .correlationId("thread-1")
                .headers(Map.of("__TypeId__", "shop.Order"))
                .build();
        BROKER.publish(exchange, KEY, properties, body.getBytes(UTF_8));
    }

    private AMQP.BasicProperties failed(String id) {
        return TestBroker.persistent()
                .messageId(id)
                .headers(Map.of("NServiceBus.FailedQ", queue))
                .build();
    }

    private GetResponse take() {
        return patiently().until(() -> BROKER.take(queue), Objects::nonNull);
    }

    private List<JsonObject> awaitLetters(int count) {
        return patiently().until(() -> API.deadLetters(queue), letters -> letters.size() == count);
    }
}
