package dev.warren.operations;

import static dev.warren.testing.Waiting.eventually;
import static dev.warren.testing.Waiting.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.console.ConsoleUser;
import dev.warren.message.WireForm;
import dev.warren.operations.app.Forwarder;
import dev.warren.testing.Api;
import dev.warren.testing.Proxy;
import dev.warren.testing.SmtpServer;
import dev.warren.testing.TestBroker;
import dev.warren.testing.TestDatabase;
import dev.warren.testing.WarrenServer;
import dev.warren.testing.Wars;
import dev.warren.testing.WebhookServer;
import jakarta.json.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/** What needs a server with other settings, or harms it: traces, a crash during a replay, and status in an outage. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class OwnServerIT {
    private static final String TRACE = "0123456789abcdef0123456789abcdef";
    private static final int LETTERS = 4_000;

    @AutoClose
    private final TestBroker broker = new TestBroker();

    @AutoClose
    private final TestDatabase database = TestDatabase.create();

    @AutoClose
    private final Proxy toBroker = new Proxy(broker.port());

    @AutoClose
    private final Proxy toDatabase = new Proxy(database.port());

    @AutoClose
    private final WebhookServer hook = new WebhookServer();

    @AutoClose
    private final WebhookServer collector = new WebhookServer();

    @AutoClose
    private final SmtpServer smtp = new SmtpServer();

    private WarrenServer server;
    private ConsoleUser admin;
    private JsonObject mailBeforeRestart;
    private JsonObject backlogBeforeRestart;
    private Api api;

    @BeforeAll
    void start() {
        database.execute("create table effect (n int)");
        server = new WarrenServer("operations", broker, database.via(toDatabase.port()))
                .war(Wars.with(Forwarder.class))
                .env("WARREN_QUEUE_REMOVED_HANDLER", "none")
                .env("WARREN_SMTP_HOST", "127.0.0.1")
                .env("WARREN_SMTP_PORT", Integer.toString(smtp.port()))
                .env("WARREN_SMTP_TLS", "none")
                .settings("""
                        warren.queue.mail.handler=email
                        warren.queue.mail.from=shop@example.com
                        warren.queue.backlog.handler=none
                        warren.queue.traced.retry=100ms
                        warren.queue.hook.handler=webhook
                        warren.queue.hook.url=%s
                        warren.queue.hook.secret=%s
                        warren.queue.bulk.handler=sql
                        warren.queue.bulk.sql=insert into effect values (:n)
                        """.formatted(hook.url(), WebhookServer.SECRET))
                .env("WARREN_BROKER_URI", broker.uriVia(toBroker.port()))
                .env("OTEL_SDK_DISABLED", "false")
                .env("OTEL_EXPORTER_OTLP_PROTOCOL", "http/protobuf")
                .env("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", collector.url())
                .env("OTEL_METRICS_EXPORTER", "none")
                .env("OTEL_LOGS_EXPORTER", "none")
                .env("OTEL_TRACES_SAMPLER", "parentbased_always_off")
                .env("OTEL_BSP_SCHEDULE_DELAY", "100")
                .start();
        api = server.api();
        admin = ConsoleUser.loggedIn(api, "admin");
        smtp.stop();
    }

    @AfterAll
    void stop() {
        server.close();
    }

    @Test
    @Order(1)
    void oneTraceRunsFromThePublishThroughRetryAndOutboxToTheWebhook() {
        api.publish("traced", "traced-1", "a secret body", "traceparent", "00-" + TRACE + "-00000000000000aa-01");

        eventually(() -> assertThat(spans()).map(ExportedSpan::name).contains("process hook"));
        String caller = hook.calls().get(0).header("traceparent");
        assertThat(caller).startsWith("00-" + TRACE);
        eventually(() -> {
            Map<String, ExportedSpan> byId = spans().stream().collect(Collectors.toMap(ExportedSpan::id, span -> span));
            assertThat(Stream.iterate(
                            byId.get(caller.substring(36, 52)), Objects::nonNull, span -> byId.get(span.parent())))
                    .map(ExportedSpan::name)
                    .containsExactly(
                            "process hook",
                            "create hook",
                            "process traced",
                            "create traced",
                            "POST /api/queues/{queue}/messages");
        });
        assertThat(spans()).map(ExportedSpan::trace).containsOnly(TRACE);
        assertThat(spans())
                .filteredOn(span -> span.name().equals("process traced"))
                .allSatisfy(span -> assertThat(span.attributes())
                        .containsEntry("messaging.system", "rabbitmq")
                        .containsEntry("messaging.message.id", "traced-1"))
                .map(span -> span.attributes().containsKey("error.type"))
                .containsExactlyInAnyOrder(true, false);
        assertThat(collector.calls()).noneMatch(call -> new String(call.body(), UTF_8).contains("secret body"));
    }

    @Test
    @Order(2)
    void aMailServerThatStopsIsNoticedWithNoMailAndAPauseKeepsTheAges() {
        api.publish("backlog", "old", "{}");
        eventually(() -> assertThat(admin.read("/console")).contains("mail is waiting", "takes no mail"));
        String since = api.queue("mail").getString("since");
        api.publish("mail", "held", "{\"to\": \"a@example.com\", \"text\": \"Hello\"}");
        until(() -> api.queue("mail").getInt("unacked") == 1
                && api.queue("mail").getString("oldestAt", "").matches(".*:\\d\\dZ"));
        String oldestAt = api.queue("mail").getString("oldestAt");

        api.post("/api/queues/mail/pause", "").expect(200);
        until(() -> api.queue("mail").isNull("cause"));
        eventually(() -> assertThat(api.queue("mail").getString("oldestAt")).isEqualTo(oldestAt));
        api.post("/api/queues/mail/resume", "").expect(200);

        eventually(() -> {
            mailBeforeRestart = api.queue("mail");
            assertThat(mailBeforeRestart.getString("since")).isEqualTo(since);
            assertThat(mailBeforeRestart.getString("oldestAt")).isEqualTo(oldestAt);
        });
        until(() -> database.number("""
                        select count(*) from warren.queue
                        where name = 'mail' and last_report -> 'waiting' is not null
                           or name = 'backlog' and last_report -> 'oldest' is not null
                        """) == 2);
        backlogBeforeRestart = api.queue("backlog");
        api.post("/api/queues/removed/forget", "").problem(409, "not-open");
    }

    @Test
    @Order(3)
    void aBulkReplaySurvivesACrashAndHasEachEffectOnce() {
        database.execute("""
                insert into warren.held (id, state, queue, message_id, message_key, body_hash, generation, reason,
                                         cause_group, died_at, error, exchange, routing_key, properties, body)
                select gen_random_uuid(), 'dead', 'bulk', n::text::bytea, n::text::bytea, n, 1, 'exhausted',
                       1, now(), 'a bad deploy', '', 'bulk', ?, ('{"n":' || n || '}')::bytea
                from generate_series(1, ?) as n
                """, WireForm.encode(TestBroker.persistent().build()), LETTERS);
        String job =
                api.post("/api/replays", "{\"ratePerSecond\":1000}").expect(202).header("Location");
        until(() -> database.number("select count(*) from effect") > 100);

        server.kill();
        assertThat(database.number("select sent from warren.job")).isLessThan(LETTERS);
        server.env("WARREN_QUEUE_REMOVED_HANDLER", null).start();

        eventually(() -> assertThat(api.get(job).json().getInt("processed", 0)).isEqualTo(LETTERS));
        assertThat(database.number("select count(*) from effect")).isEqualTo(LETTERS);
        assertThat(database.number("select count(distinct n) from effect")).isEqualTo(LETTERS);
        assertThat(api.queue("bulk").getInt("dead")).isZero();
    }

    @Test
    @Order(4)
    void theRestartKeptTheAgesAndTheLogin() {
        eventually(() -> {
            assertThat(api.queue("mail"))
                    .containsEntry("since", mailBeforeRestart.get("since"))
                    .containsEntry("oldestAt", mailBeforeRestart.get("oldestAt"));
            assertThat(api.queue("backlog")).containsEntry("oldestAt", backlogBeforeRestart.get("oldestAt"));
        });
        admin.get("/console", "HX-Request", "true").expect(200);

        smtp.start();
        eventually(() -> assertThat(admin.read("/console")).doesNotContain("mail is waiting"));
    }

    @Test
    @Order(5)
    void aRemovedQueueCanBeForgotten() {
        eventually(() -> assertThat(admin.read("/console/queue?name=removed")).contains("Forget this queue"));

        admin.submit("/console/queue/forget?name=removed", "").expect(303);

        api.get("/api/queues/removed").problem(404, "not-found");
        assertThat(admin.read("/console")).doesNotContain("removed");
        assertThat(admin.read("/console/audit")).contains("admin forget removed");
    }

    @Test
    @Order(6)
    void theStatusSaysWhatIsDownAndWhatIsOnlyLastKnown() {
        awaitRunning();

        toBroker.silence();
        assertThat(api.queue("bulk").getBoolean("stale")).isFalse();
        toBroker.refuse();
        eventually(() -> assertThat(api.queue("bulk").getString("cause", "")).contains("broker"));
        assertThat(api.queue("bulk").isNull("ready")).isTrue();
        assertThat(dependency("broker").getBoolean("up")).isFalse();
        toBroker.restore();

        toDatabase.refuse();
        eventually(() -> assertThat(dependency("database").getBoolean("up")).isFalse());
        JsonObject queue = api.queue("bulk");
        assertThat(queue.getString("state")).isEqualTo("waiting");
        assertThat(queue.getBoolean("stale")).isTrue();
        assertThat(queue.isNull("dead")).isFalse();
        api.get("/api/dead-letters").problem(503, "unavailable");
        api.post("/api/queues/bulk/pause", "").problem(503, "unavailable");
        String form = "user=viewer&password=" + Api.encode(Api.PASSWORD);
        String cookie = api.as(null).post("/console/login", form).expect(303).header("Set-Cookie");
        String login = cookie.substring(0, cookie.indexOf(';'));
        assertThat(api.get("/console", "Cookie", login).expect(200).text()).contains("Database down");
        api.get("/console/queue?name=bulk", "Cookie", login).expect(200);
        api.get("/console/dead-letters", "Cookie", login).expect(503);
        toDatabase.restore();

        awaitRunning();
    }

    private void awaitRunning() {
        eventually(() -> {
            assertThat(api.queue("bulk").getString("state")).isEqualTo("running");
            assertThat(api.queue("bulk").getBoolean("stale")).isFalse();
            assertThat(dependency("broker").getBoolean("up")).isTrue();
        });
    }

    private JsonObject dependency(String name) {
        return api.get("/api/status").expect(200).json().getJsonObject(name);
    }

    private List<ExportedSpan> spans() {
        return collector.calls().stream()
                .flatMap(call -> ExportedSpan.allIn(call.body()))
                .toList();
    }
}
