package dev.warren.handler.webhook;

import static dev.warren.handler.HandlerFixtures.assertOutage;
import static dev.warren.handler.HandlerFixtures.assertPermanent;
import static dev.warren.handler.HandlerFixtures.assertRetried;
import static dev.warren.testing.Waiting.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.AMQP;
import dev.warren.config.Settings;
import dev.warren.config.Trust;
import dev.warren.handler.HandlerFixtures;
import dev.warren.handler.InboundMessage;
import dev.warren.handler.Outcome;
import dev.warren.message.Envelope;
import dev.warren.testing.Proxy;
import dev.warren.testing.RawHttpServer;
import dev.warren.testing.TestCertificates;
import dev.warren.testing.WebhookServer;
import dev.warren.testing.WebhookServer.Call;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.TraceFlags;
import io.opentelemetry.api.trace.TraceState;
import io.opentelemetry.context.Context;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(50)
class WebhookHandlerTest {
    @AutoClose("shutdownNow")
    private final ScheduledExecutorService scheduler = Executors.newSingleThreadScheduledExecutor();

    @AutoClose("shutdownNow")
    private final ExecutorService workers = Executors.newCachedThreadPool();

    private volatile Duration skipped = Duration.ZERO;

    @AutoClose
    private final WebhookServer server = new WebhookServer();

    @AutoClose
    private final WebhookHandler handler = handler(server.url(), Map.of());

    @Test
    void theStandardLibraryVerifiesEachCall() throws Exception {
        String body = "\uFEFF{\"name\": \"Привет 你好\"}\r\n";

        assertThat(handler.handle(HandlerFixtures.of("order-17", body, null))).isEqualTo(Outcome.HANDLED);

        Call call = server.calls().get(0);
        call.verify();
        assertThat(call.body()).isEqualTo(body.getBytes(UTF_8));
        assertThat(call.header("Warren-Message-Id")).isEqualTo("order-17");
        assertThat(call.header("Content-Type")).isEqualTo("application/json");
    }

