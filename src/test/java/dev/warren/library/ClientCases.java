package dev.warren.library;

import static dev.warren.library.LibraryIT.servers;
import static dev.warren.testing.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.GetResponse;
import dev.warren.binding.BodyCodec;
import dev.warren.testing.Api;
import dev.warren.testing.LocalRepository;
import dev.warren.testing.Proxy;
import dev.warren.testing.Waiting;
import example.caller.Calls;
import jakarta.json.Json;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** The client JAR, in an application with no broker and no persistence unit, against the stock server. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ClientCases {
    private Variant caller;

    @BeforeAll
    void deploy() throws IOException {
        caller = new Variant(servers, "caller", LocalRepository.CLIENT, "", Calls.class);
        assertThat(caller.deploy()).as(caller::log).isTrue();
        assertThat(caller.log()).doesNotContain("CWNEN00");
    }

    @AfterAll
    void undeploy() throws IOException {
        caller.close();
    }

    @BeforeEach
    void emptyQueue() {
        servers.broker.with(channel -> channel.queuePurge("remote"));
    }

    @Test
    void everyPartOfAMessageArrives() {
        String id = " Ü \"quoted\" \\ 注文 ";
        JsonObject answer = call(
                null,
                "publish",
                Map.of(
                        "exchange",
                        "remote-events",
                        "to",
                        "remote.a+b %41&c",
                        "body",
                        "Grüße",
                        "id",
                        id,
                        "key",
                        "Ключ",
                        "colour",
                        "grün €"));

        assertThat(answer.getString("result", answer.toString())).isEqualTo(id);
        GetResponse message = servers.broker.take("remote");
        assertThat(message.getBody()).asString(UTF_8).isEqualTo("Grüße");
        assertThat(message.getEnvelope().getRoutingKey()).isEqualTo("remote.a+b %41&c");
        assertThat(message.getProps())
                .extracting("messageId", "type", "correlationId", "priority", "expiration")
                .containsExactly(id, "kind", "thread-1", 3, "300000");
        assertThat(message.getProps().getHeaders().get("warren-key")).hasToString("Ключ");
        assertThat(message.getProps().getHeaders().get("Colour")).hasToString("grün €");
    }

    @Test
    void bytesHaveNoContentTypeAsFromThePublisher() {
        result("publish", Map.of("to", "remote", "body", "x", "bytes", true));

        GetResponse message = servers.broker.take("remote");
        assertThat(message.getBody()).asString(UTF_8).isEqualTo("x");
        assertThat(message.getProps().getContentType()).isNull();
    }

    @Test
    void aBatchGetsItsIdsFromItsOwn() {
        List<?> items = List.of(Map.of("body", Map.of("n", 1)), Map.of("id", "own", "body", "two"));

        assertThat(result("publishBatch", "remote", "batch", items, false)).hasToString("[\"batch:0\",\"own\"]");
        assertThat(List.of(servers.takeText("remote"), servers.takeText("remote")))
                .containsExactly("{\"n\":1}", "\"two\"");
    }

    @Test
    void whatIsRefusedIsNotSent() {
        assertThat(failure(null, Map.of("to", "nowhere", "body", "x", "id", "a")))
                .isEqualTo("NotSentException 404 unroutable a");
        assertThat(failure(null, Map.of("to", "remote", "body", "x".repeat(70_000), "id", "b")))
                .isEqualTo("NotSentException 413 too-large b");
        assertThat(failure(null, Map.of("to", "remote", "body", "x", "id", "c", "colour", "red\r\nWarren-Delay: 1h")))
                .isEqualTo("NotSentException 0 invalid c");
        assertThat(servers.broker.take("remote")).isNull();
        assertThat(call(null, "queues")).containsEntry("problem", Json.createValue("403 forbidden"));
    }

    @Test
    void noConnectionIsNotSent() throws IOException {
        int closedPort;
        try (ServerSocket own = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            closedPort = own.getLocalPort();
        }
        assertThat(failure("http://127.0.0.1:" + closedPort, Map.of("to", "remote", "body", "x", "id", "d")))
                .isEqualTo("NotSentException 0 unreachable d");
    }

    @Test
    void aLostAnswerIsUnconfirmedAndNamesTheIdThatArrived() throws IOException {
        try (Proxy network = new Proxy(servers.stock.port())) {
            network.loseReplyTo(request -> request.contains("lost answer"));

            String failure =
                    failure("http://127.0.0.1:" + network.port(), Map.of("to", "remote", "body", "lost answer"));

            GetResponse arrived = Waiting.patiently().until(() -> servers.broker.take("remote"), Objects::nonNull);
            assertThat(failure)
                    .isEqualTo("UnconfirmedException 0 no-answer "
                            + arrived.getProps().getMessageId());
        }
    }

    @Test
    void aDelayedMessageCanBeAskedAfterAndCancelled() {
        String id = "a+b %41&c={d}";
        result("publish", Map.of("to", "payload", "body", "x", "id", id, "delayed", true));

        assertThat(object("message", "payload", id).getString("state")).isEqualTo("scheduled");
        assertThat(first("pending", "payload", "scheduled", null).getString("messageId"))
                .isEqualTo(id);
        assertThat(object("cancel", "payload", id).getInt("cancelled")).isEqualTo(1);
    }

    @Test
    void queuesAreListedAndControlled() {
        assertThat(call(servers.stock.api().base(), "queues").getString("text"))
                .contains("QueueStatus[name=orders, state=running");
        assertThat(object("pause", "deliveries").getString("state")).isEqualTo("paused");
        assertThat(object("queue", "deliveries").getString("state")).isEqualTo("paused");
        assertThat(object("resume", "deliveries").getString("state")).isNotEqualTo("paused");
        assertThat(first("audit", (Object) null).getString("action")).isEqualTo("resume");
        assertThat(object("retryNow", "deliveries").getInt("due")).isZero();
        assertThat(object("doctor").getJsonArray("unchecked").getJsonObject(0).getString("why"))
                .isNotBlank();
        assertThat(call(servers.stock.api().base(), "queue", "no such").getString("problem"))
                .isEqualTo("404 not-found");
    }

    @Test
    void deadLettersAreFoundReadAndReplayed() {
        servers.broker.publish("payload", "by-client", "permanent");
        servers.stock.api().awaitDeadLetter("payload", "by-client");
        Map<String, String> filter = Map.of("queue", "payload", "text", "by-client");

        String id = first("deadLetters", filter, null).getString("id");
        assertThat(first("deadLetterGroups", filter, null).getInt("count")).isEqualTo(1);
        assertThat(object("deadLetter", id)
                        .getJsonArray("attempts")
                        .getJsonObject(0)
                        .getString("error"))
                .isEqualTo("no retry can help");
        assertThat(result("deadLetterBody", id)).hasToString("\"permanent\"");
        String group = first("deadLetterGroups", filter, null).getString("group");
        assertThat(object("setNote", group, "Jürgen knows").getValue("/note/text"))
                .hasToString("\"Jürgen knows\"");
        assertThat(object("removeNote", group).toString()).doesNotContain("Jürgen");
        assertThat(result("export", filter).toString()).contains(id, "cGVybWFuZW50");
        assertThat(call(servers.stock.api().base(), "setOrigin", id, "other", false)
                        .getString("problem"))
                .isEqualTo("409 not-open");
        assertThat(object("discard", id).getString("state")).isEqualTo("discarded");
        assertThat(call(servers.stock.api().base(), "replay", id).getString("problem"))
                .isEqualTo("409 not-open");
        assertThat(object("restore", id).getString("state")).isEqualTo("dead");

        assertThat(object("discardAll", Map.of("queue", "payload", "text", "by-client", "dryRun", true))
                        .getInt("total"))
                .isEqualTo(1);
        String job = object("replayAll", Map.of("queue", "payload", "text", "by-client", "dryRun", false))
                .getString("id");
        eventually(() ->
                assertThat(object("replayProgress", job).getInt("failedAgain")).isEqualTo(1));
        result("replayEdited", id, "fine");
        servers.stock.api().awaitState("payload", "by-client", "processed");
        call(servers.stock.api().base(), "erase", id);
        servers.stock.api().get("/api/dead-letters/" + id).expect(404);
    }

    private static String failure(String url, Map<String, ?> message) {
        JsonObject answer = call(url, "publish", message);
        assertThat(answer).containsKeys("problem", "id");
        return answer.getString("thrown") + " " + answer.getString("problem") + " " + answer.getString("id");
    }

    private static JsonObject first(String method, Object... arguments) {
        return object(method, arguments).getJsonArray("items").getJsonObject(0);
    }

    private static JsonObject object(String method, Object... arguments) {
        return result(method, arguments).asJsonObject();
    }

    /** As the admin. */
    private static JsonValue result(String method, Object... arguments) {
        JsonObject answer = call(servers.stock.api().base(), method, arguments);
        assertThat(answer).containsKey("result");
        return answer.get("result");
    }

    private static JsonObject call(String url, String method, Object... arguments) {
        return servers.shopApi()
                .post(
                        "/caller/calls/" + method + (url == null ? "" : "?url=" + Api.encode(url)),
                        BodyCodec.toJson(arguments))
                .expect(200)
                .json();
    }
}
