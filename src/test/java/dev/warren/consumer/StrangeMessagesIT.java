package dev.warren.consumer;

import static dev.warren.testing.Script.id;
import static dev.warren.testing.Script.steps;
import static dev.warren.testing.Shared.API;
import static dev.warren.testing.Shared.BROKER;
import static dev.warren.testing.Shared.DATABASE;
import static dev.warren.testing.Shared.SCRIPT;
import static dev.warren.testing.Shared.SERVER;
import static dev.warren.testing.TestBroker.persistent;
import static dev.warren.testing.Waiting.eventually;
import static dev.warren.testing.Waiting.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.GetResponse;
import dev.warren.message.Headers;
import dev.warren.message.WireForm;
import dev.warren.testing.Shared;
import dev.warren.testing.Waiting;
import jakarta.json.JsonObject;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Messages as other clients really send them. */
class StrangeMessagesIT {
    private static final AMQP.BasicProperties BARE = new AMQP.BasicProperties();

    @Test
    void aMessageWithNoIdHasBoundedAttemptsAndOneDeadLetter() {
        String marker = id("bare");
        BROKER.publish(
                "", "script", BARE, steps("throw", "throw", "throw", marker).getBytes(UTF_8));

        List<JsonObject> letters = Waiting.patiently()
                .until(
                        () -> API.get("/api/dead-letters?queue=script&text=" + marker)
                                .items(),
                        found -> !found.isEmpty());

        assertThat(letters).hasSize(1);
        assertThat(letters.get(0).getInt("attemptCount")).isEqualTo(3);
        assertThat(SCRIPT.calls(letters.get(0).getString("messageId"))).isEqualTo(3);
    }

    @Test
    void theLogSaysWhenAMessageWithNoIdIsDeliveredAgain() {
        API.post("/api/queues/orders/pause", "").expect(200);
        try {
            until(() -> BROKER.consumers("orders") == 0);
            BROKER.publish("", "orders", BARE, "{\"order_id\":1,\"customer\":\"again\"}".getBytes(UTF_8));
            until(() -> BROKER.with(channel -> channel.basicGet("orders", false)) != null);
        } finally {
            API.post("/api/queues/orders/resume", "").expect(200);
        }

        until(() -> SERVER.log().contains("Queue orders: a message with no id was delivered again"));
    }

    @Test
    void twinsWithNoIdAreBothHandled() {
        byte[] twin = "{\"order_id\":1,\"customer\":\"twin\"}".getBytes(UTF_8);
        BROKER.publish("", "orders", BARE, twin);
        BROKER.publish("", "orders", BARE, twin);

        until(() -> DATABASE.number("select count(*) from orders where customer = 'twin'") == 2);
    }