    @Test
    void bytesThatAreNotTextAreSignedAsTheyAre() throws Exception {
        byte[] body = {(byte) 0xFF, 0, (byte) 0xC3};
        AMQP.BasicProperties properties = new AMQP.BasicProperties.Builder()
                .contentType("image/png")
                .contentEncoding("gzip")
                .build();

        handler.handle(message("q", properties, body));

        Call call = server.calls().get(0);
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(Base64.getDecoder().decode(WebhookServer.SECRET.substring(6)), "HmacSHA256"));
        mac.update((call.header("webhook-id") + "." + call.header("webhook-timestamp") + ".").getBytes(UTF_8));
        assertThat(call.header("webhook-signature"))
                .isEqualTo("v1," + Base64.getEncoder().encodeToString(mac.doFinal(body)));
        assertThat(call.body()).isEqualTo(body);
        assertThat(call.header("Content-Type")).isEqualTo("image/png");
        assertThat(call.header("Content-Encoding")).isEqualTo("gzip");
    }

    @Test
    void anyMessageIdHasOneWebhookIdOfItsOwn() throws Exception {
        String longId = "x".repeat(9000);
        List<String> ids = List.of("a", "a\0", "a ", "a.b", "a\r\nX: y", "заказ", "a%20", longId, longId + "y");

        for (String id : ids) {
            handler.handle(HandlerFixtures.of(id, "{}", null));
            handler.handle(HandlerFixtures.of(id, "{}", null));
        }

        assertThat(server.calls()).allSatisfy(Call::verify);
        assertThat(server.calls().stream().collect(Collectors.groupingBy(call -> call.header("webhook-id"))))
                .hasSameSizeAs(ids)
                .allSatisfy((id, calls) -> assertThat(id).matches("\\w{1,64}"));
        assertThat(server.calls().stream()
                        .map(call -> call.header("Warren-Message-Id"))
                        .distinct())
                .containsExactly(
                        "a", "a%00", "a%20", "a.b", "a%0D%0AX:%20y", "%D0%B7%D0%B0%D0%BA%D0%B0%D0%B7", "a%2520", null);
    }

    @Test
    void twoQueuesSendOneMessageIdUnderDifferentWebhookIds() throws Exception {
        handler.handle(message("placed", new AMQP.BasicProperties(), new byte[0]));
        handler.handle(message("paid", new AMQP.BasicProperties(), new byte[0]));

        assertThat(server.calls()).extracting(call -> call.header("webhook-id")).doesNotHaveDuplicates();
        // Receivers store the id, so no later version may derive another.
        assertThat(server.calls().get(0).header("webhook-id")).isEqualTo("msg_21c55cf5f46c4212249fc8fe21db3bf5");
    }

    @Test
    void anAmqp10StringGoesAsItsText() throws Exception {
        byte[] framed = {0, 0x53, 0x77, (byte) 0xA1, 2, 'h', 'i'};

        handler.handle(
                message("q", new AMQP.BasicProperties.Builder().type("amqp-1.0").build(), framed));

        Call call = server.calls().get(0);
        call.verify();
        assertThat(call.body()).asString(UTF_8).isEqualTo("hi");
        assertThat(call.header("Content-Type")).isEqualTo("text/plain; charset=UTF-8");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            application/json                  | gzip, UTF-8     | gzip:{}   | application/json                     | gzip
            text/plain                        | GZIP:ISO-8859-1 | gzip:a    | text/plain; charset=ISO-8859-1       | gzip
            application/json                  | x-gzip          | gzip:{}   | application/json                     | gzip
            application/json                  | application/gzip | gzip:{}  | application/json                     | gzip
            application/json                  | zlib            | bytes     | application/json                     | deflate
            application/json                  | lz4, utf-8      | bytes     | application/json                     | lz4
            application/json                  | base64          | e30=      | application/json                     | base64
            application/json                  | utf8            | {}        | application/json                     |
            application/json                  | string          | {}        | application/json                     |
            application/x-protobuf            | binary          | bytes     | application/x-protobuf               |
            text/xml                          | latin-1         | <a/>      | text/xml; charset=ISO-8859-1         |
            text/xml;charset=UTF-16           | UTF-8           | <a/>      | text/xml;charset=UTF-16              |
            application/x-www-form-urlencoded |                 | {"a":"="} | application/json                     |
            application/x-www-form-urlencoded | gzip            | gzip:[1]  | application/json                     | gzip
            application/x-www-form-urlencoded |                 | <a b="c"/> | text/plain; charset=UTF-8           |
            application/x-www-form-urlencoded |                 | a[0]=b c  | application/x-www-form-urlencoded    |
            json                              |                 | {}        | application/json                     |
                                              |                 | long      | application/json                     |
                                              |                 | {broken   | text/plain; charset=UTF-8            |
                                              | gzip            | gzip:a    | text/plain; charset=UTF-8            | gzip
                                              |                 | bytes     | application/octet-stream             |
            """)
    void contentHeadersAreTrueOfTheBody(
            String type, String encoding, String content, String sentType, String sentEncoding) throws Exception {
        AMQP.BasicProperties properties = new AMQP.BasicProperties.Builder()
                .contentType(type)
                .contentEncoding(encoding)
                .build();
        byte[] body = body(content);

        handler.handle(message("q", properties, body));

        Call call = server.calls().get(0);
        assertThat(call.header("Content-Type")).isEqualTo(sentType);
        assertThat(call.header("Content-Encoding")).isEqualTo(sentEncoding);
        assertThat(call.body()).isEqualTo(body);
    }

    @ParameterizedTest
    @ValueSource(ints = {400, 410, 413, 415, 422})
    void someStatusesArePermanent(int status) throws Exception {
        server.answer(status);

        assertPermanent(handler.handle(HandlerFixtures.of("{}")), "HTTP " + status);
    }

    @ParameterizedTest
    @ValueSource(ints = {301, 307, 401, 404, 407, 408, 429, 500, 503, 504})
    void theOthersAreRetriedAndNotFollowed(int status) throws Exception {
        server.answer(status, "Location", server.url(), "Retry-After", "7.0");

        assertThat(assertRetried(handler.handle(HandlerFixtures.of("{}")), "HTTP " + status)
                        .notBefore())
                .hasSeconds(7);
        assertThat(server.calls()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {401, 403, 407, 502, 521})
    void aRefusalOfWarrenOrAGatewaysFailureIsAnOutage(int status) throws Exception {
        server.answer(status, "WWW-Authenticate", "Basic realm=\"hooks\"");

        assertRetried(
                assertOutage(handler.handle(HandlerFixtures.of("{}")), "HTTP " + status)
                        .ifOthersSucceed(),
                "HTTP " + status);
        assertThat(server.calls()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"429, 60, 60", "503, '', 1", "504, '', 1", "403, 60, 60"})
    void callsPauseWhenThreeMessagesInARowAreToldToSlowDown(int status, String retryAfter, int seconds)
            throws Exception {
        for (String id : List.of("a", "a", "a", "b")) {
            assertRetried(answered(id, status, retryAfter), "HTTP " + status);
        }
        assertOutage(answered("c", status, retryAfter), "HTTP " + status);

        skipped = Duration.ofSeconds(seconds).minusMillis(1);
        assertOutage(handler.handle(HandlerFixtures.of("{}")), "pause");
        assertOutage(handler.probe().orElseThrow(), "pause");
        assertThat(server.calls()).hasSize(5);

        skipped = Duration.ofSeconds(seconds);
        assertThat(handler.probe()).isEmpty();
        assertThat(handler.handle(HandlerFixtures.of("{}"))).isEqualTo(Outcome.HANDLED);
        assertRetried(answered("d", status, retryAfter), "HTTP " + status);
    }

    @Test
    void aPauseEndsAfterFiveMinutesButItsMessagesWaitAsLongAsAsked() throws Exception {
        for (String id : List.of("a", "b", "c")) {
            assertThat(assertRetried(answered(id, 429, "1800"), "429").notBefore())
                    .hasMinutes(30);
        }
        assertThat(handler.probe()).isPresent();

        skipped = Duration.ofMinutes(5);
        assertThat(handler.probe()).isEmpty();
    }

    @Test
    void failuresOfSingleMessagesNeverPauseCalls() throws Exception {
        for (int i = 0; i < 8; i++) {
            assertRetried(answered("id-" + i, i < 4 ? 500 : 404, "60"), "HTTP");
        }
        assertThat(handler.probe()).isEmpty();
    }

    @Test
    void callsRunSideBySide() throws Exception {
        Phaser allArrived = new Phaser(40);
        for (int i = 0; i < 40; i++) {
            server.answer(exchange -> {
                allArrived.arriveAndAwaitAdvance();
                exchange.sendResponseHeaders(204, -1);
            });
        }

        assertThat(sideBySide(handler, 40, 1)).containsOnly(Outcome.HANDLED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"HTTP/1.0 200 OK", "HTTP/1.1 200 OK"})
    void aReceiverThatClosesAfterEachResponseCostsNoAttempt(String statusLine) throws Exception {
        try (RawHttpServer closing = new RawHttpServer(socket -> {
            RawHttpServer.respond(socket, statusLine);
            // It closes only when the client does, or sends its next request, which is the worst moment.
            socket.getInputStream().read();
        })) {
            assertThat(sideBySide(handler(closing.url(), Map.of()), 20, 5)).containsOnly(Outcome.HANDLED);
            assertThat(closing.requests()).hasSize(100);
        }
    }

    @Test
    void aResponseCountsThoughTheReceiverClosesWithoutReadingTheBody() throws Exception {
        try (RawHttpServer strict = new RawHttpServer(socket -> RawHttpServer.respond(socket, "HTTP/1.0 413 No"))) {
            assertPermanent(
                    handler(strict.url(), Map.of()).handle(HandlerFixtures.of("x".repeat(12 << 20))), "HTTP 413");
        }
    }

    @Test
    void aCallThatBreaksAKeptConnectionIsRepeatedOnlyOnce() throws Exception {
        handler.handle(HandlerFixtures.of("opens the connection"));
        for (int i = 0; i < 3; i++) {
            server.answer(exchange -> {
                throw new IOException("disconnecting");
            });
        }

        assertRetried(handler.handle(HandlerFixtures.of("{}")), "closed the connection");
        assertThat(server.calls())
                .extracting(call -> call.header("webhook-id"))
                .hasSize(3)
                .containsOnly(server.calls().get(0).header("webhook-id"));
    }

    @Test
    void anInterruptEndsACallAndSpendsNoAttempt() throws Exception {
        server.answer(exchange -> LockSupport.parkNanos(Duration.ofMinutes(5).toNanos()));
        Future<Outcome> call = workers.submit(() -> handler.handle(HandlerFixtures.of("{}")));
        until(() -> server.calls().size() == 1);

        workers.shutdownNow();

        assertOutage(call.get(), "interrupted");
    }

    @Test
    void aHostWithAnUnderscoreIsCalledThroughTheProxyOfTheEnvironment() throws Exception {
        try (RawHttpServer proxy = new RawHttpServer(socket -> RawHttpServer.respond(socket, "HTTP/1.0 200 OK"))) {
            WebhookHandler proxied = handler(
                    "http://shop_hooks:8080//я?a=%2F",
                    Map.of(), Map.of("http_proxy", "me:hush@127.0.0.1:" + proxy.port()));

            assertThat(proxied.handle(HandlerFixtures.of("{}"))).isEqualTo(Outcome.HANDLED);
            assertThat(proxy.requests())
                    .singleElement()
                    .asString()
                    .startsWith("POST http://shop_hooks:8080//%D1%8F?a=%2F HTTP/1.1")
                    .contains("Host: shop_hooks:8080", "Proxy-Authorization: Basic bWU6aHVzaA==");
        }
    }

    @Test
    void aProxyThatRefusesTheTunnelIsAnOutageWhateverItsStatus() throws Exception {
        try (RawHttpServer proxy = new RawHttpServer(socket -> RawHttpServer.respond(socket, "HTTP/1.0 400 No"))) {
            WebhookHandler proxied = handler(
                    "https://hooks.invalid/hush",
                    Map.of(),
                    Map.of("HTTPS_PROXY", "http://me:hush@127.0.0.1:" + proxy.port()));

            assertThat(assertOutage(proxied.handle(HandlerFixtures.of("{}")), "the proxy answered HTTP 400")
                            .cause())
                    .contains("127.0.0.1:" + proxy.port())
                    .doesNotContain("hush");
            assertThat(proxied.probe()).isPresent();
            assertThat(proxy.requests().get(0))
                    .startsWith("CONNECT hooks.invalid:443 ")
                    .contains("Proxy-Authorization: Basic bWU6aHVzaA==");
        }
    }

    @Test
    void aConnectionIsUsedAgain() throws Exception {
        for (int i = 0; i < 10; i++) {
            server.answer(exchange -> {
                exchange.sendResponseHeaders(200, 2);
                exchange.getResponseBody().write("ok".getBytes(UTF_8));
            });
            assertThat(handler.handle(HandlerFixtures.of("{}"))).isEqualTo(Outcome.HANDLED);
        }

        assertThat(server.calls().stream().map(Call::clientPort).distinct()).hasSizeLessThan(10);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 20_000_000})
    void anEndlessAnswerIsCutOffAndItsStatusCounts(int nanosBetweenBytes) throws Exception {
        AtomicBoolean cutOff = new AtomicBoolean();
        server.answer(exchange -> {
            exchange.sendResponseHeaders(200, 0);
            try (OutputStream out = exchange.getResponseBody()) {
                while (true) {
                    out.write('x');
                    out.flush();
                    LockSupport.parkNanos(nanosBetweenBytes);
                }
            } finally {
                cutOff.set(true);
            }
        });

        assertThat(handler.handle(HandlerFixtures.of("{}"))).isEqualTo(Outcome.HANDLED);
        until(cutOff::get);
    }

    @Test
    void aSlowAnswerEndsAtTheDeadline() throws Exception {
        handler.handle(HandlerFixtures.of("opens the connection"));
        server.answer(exchange -> LockSupport.parkNanos(Duration.ofMinutes(5).toNanos()));

        assertRetried(handler.handle(HandlerFixtures.within(Duration.ofMillis(500), "{}")), "did not answer");
    }

    @Test
    void aReceiverThatDisconnectsOnOneMessageSpendsAnAttempt() throws Exception {
        server.answer(exchange -> {
            throw new IOException("disconnecting");
        });

        assertRetried(handler.handle(HandlerFixtures.of("{}")), "closed the connection");
        assertThat(server.calls()).hasSize(1);
    }

    @Test
    void noConnectionIsAnOutageUntilAProbeSucceeds() throws Exception {
        handler.handle(HandlerFixtures.of("{}"));
        server.stop();

        assertOutage(handler.handle(HandlerFixtures.of("{}")), "cannot be reached");
        assertOutage(handler.probe().orElseThrow(), "no connection");

        server.start();
        assertThat(handler.probe()).isEmpty();
        assertThat(server.calls()).hasSize(1);
    }

    @Test
    void aReceiverThatDisconnectsOnEverythingIsAnOutageButPassesTheProbe() throws Exception {
        try (Proxy proxy = new Proxy(server.port())) {
            WebhookHandler proxied = handler("http://127.0.0.1:" + proxy.port() + "/hook", Map.of());
            proxy.refuse();

            assertRetried(
                    assertOutage(proxied.handle(HandlerFixtures.of("{}")), "cannot be reached")
                            .ifOthersSucceed(),
                    "closed the connection");
            assertThat(proxied.probe()).isEmpty();
        }
    }

    @Test
    void aHandshakeThatIsNeverAnsweredIsAnOutage() throws Exception {
        try (Proxy proxy = new Proxy(server.port())) {
            proxy.silence();
            WebhookHandler proxied = handler("https://localhost:" + proxy.port() + "/hook", Map.of());

            assertOutage(proxied.handle(HandlerFixtures.within(Duration.ofSeconds(1), "{}")), "in time");
        }
    }

    @Test
    void aLoginInTheAddressIsSentAndNeverShown() throws Exception {
        WebhookHandler withLogin =
                handler("http://me:hush%40@localhost:" + server.port() + "/hook/hush?key=hush", Map.of());
        server.answer(500);

        assertThat(withLogin.handle(HandlerFixtures.of("{}")).toString())
                .contains("localhost")
                .doesNotContain("hush");
        assertThat(server.calls().get(0).header("Authorization")).isEqualTo("Basic bWU6aHVzaEA=");
        assertThat(server.calls().get(0).uri()).hasToString("/hook/hush?key=hush");
        server.stop();
        assertThat(withLogin.handle(HandlerFixtures.of("{}")).toString())
                .contains("localhost")
                .doesNotContain("hush");
    }

    @Test
    void tlsNeedsATrustedCertificateForTheHostName() throws Exception {
        Map<String, String> trusting =
                Map.of("tls.ca-file", TestCertificates.authority().toString());
        try (WebhookServer secure = new WebhookServer(true)) {
            assertOutage(handler(secure.url(), Map.of()).handle(HandlerFixtures.of("{}")), "certification path");
            WebhookHandler misnamed = handler(secure.url().replace("localhost", "127.0.0.1"), trusting);
            assertOutage(misnamed.handle(HandlerFixtures.of("{}")), "No subject alternative names");
            assertThat(misnamed.probe()).isPresent();
            assertThat(secure.calls()).isEmpty();

            assertThat(handler(secure.url(), trusting).handle(HandlerFixtures.of("{}")))
                    .isEqualTo(Outcome.HANDLED);
        }
    }

    @Test
    void theTraceIsPropagated() throws Exception {
        SpanContext span =
                SpanContext.create("1".repeat(32), "2".repeat(16), TraceFlags.getSampled(), TraceState.getDefault());

        Context.root()
                .with(Span.wrap(span))
                .wrap(() -> handler.handle(HandlerFixtures.of("{}")))
                .call();

        assertThat(server.calls().get(0).header("traceparent"))
                .isEqualTo("00-" + span.getTraceId() + "-" + span.getSpanId() + "-01");
    }

    @Test
    void closingLeavesNoConnection() throws Exception {
        try (Proxy proxy = new Proxy(server.port())) {
            WebhookHandler proxied = handler("http://127.0.0.1:" + proxy.port() + "/hook", Map.of());
            proxied.handle(HandlerFixtures.of("{}"));
            assertThat(proxy.openConnections()).isPositive();

            proxied.close();

            until(() -> proxy.openConnections() == 0);
        }
    }

    @Test
    void httpsToAHostWithAnUnderscoreIsRefusedWithTheCause() {
        assertThatThrownBy(() -> handler("https://shop_hooks/", Map.of())).hasMessageContaining("no underscore");
    }

    @ParameterizedTest
    @CsvSource({
        "url, ftp://hush@localhost/",
        "url, localhost/hush",
        "url, http://local host/hush",
        "secret, hush",
        "secret, whsec_",
        "secret, whsec_hush!"
    })
    void aWrongSettingIsNamedAndNotShown(String key, String value) {
        assertThatThrownBy(() -> handler(server.url(), Map.of("queue.q." + key, value)))
                .hasMessageStartingWith("warren.queue.q." + key + " is wrong")
                .hasMessageNotContaining("hush");
    }

    private Outcome answered(String id, int status, String retryAfter) throws Exception {
        server.answer(status, "Retry-After", retryAfter);
        return handler.handle(HandlerFixtures.of(id, "{}", null));
    }

    private List<Outcome> sideBySide(WebhookHandler target, int threads, int callsEach) throws Exception {
        List<Outcome> outcomes = new CopyOnWriteArrayList<>();
        Callable<Void> worker = () -> {
            for (int i = 0; i < callsEach; i++) {
                outcomes.add(target.handle(HandlerFixtures.of("{}")));
            }
            return null;
        };
        for (Future<Void> done : workers.invokeAll(Collections.nCopies(threads, worker))) {
            done.get();
        }
        return outcomes;
    }

    private static byte[] body(String content) throws IOException {
        if (content.startsWith("gzip:")) {
            ByteArrayOutputStream compressed = new ByteArrayOutputStream();
            try (OutputStream out = new GZIPOutputStream(compressed)) {
                out.write(content.substring("gzip:".length()).getBytes(UTF_8));
            }
            return compressed.toByteArray();
        }
        return switch (content) {
            case "bytes" -> new byte[] {8, (byte) 0x96, 1};
            case "long" -> ("[ \"" + "я".repeat(20_000) + "\"]").getBytes(UTF_8);
            default -> content.getBytes(UTF_8);
        };
    }

    private static InboundMessage message(String queue, AMQP.BasicProperties properties, byte[] body) {
        Envelope envelope = new Envelope("", queue, properties, body);
        return new InboundMessage(
                queue, "order-1", null, envelope, 1, null, Instant.now().plusSeconds(60));
    }

    private WebhookHandler handler(String url, Map<String, String> more) {
        return handler(url, more, Map.of());
    }

    private WebhookHandler handler(String url, Map<String, String> more, Map<String, String> environment) {
        Map<String, String> keys = new HashMap<>(Map.of("queue.q.url", url, "queue.q.secret", WebhookServer.SECRET));
        keys.putAll(more);
        Settings settings = HandlerFixtures.settings(keys);
        Instant start = Instant.now();
        return new WebhookHandler(
                settings.queues().get(0).keys(),
                Trust.context(settings),
                environment,
                scheduler,
                () -> start.plus(skipped));
    }
}
