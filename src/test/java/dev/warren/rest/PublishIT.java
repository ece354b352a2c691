package dev.warren.rest;

import static dev.warren.testing.Shared.API;
import static dev.warren.testing.Shared.BROKER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.GetResponse;
import dev.warren.message.ContentEncoding;
import dev.warren.message.Headers;
import dev.warren.testing.Api;
import dev.warren.testing.Shared;
import dev.warren.testing.Waiting;
import jakarta.json.JsonObject;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpRequest;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a publish sends, and every answer that it can get while the broker is well. */
class PublishIT {
    private static final String RAW = "/api/queues/raw/messages";

    @AfterEach
    void nothingElseWasSent() {
        assertThat(BROKER.take("raw")).isNull();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "application/x-www-form-urlencoded",
                "multipart/form-data; boundary=x",
                "not a type",
                "text/plain; charset=nonsense",
                "application/json"
            })
    void theBodyAndItsTypeArriveUnchanged(String type) {
        byte[] body = {'a', '=', '%', 'z', '+', '&', 0, (byte) 0xFF, '\r', '\n'};

        String id = API.post(RAW, body, "Content-Type", type).expect(202).json().getString("id");

        GetResponse message = BROKER.take("raw");
        assertThat(message.getBody()).isEqualTo(body);
        assertThat(message.getProps().getContentType()).isEqualTo(type);
        assertThat(message.getProps().getMessageId()).isEqualTo(id);
        assertThat(message.getProps().getDeliveryMode()).isEqualTo(2);
    }

    @Test
    void requestHeadersBecomeProperties() {
        String trace = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";
        API.post(
                        "/api/exchanges/events/messages?routingKey=raw.%D0%B6",
                        "",
                        "Idempotency-Key",
                        "\"a \\\"b\\\"\"",
                        "Warren-Key",
                        "k",
                        "warren-type",
                        "placed",
                        "Warren-Correlation-Id",
                        "c",
                        "Warren-Priority",
                        "3",
                        "Warren-TTL",
                        "2 H",
                        "Warren-Header-Tenant",
                        "north",
                        "traceparent",
                        trace)
                .expect(202);

        GetResponse message = BROKER.take("raw");
        AMQP.BasicProperties properties = message.getProps();
        assertThat(message.getEnvelope().getRoutingKey()).isEqualTo("raw.ж");
        assertThat(message.getBody()).isEmpty();
        assertThat(List.of(
                        properties.getMessageId(),
                        properties.getType(),
                        properties.getCorrelationId(),
                        properties.getPriority(),
                        properties.getExpiration()))
                .isEqualTo(List.of("a \"b\"", "placed", "c", 3, "7200000"));
        assertThat(Headers.plain(properties.getHeaders()))
                .containsAllEntriesOf(Map.of("warren-key", "k", "Tenant", "north", "traceparent", trace));
    }

    @Test
    void aCompressedBodyIsQueuedAsItIs() {
        byte[] body = ContentEncoding.of("gzip").compress("{\"order_id\":1}".getBytes(UTF_8));
        API.post("/api/queues/raw/messages", body, "Content-Encoding", "gzip").expect(202);

        GetResponse queued = BROKER.take("raw");
        assertThat(queued.getBody()).isEqualTo(body);
        assertThat(queued.getProps().getContentEncoding()).isEqualTo("gzip");
    }

    @Test
    void headersMayBeUtf8() throws IOException {
        assertThat(exchange("Idempotency-Key: заказ-1\r\nContent-Length: 0\r\n\r\n"))
                .contains("202");

        assertThat(BROKER.take("raw").getProps().getMessageId()).isEqualTo("заказ-1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Warren-Delay       | soon                | Warren-Delay
            Warren-Delay       | -5s                 | Warren-Delay
            Warren-Delay       | 99999999999d        | 3650d
            Warren-Deliver-At  | 2031-01-01T09:00:00 | ambiguous
            Warren-Deliver-At  | 2031-02-30T09:00:00Z| Warren-Deliver-At
            Warren-Deliver-At  | 9000-01-01T00:00:00Z| 3650 days
            Warren-TTL         | 5                   | Warren-TTL
            Warren-Priority    | 256                 | 0 to 255
            Warren-Dealy       | 5s                  | unknown
            Warren-Header-CC   | other               | CC
            Warren-Header-warren-copy | x            | warren-copy
            Idempotency-Key    | ""                  | Idempotency-Key
            """)
    void aBadHeaderIsRefusedByName(String name, String value, String detail) {
        assertThat(API.post(RAW, "{}", name, value).problem(400, "invalid")).contains(detail);
    }

    @Test
    void aBodyPastTheLimitIsRefusedBeforeItIsSentOrAsItStreams() throws IOException {
        assertThat(exchange("Content-Length: 9000000000\r\n\r\n")).contains("413");

        byte[] tooLarge = new byte[(1 << 20) + 1];
        assertThat(API.send(
                                "POST",
                                RAW,
                                HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(tooLarge)))
                        .problem(413, "too-large"))
                .contains("1048576", "warren.publish.max-size");

        API.send(
                        "POST",
                        RAW,
                        HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(tooLarge, 0, 1 << 20)))
                .expect(202);
        assertThat(BROKER.take("raw").getBody()).hasSize(1 << 20);
    }

    @Test
    void warrensOwnQueuesAndExchangesAreReserved() {
        API.post("/api/queues/warren.dead/messages", "{}").problem(403, "reserved");
        API.post("/api/exchanges/warren.dead/messages", "{}").problem(403, "reserved");
        API.post("/api/exchanges/amq.default/messages?routingKey=warren.unreadable", "{}")
                .problem(403, "reserved");
    }

    @Test
    void eachOfManyConcurrentCallersGetsItsOwnAnswer() throws Exception {
        String large = "x".repeat(25_000);
        List<Callable<Object>> kinds = List.of(
                () -> API.post("/api/exchanges/events/messages?routingKey=raw.good", "{}")
                        .expect(202),
                () -> API.post("/api/exchanges/events/messages?routingKey=elsewhere", "{}")
                        .problem(404, "unroutable"),
                () -> API.post("/api/queues/missing/messages", "{}").problem(404, "unroutable"),
                () -> API.post("/api/queues/amq.rabbitmq.reply-to.not.valid/messages", "{}")
                        .problem(404, "unroutable"),
                () -> API.post("/api/exchanges/missing/messages?routingKey=raw.good", "{}")
                        .problem(404, "no-exchange"),
                () -> assertThat(API.post("/api/exchanges/events/messages?routingKey=raw." + "k".repeat(252), "{}")
                                .problem(400, "invalid"))
                        .contains("routing key", "255"),
                () -> assertThat(API.post(
                                        RAW,
                                        "{}",
                                        "Warren-Header-A",
                                        large,
                                        "Warren-Header-B",
                                        large,
                                        "Warren-Header-C",
                                        large)
                                .problem(413, "too-large"))
                        .contains("headers"));
        ExecutorService callers = Executors.newFixedThreadPool(12);
        try {
            for (Future<Object> call : callers.invokeAll(Collections.nCopies(25, kinds).stream()
                    .flatMap(List::stream)
                    .toList())) {
                call.get();
            }
        } finally {
            callers.shutdown();
        }

        assertThat((int) BROKER.with(channel -> channel.queuePurge("raw").getMessageCount()))
                .isEqualTo(25);
    }

    @Test
    void ofManyCallersThatFillOneQueueExactlyThoseInItAreAccepted() throws Exception {
        BROKER.with(channel -> channel.queueDeclare(
                "crowded", true, false, false, Map.of("x-max-length", 100, "x-overflow", "reject-publish")));
        Callable<Api.Answer> post = () -> API.post("/api/queues/crowded/messages", "{}");
        List<String> accepted = new ArrayList<>();
        ExecutorService callers = Executors.newFixedThreadPool(32);
        try {
            for (Future<Api.Answer> call : callers.invokeAll(Collections.nCopies(200, post))) {
                if (call.get().status() == 202) {
                    accepted.add(call.get().json().getString("id"));
                } else {
                    call.get().problem(429, "queue-full");
                }
            }
        } finally {
            callers.shutdown();
        }

        assertThat(Stream.generate(() -> BROKER.take("crowded"))
                        .takeWhile(Objects::nonNull)
                        .map(message -> message.getProps().getMessageId()))
                .hasSize(100)
                .containsExactlyInAnyOrderElementsOf(accepted);
        BROKER.with(channel -> channel.queueDelete("crowded"));
    }

    @Test
    void anUnknownQueryParameterIsRefused() {
        assertThat(API.post("/api/exchanges/events/messages?routingkey=raw.a", "{}")
                        .problem(400, "invalid"))
                .contains("routingKey");
    }

    @Test
    void onlyAPublisherOrAnAdminMayPublish() {
        assertThat(API.as(null).post(RAW, "{}").expect(401).header("WWW-Authenticate"))
                .startsWith("Basic");
        new Api(API.base(), "admin", "wrong").post(RAW, "{}").expect(401);
        API.as("viewer").post(RAW, "{}").expect(403);

        API.as("publisher").post(RAW, "{}").expect(202);
        assertThat(BROKER.take("raw")).isNotNull();
    }

    @Test
    void aPageOnAnotherSiteCannotUseACachedLogin() {
        API.post(RAW, "{}", "Sec-Fetch-Site", "cross-site").problem(403, "cross-site");
        API.post(RAW, "{}", "Sec-Fetch-Site", "same-site").problem(403, "cross-site");
        API.post(RAW, "{}", "Origin", "http://other.example").problem(403, "cross-site");
        API.post(RAW, "{}", "Origin", "null").problem(403, "cross-site");

        API.post(RAW, "{}", "Origin", API.base()).expect(202);
        assertThat(BROKER.take("raw")).isNotNull();
    }

    @Test
    void aDelayedMessageWaitsInTheDatabaseUntilItIsDue() {
        Instant due = Instant.now().plusSeconds(1);
        API.publish("raw", "far", "far", "Warren-Delay", "1h");
        API.publish(
                "raw",
                "near",
                "near",
                "Warren-Deliver-At",
                due.atOffset(ZoneOffset.ofHours(2)).toString());

        GetResponse message = Waiting.patiently().until(() -> BROKER.take("raw"), Objects::nonNull);

        assertThat(Instant.now()).isAfter(due);
        assertThat(message.getProps().getMessageId()).isEqualTo("near");
        assertThat(API.message("raw", "far").getString("state")).isEqualTo("scheduled");
    }

    @Test
    void aMalformedBatchIsRefusedWhole() {
        assertThat(API.post("/api/queues/raw/batches", "{\"body\":1}\n{\"bdy\":2}\n")
                        .problem(400, "invalid"))
                .startsWith("Item 1 ");
        assertThat(API.post("/api/queues/raw/batches", "[{\"body\":1},{\"body\":2,\"id\":\"\"}]")
                        .problem(400, "invalid"))
                .startsWith("Item 1");
        assertThat(API.post("/api/queues/raw/batches", "{\"body\":1}\n".repeat(10_001))
                        .problem(413, "too-large"))
                .contains("10000");
        assertThat(API.post("/api/queues/raw/batches", "[{\"body\":1,\"body\":2}]")
                        .problem(400, "invalid"))
                .contains("Duplicate");
        assertThat(API.post("/api/queues/raw/batches?pack=true", "{\"body\":1}").problem(400, "invalid"))
                .contains("handler=none");
    }

    @Test
    void aBatchThatIsNotSafeSaysWhatBecameOfEachItem() {
        Api.Answer answer =
                API.post("/api/queues/missing/batches", "[{\"id\":7,\"body\":1},{\"body\":2}]", "Idempotency-Key", "k");

        answer.problem(404, "unroutable");
        assertThat(answer.json()
                        .getJsonArray("results")
                        .getValuesAs((JsonObject result) -> result.getString("id") + " " + result.getInt("status")))
                .containsExactly("7 404", "k:1 404");
    }

    /** Sends the rest of a request as it is, which the JDK's client would not, and returns the status line. */
    private static String exchange(String rest) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), Shared.SERVER.port())) {
            socket.setSoTimeout(30_000);
            socket.getOutputStream()
                    .write(("POST " + RAW + " HTTP/1.1\r\nHost: localhost\r\nAuthorization: " + API.authorization()
                                    + "\r\n" + rest)
                            .getBytes(UTF_8));
            return new java.io.BufferedReader(new java.io.InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
        }
    }
}