    @Test
    void headersKeepTheirValuesAndTypesThroughAReplay() {
        Map<String, Object> headers = new TreeMap<>(Map.of(
                "text",
                "Привет",
                "bytes",
                new byte[] {1, -1},
                "long",
                1L << 40,
                "decimal",
                new BigDecimal("12.50"),
                "table",
                Map.of("inner", "text"),
                "list",
                List.of("a", 2)));
        headers.put("nothing", null);
        String id = id("typed");
        BROKER.publish(
                "",
                "script-other",
                persistent().messageId(id).headers(headers).build(),
                steps("permanent", "ok").getBytes(UTF_8));
        String letter =
                "/api/dead-letters/" + API.awaitDeadLetter("script-other", id).getString("id");
        assertThat(API.get(letter).text()).contains("Привет");

        API.post("/api/queues/script-other/pause", "");
        API.post(letter + "/replay", "");
        GetResponse copy = Waiting.patiently()
                .until(() -> BROKER.with(channel -> channel.basicGet("script-other", false)), Objects::nonNull);
        API.post("/api/queues/script-other/resume", "");

        Map<String, Object> copied = new TreeMap<>(copy.getProps().getHeaders());
        copied.keySet().retainAll(headers.keySet());
        assertThat(WireForm.encode(persistent().headers(Headers.plain(copied)).build()))
                .isEqualTo(WireForm.encode(persistent().headers(headers).build()));
        SCRIPT.awaitEffect(id);
        List<JsonObject> seen = SCRIPT.seen(id);
        assertThat(seen.get(1)).isEqualTo(seen.get(0));
        assertThat(seen.get(0).getJsonObject("headers").getString("text")).isEqualTo("Привет");
        assertThat(seen.get(0).getJsonObject("headers").getJsonObject("table").getString("inner"))
                .isEqualTo("text");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "utf8", ""})
    void textIsReadUnderEachNameOfUtf8(String encoding) {
        String id = id("encoding");
        BROKER.publish(
                "",
                "orders",
                persistent()
                        .messageId(id)
                        .contentEncoding(encoding.isEmpty() ? null : encoding)
                        .build(),
                ("{\"order_id\":1,\"customer\":\"" + id + "\",\"note\":\"Привет 你好\"}").getBytes(UTF_8));

        eventually(() -> assertThat(DATABASE.column("select note from orders where customer = ?", id))
                .containsExactly("Привет 你好"));
    }

    @Test
    void anUnknownEncodingIsADeadLetterThatNamesIt() {
        String id = id("klingon");
        BROKER.publish(
                "",
                "orders",
                persistent().messageId(id).contentEncoding("klingon").build(),
                "{\"order_id\":1}".getBytes(UTF_8));

        assertThat(API.awaitDeadLetter("orders", id).getString("error")).contains("content encoding \"klingon\"");
    }

    @Test
    void nulIsStoredWhereverItIsAndKeepsIdsApart() {
        String id = id("nul");
        byte[] body = "{\"steps\":[\"nul\\u0000action\"],\"raw\":1}".getBytes(UTF_8);
        BROKER.publish(
                "",
                "script",
                persistent()
                        .messageId(id + "\0")
                        .type("\0")
                        .headers(Map.of("n\0", "\0"))
                        .build(),
                body);
        BROKER.publish("script", id, steps("ok"));

        JsonObject letter = API.awaitDeadLetter("script", id + "\0");
        assertThat(letter.getString("error")).isEqualTo("unknown action nul␀action");
        assertThat(API.get("/api/dead-letters/" + letter.getString("id") + "/body")
                        .bytes())
                .isEqualTo(body);
        API.get("/api/dead-letters/" + letter.getString("id")).expect(200);
        SCRIPT.awaitEffect(id);
    }

    @Test
    void aHugeIdIsDeduplicatedAndStored() {
        String id = new Random(1)
                .ints(20_000, 'a', 'z')
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
        for (String body : List.of("{\"order_id\":1}", "{\"order_id\":1}", "{\"order_id\":2}")) {
            BROKER.publish(
                    "",
                    "by-header",
                    persistent().headers(Map.of("Event-Id", id.getBytes(UTF_8))).build(),
                    body.getBytes(UTF_8));
        }

        eventually(() -> assertThat(API.deadLetters("by-header"))
                .singleElement()
                .satisfies(letter -> assertThat(letter.getString("reason")).isEqualTo("conflict")));
        assertThat(DATABASE.number("select count(*) from orders where customer = 'by-header'"))
                .isOne();
    }

    @Test
    void aConflictIsDroppedWhereTheQueueSaysSo() {
        API.publish("dropping", "same", "{\"order_id\":1}");
        API.publish("dropping", "same", "{\"order_id\":2}");
        API.publish("dropping", "next", "{\"order_id\":3}");

        API.awaitState("dropping", "next", "processed");
        Shared.awaitIdle("dropping");
        assertThat(DATABASE.column("select order_id from orders where customer = 'dropping' order by 1"))
                .containsExactly(1L, 3L);
        assertThat(API.deadLetters("dropping")).isEmpty();
    }

    @Test
    void aHugeErrorIsCutAndStored() {
        String id = id("huge-error");
        API.publish("script", id, steps("huge-error"));

        JsonObject letter = API.awaitDeadLetter("script", id);
        assertThat(letter.getInt("attemptCount")).isEqualTo(3);
        assertThat(API.get("/api/dead-letters/" + letter.getString("id")).text())
                .contains("Scripted.act")
                .hasSizeLessThan(200_000);
    }

    @Test
    void headersThatNearlyFillAFrameAreRetriedAndKept() {
        String id = id("full-frame");
        String filler = "h".repeat(131_072 - 120);
        BROKER.publish(
                "",
                "script",
                persistent().messageId(id).headers(Map.of("filler", filler)).build(),
                steps("throw").getBytes(UTF_8));

        assertThat(API.awaitDeadLetter("script", id).getInt("attemptCount")).isEqualTo(3);
        assertThat(SCRIPT.seen(id))
                .allSatisfy(seen -> assertThat(seen.getJsonObject("headers").getString("filler"))
                        .isEqualTo(filler));
        assertThat(Shared.SERVER.log()).doesNotContainPattern("warren-(consume|publish) .*lost its connection");
    }

    @Test
    void aRetryOfAnotherAccountsMessageGoesToTheFailingQueueAloneAfterItsFullDelay() throws Exception {
        String account = id("account");
        String id = id("cc");
        BROKER.manage("PUT", "users/" + account, "{\"password\":\"secret\",\"tags\":\"\"}");
        BROKER.permit(account);
        BROKER.with(channel -> channel.queueDeclare(account, true, false, false, null));
        ConnectionFactory factory = BROKER.factory();
        factory.setUsername(account);
        factory.setPassword("secret");
        try (Connection connection = factory.newConnection()) {
            connection
                    .createChannel()
                    .basicPublish(
                            "",
                            "script-other",
                            persistent()
                                    .messageId(id)
                                    .userId(account)
                                    .expiration("30000")
                                    .headers(Map.of("CC", List.of(account)))
                                    .build(),
                            steps("throw", "ok").getBytes(UTF_8));
        }
        API.awaitState("script-other", id, "retrying");
        assertThat(DATABASE.number(
                        "select extract(epoch from due_at - created_at) from warren.held where message_id = ?",
                        id.getBytes(UTF_8)))
                .isGreaterThanOrEqualTo(3600);

        API.post("/api/queues/script-other/pause", "");
        API.post("/api/queues/script-other/retry-now", "");
        GetResponse copy = Waiting.patiently()
                .until(() -> BROKER.with(channel -> channel.basicGet("script-other", false)), Objects::nonNull);
        API.post("/api/queues/script-other/resume", "");

        assertThat(copy.getProps().getExpiration()).isNull();
        SCRIPT.awaitEffect(id);
        assertThat(BROKER.take(account)).isNotNull();
        assertThat(BROKER.take(account)).isNull();
        BROKER.manage("DELETE", "users/" + account, null);
    }

    @Test
    void headersThatPoseAsWarrensOrTheBrokersChangeNothing() {
        String id = id("posing");
        Map<String, Object> headers = Map.of(
                "x-delivery-count",
                "many",
                "warren-copy",
                UUID.randomUUID() + ":1",
                "warren-route",
                7,
                "traceparent",
                List.of(1),
                "warren-key",
                Map.of());
        BROKER.publish(
                "",
                "script",
                persistent().messageId(id).headers(headers).build(),
                steps("throw", "throw", "ok").getBytes(UTF_8));

        SCRIPT.awaitEffect(id);
        assertThat(SCRIPT.calls(id)).isEqualTo(3);
    }
}
