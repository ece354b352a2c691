package dev.warren.handler.webhook;

import static dev.warren.handler.Jobs.assertOutage;
import static dev.warren.handler.Jobs.assertPermanent;
import static dev.warren.handler.Jobs.assertRetried;
import static dev.warren.testing.Waiting.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.AMQP;
import dev.warren.config.Settings;
import dev.warren.config.Trust;
import dev.warren.handler.InboundMessage;
import dev.warren.handler.Jobs;
import dev.warren.handler.Outcome;
import dev.warren.message.Envelope;
import dev.warren.testing.Proxy;
import dev.warren.testing.TestCertificates;
import dev.warren.testing.WebhookServer;
import dev.warren.testing.WebhookServer.Call;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.TraceFlags;
import io.opentelemetry.api.trace.TraceState;
import io.opentelemetry.context.Context;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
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
    private final ExecutorService executor = Executors.newCachedThreadPool();

    @AutoClose
    private final WebhookServer server = new WebhookServer();

    @AutoClose
    private final WebhookHandler handler = handler(server.url(), Map.of());

    @Test
    void theStandardLibraryVerifiesEachCall() throws Exception {
        String body = "\uFEFF{\"name\": \"Привет 你好\"}\r\n";

        assertThat(handler.handle(Jobs.of("order-17", body, null))).isEqualTo(Outcome.HANDLED);

        Call call = server.calls().get(0);
        call.verify();
        assertThat(call.body()).isEqualTo(body.getBytes(UTF_8));
        assertThat(call.header("webhook-id")).isEqualTo("order-17");
        assertThat(call.header("Content-Type")).isEqualTo("application/json");
    }

    @Test
    void bytesThatAreNotTextAreSignedAsTheyAre() throws Exception {
        byte[] body = {(byte) 0xFF, 0, (byte) 0xC3};
        AMQP.BasicProperties properties = new AMQP.BasicProperties.Builder()
                .contentType("image/png")
                .contentEncoding("gzip")
                .build();

        handler.handle(new InboundMessage(
                "q",
                "a",
                null,
                new Envelope("", "q", properties, body),
                1,
                null,
                Instant.now().plusSeconds(60)));

        Call call = server.calls().get(0);
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(Base64.getDecoder().decode(WebhookServer.SECRET.substring(6)), "HmacSHA256"));
        mac.update(("a." + call.header("webhook-timestamp") + ".").getBytes(UTF_8));
        assertThat(call.header("webhook-signature"))
                .isEqualTo("v1," + Base64.getEncoder().encodeToString(mac.doFinal(body)));
        assertThat(call.body()).isEqualTo(body);
        assertThat(call.header("Content-Type")).isEqualTo("image/png");
        assertThat(call.header("Content-Encoding")).isEqualTo("gzip");
    }

    @Test
    void anyMessageIdGivesOneWebhookIdOfItsOwn() throws Exception {
        String longId = "x".repeat(9000);
        List<String> ids =
                List.of("a", "a\0", "a ", "a.b", "a\r\nX: y", "заказ", Signer.webhookId("a.b"), longId, longId + "y");

        for (String id : ids) {
            handler.handle(Jobs.of(id, "{}", null));
            handler.handle(Jobs.of(id, "{}", null));
        }

        assertThat(server.calls()).allSatisfy(Call::verify);
        assertThat(server.calls().stream().collect(Collectors.groupingBy(call -> call.header("webhook-id"))))
                .hasSameSizeAs(ids)
                .allSatisfy((id, calls) -> assertThat(id).matches("[\\w:~-]{1,130}"));
    }

    @ParameterizedTest
    @ValueSource(ints = {400, 410, 413, 415, 422})
    void someStatusesArePermanent(int status) throws Exception {
        server.answer(status);

        assertPermanent(handler.handle(Jobs.of("{}")), "HTTP " + status);
    }

    @ParameterizedTest
    @ValueSource(ints = {301, 307, 401, 404, 407, 429, 500, 503})
    void theOthersAreRetriedAndNotFollowed(int status) throws Exception {
        server.answer(status, "Location", server.url(), "Retry-After", "7");

        assertThat(assertRetried(handler.handle(Jobs.of("{}")), "HTTP " + status)
                        .notBefore())
                .hasSeconds(7);
        assertThat(server.calls()).hasSize(1);
    }

    @Test
    void aConnectionIsUsedAgain() throws Exception {
        for (int i = 0; i < 10; i++) {
            server.answer(exchange -> {
                exchange.sendResponseHeaders(200, 2);
                exchange.getResponseBody().write("ok".getBytes(UTF_8));
            });
            assertThat(handler.handle(Jobs.of("{}"))).isEqualTo(Outcome.HANDLED);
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

        assertThat(handler.handle(Jobs.of("{}"))).isEqualTo(Outcome.HANDLED);
        until(cutOff::get);
    }

    @Test
    void aSlowAnswerEndsAtTheDeadline() throws Exception {
        handler.handle(Jobs.of("opens the connection"));
        server.answer(exchange -> LockSupport.parkNanos(Duration.ofMinutes(5).toNanos()));

        assertRetried(handler.handle(Jobs.within(Duration.ofMillis(500), "{}")), "did not answer");
    }

    @Test
    void aReceiverThatHangsUpOnOneMessageSpendsAnAttempt() throws Exception {
        server.answer(exchange -> {
            throw new IOException("hanging up");
        });

        assertRetried(handler.handle(Jobs.of("{}")), "broke off");
        assertThat(server.calls()).hasSize(1);
    }

    @Test
    void noConnectionIsAnOutageUntilAProbeGetsThrough() throws Exception {
        handler.handle(Jobs.of("{}"));
        server.stop();

        assertOutage(handler.handle(Jobs.of("{}")), "cannot be reached");
        assertOutage(handler.probe().orElseThrow(), "no connection");

        server.start();
        assertThat(handler.probe()).isEmpty();
        assertThat(server.calls()).hasSize(1);
    }

    @Test
    void aReceiverThatHangsUpOnEverythingIsAnOutageThatNoProbeProlongs() throws Exception {
        try (Proxy proxy = new Proxy(server.port())) {
            WebhookHandler distant = handler("http://127.0.0.1:" + proxy.port() + "/hook", Map.of());
            proxy.refuse();

            assertOutage(distant.handle(Jobs.of("{}")), "cannot be reached");
            assertThat(distant.probe()).isEmpty();
        }
    }

    @Test
    void aMessageThatIsCutOffAgainWhileOthersAreAnsweredSpendsAnAttempt() throws Exception {
        try (Proxy proxy = new Proxy(server.port())) {
            WebhookHandler distant = handler("http://127.0.0.1:" + proxy.port() + "/hook", Map.of());
            InboundMessage cursed = Jobs.of("{}");
            InboundMessage other = Jobs.of("other", "{}", null);
            proxy.refuse();
            assertOutage(distant.handle(cursed), "cannot be reached");
            assertOutage(distant.handle(cursed), "cannot be reached");

            proxy.restore();
            assertThat(distant.handle(other)).isEqualTo(Outcome.HANDLED);
            proxy.refuse();

            assertRetried(distant.handle(cursed), "broke off");
        }
    }

    @Test
    void aLoginInTheAddressIsSentAndNeverShown() throws Exception {
        WebhookHandler secretive =
                handler("http://me:hush%40@localhost:" + server.port() + "/hook/hush?key=hush", Map.of());
        server.answer(500);

        assertThat(secretive.handle(Jobs.of("{}")).toString())
                .contains("localhost")
                .doesNotContain("hush");
        assertThat(server.calls().get(0).header("Authorization")).isEqualTo("Basic bWU6aHVzaEA=");
        assertThat(server.calls().get(0).uri()).hasToString("/hook/hush?key=hush");
        server.stop();
        assertThat(secretive.handle(Jobs.of("{}")).toString())
                .contains("localhost")
                .doesNotContain("hush");
    }

    @Test
    void tlsNeedsATrustedCertificateForTheHostName() throws Exception {
        Map<String, String> trusting =
                Map.of("tls.ca-file", TestCertificates.authority().toString());
        try (WebhookServer secure = new WebhookServer(true)) {
            assertOutage(handler(secure.url(), Map.of()).handle(Jobs.of("{}")), "certification path");
            WebhookHandler misnamed = handler(secure.url().replace("localhost", "127.0.0.1"), trusting);
            assertOutage(misnamed.handle(Jobs.of("{}")), "No subject alternative names");
            assertThat(misnamed.probe()).isPresent();
            assertThat(secure.calls()).isEmpty();

            assertThat(handler(secure.url(), trusting).handle(Jobs.of("{}"))).isEqualTo(Outcome.HANDLED);
        }
    }

    @Test
    void theTraceGoesOn() throws Exception {
        SpanContext span =
                SpanContext.create("1".repeat(32), "2".repeat(16), TraceFlags.getSampled(), TraceState.getDefault());

        Context.root()
                .with(Span.wrap(span))
                .wrap(() -> handler.handle(Jobs.of("{}")))
                .call();

        assertThat(server.calls().get(0).header("traceparent"))
                .isEqualTo("00-" + span.getTraceId() + "-" + span.getSpanId() + "-01");
    }

    @Test
    void closingLeavesNoThread() throws Exception {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        handler.handle(Jobs.of("{}"));
        List<Thread> started = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !before.contains(thread) && thread.getName().startsWith("HttpClient"))
                .toList();
        assertThat(started).hasSize(1);

        handler.close();

        until(() -> {
            System.gc();
            return !started.get(0).isAlive();
        });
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

    private WebhookHandler handler(String url, Map<String, String> more) {
        Map<String, String> keys = new HashMap<>(Map.of("queue.q.url", url, "queue.q.secret", WebhookServer.SECRET));
        keys.putAll(more);
        Settings settings = Jobs.settings(keys);
        return new WebhookHandler(settings.queues().get(0), Trust.context(settings), executor);
    }
}
