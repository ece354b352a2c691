package dev.warren.consumer;

import static dev.warren.testing.Script.id;
import static dev.warren.testing.Script.steps;
import static dev.warren.testing.Waiting.eventually;
import static dev.warren.testing.Waiting.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.Api;
import dev.warren.testing.Proxy;
import dev.warren.testing.Script;
import dev.warren.testing.SmtpServer;
import dev.warren.testing.TestBroker;
import dev.warren.testing.TestDatabase;
import dev.warren.testing.WarrenServer;
import dev.warren.testing.Wars;
import dev.warren.testing.WebhookServer;
import dev.warren.testing.app.Scripted;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** One instance with over 200 queues, and the default numbers of threads and connections. */
class ManyQueuesIT {
    private static final TestBroker BROKER = new TestBroker();
    private static final TestDatabase DATABASE = TestDatabase.create();
    private static final Script SCRIPT = Script.setUp(DATABASE);
    private static final Proxy DATABASE_LINK = new Proxy(DATABASE.port());
    private static final SmtpServer SMTP = new SmtpServer();
    private static final WebhookServer WEBHOOK = new WebhookServer();
    private static final WarrenServer SERVER =
            new WarrenServer("many-queues", BROKER, DATABASE.via(DATABASE_LINK.port()));
    private static final Api API = SERVER.api();

    @BeforeAll
    static void start() {
        DATABASE.execute("drop table deferred");
        DATABASE.execute(
                "create table parent (id int primary key); insert into parent values (1); create table child (parent int references parent)");
        String queues = IntStream.range(0, 193).mapToObj(i -> """
                        warren.queue.q%1$d.handler=sql
                        warren.queue.q%1$d.sql=insert into effect (id) select :id::text where pg_advisory_xact_lock_shared(:lock::int, 0)::text = ''
                        """.formatted(i)).collect(Collectors.joining());
        SERVER.war(Wars.with(Scripted.class))
                .env("WARREN_SMTP_HOST", "localhost")
                .env("WARREN_SMTP_PORT", Integer.toString(SMTP.port()))
                .env("WARREN_SMTP_TLS", "none")
                .env("WARREN_QUEUE_HOOKS_URL", WEBHOOK.url())
                .env("WARREN_QUEUE_HOOKS_SECRET", WebhookServer.SECRET)
                .settings(queues + """
                        # Classic queues are declared many times faster, and the pool does not tell the types apart.
                        warren.queue-defaults.type=classic
                        warren.queue.script.type=quorum
                        warren.queue.script.retry=1h
                        warren.queue.script-ordered.retry=0s,1h
                        warren.queue.script-other.workers=12
                        warren.queue.script-other.timeout=3s
                        warren.queue.script-other.retry=none
                        warren.queue.children.handler=sql
                        warren.queue.children.sql=insert into child values (:parent)
                        warren.queue.children.type=quorum
                        warren.queue.mail.handler=email
                        warren.queue.mail.from=shop@example.com
                        warren.queue.mail.retry=100ms
                        warren.queue.hooks.handler=webhook
                        warren.queue.hooks.workers=100
                        warren.queue.hooks.retry=1h
                        """)
                .start();
        eventually(() -> assertThat(API.get("/api/queues").items())
                .hasSizeGreaterThanOrEqualTo(200)
                .allMatch(queue -> queue.getInt("consumers") == 1));
    }

    @AfterAll
    static void stop() throws IOException {
        try (BROKER;
                DATABASE;
                DATABASE_LINK;
                SMTP;
                WEBHOOK) {
            SERVER.close();
        }
    }

    @Test
    void tenSlowQueuesStarveNoOtherOnFiftyConnections() throws SQLException {
        try (Connection blocker = DATABASE.dataSource().getConnection()) {
            blocker.createStatement().execute("select pg_advisory_lock(7, 0)");
            for (int i = 0; i < 80; i++) {
                API.publish("q" + i % 10, "slow-" + i, "{\"id\":\"slow\",\"lock\":7}");
            }
            until(() -> DATABASE.number(
                            "select count(*) from pg_stat_activity where datname = current_database() and wait_event = 'advisory'")
                    >= 25);
            for (int i = 10; i < 193; i++) {
                API.publish("q" + i, "quick", "{\"id\":\"quick\",\"lock\":8}");
            }
            until(() -> SCRIPT.effects("quick") == 183);
            assertThat(SCRIPT.effects("slow")).isZero();
            assertThat(DATABASE_LINK.openConnections()).isLessThanOrEqualTo(50);
        }
        until(() -> SCRIPT.effects("slow") == 80);
    }

    @Test
    void aMessageWithATransactionOfItsOwnTakesThreeRoundTrips() {
        List<Integer> roundTrips = new CopyOnWriteArrayList<>();
        DATABASE_LINK.tap(() -> {
            AtomicInteger requests = new AtomicInteger(Integer.MIN_VALUE);
            return bytes -> {
                String request = UTF_8.decode(bytes).toString();
                // The driver sends BEGIN together with the first statement of each transaction.
                if (request.contains("BEGIN")) {
                    if (requests.get() > 0) {
                        roundTrips.add(requests.get());
                    }
                    requests.set(request.contains("counted-") ? 0 : Integer.MIN_VALUE);
                }
                requests.incrementAndGet();
            };
        });
        DATABASE_LINK.cut();
        for (int i = 0; i < 20; i++) {
            API.publish("script", "counted-" + i, "{}");
            SCRIPT.awaitEffect("counted-" + i);
        }
        // Once a second, one transaction also looks for deferrable constraints.
        assertThat(roundTrips).contains(3).allMatch(count -> count == 3 || count == 4);
    }

    @Test
    void ninetyCallsAreUnderWayWithNoTransactionOpenAndARepeatWaitsForItsOriginal() {
        int before = WEBHOOK.calls().size();
        CompletableFuture<Void> released = new CompletableFuture<>();
        for (int i = 0; i < 90; i++) {
            WEBHOOK.answer(exchange -> {
                released.join();
                exchange.sendResponseHeaders(204, -1);
            });
            API.publish("hooks", "held-" + i, "{}");
        }
        API.publish("hooks", "held-0", "{}");
        try {
            until(() ->
                    WEBHOOK.calls().size() == before + 90 && API.queue("hooks").getInt("unacked") == 91);
            assertThat(
                            DATABASE.number(
                                    "select count(*) from pg_stat_activity where datname = current_database() and xact_start is not null"))
                    .isLessThan(10);
        } finally {
            released.complete(null);
        }
        until(() -> API.queue("hooks").getInt("unacked") == 0);
        assertThat(WEBHOOK.calls()).hasSize(before + 90);
        assertThat(DATABASE.number("select count(*) from warren.lease where queue = 'hooks'"))
                .isZero();
    }

    /** At one message a second, neither would be reached within the time that a test waits. */
    @Test
    void goodMessagesAreNotHeldUpByARunOfFailingOnes() {
        API.post("/api/queues/children/batches", "{\"body\":{\"parent\":2}}\n".repeat(2_000))
                .expect(202);
        API.publish("children", "good", "{\"parent\":1}");
        API.awaitState("children", "good", "processed");

        int before = WEBHOOK.calls().size();
        IntStream.range(0, 200).forEach(i -> WEBHOOK.answer(500));
        API.post("/api/queues/hooks/batches", "{\"body\":{}}\n".repeat(220)).expect(202);
        until(() -> WEBHOOK.calls().size() == before + 220 && API.queue("hooks").getInt("unacked") == 0);
        assertThat(DATABASE.number("select sum(attempt_count) from warren.held where queue = 'hooks'"))
                .isEqualTo(200);
    }

    @Test
    void mailsThatAlwaysGetAnOutageFailByThemselvesOnceOthersGoOut() {
        for (int i = 0; i < 24; i++) {
            String to = (i < 4 ? "bad" + i : "good") + "@example.com";
            SMTP.reply(
                    "bad" + i + "@example.com",
                    Collections.nCopies(1_000, "421 Try again later").toArray(String[]::new));
            API.publish("mail", "mail-" + i, "{\"to\":\"" + to + "\",\"subject\":\"Hello\"}");
        }
        until(() -> SMTP.receivedBy("good@example.com").size() == 20);
        IntStream.range(0, 4)
                .forEach(
                        i -> assertThat(API.awaitDeadLetter("mail", "mail-" + i).getString("error"))
                                .contains("421"));
        eventually(() -> assertThat(API.queue("mail").getString("state")).isEqualTo("running"));
    }

    @Test
    void failuresOnAClassicQueueAreRetriedSideBySide() {
        List<String> ids = List.of(id("classic"), id("classic"), id("classic"));
        // Each reaches its gate before the next is sent, or two might share a group.
        for (String id : ids) {
            API.publish("script-ordered", id, steps("throw", "gate"));
            SCRIPT.awaitCalls(id, 2);
        }
        assertThat(ids)
                .allMatch(id -> API.message("script-ordered", id)
                                .getJsonArray("attempts")
                                .size()
                        == 1);
        ids.forEach(SCRIPT::open);
        ids.forEach(SCRIPT::awaitEffect);
    }

    @Test
    void anOutageOfTheHandlersOtherDatabaseRunsItOnceForEachAttempt() {
        String id = id("other-database");
        API.publish("script", id, steps("other-database"));
        API.awaitState("script", id, "retrying");
        assertThat(SCRIPT.calls(id)).isOne();
    }

    @Test
    void aQueueWaitsWhileTooManyOfItsThreadsIgnoreTheirTimeout() {
        List<String> deaf = Stream.generate(() -> id("deaf")).limit(10).toList();
        deaf.forEach(id -> API.publish("script-other", id, steps("deaf-gate")));
        eventually(() -> assertThat(API.queue("script-other").toString())
                .contains("waiting", "10 calls of the handler have ignored their timeout"));
        deaf.forEach(SCRIPT::open);
        deaf.forEach(id -> API.awaitDeadLetter("script-other", id));
        eventually(
                () -> assertThat(API.queue("script-other").getString("state")).isEqualTo("running"));
    }

    @Test
    void aHandlersExceptionIsLoggedOnceWithItsFramesAndWithoutItsText() {
        String run = id("private");
        IntStream.range(0, 30).forEach(i -> API.publish("script", run + i, steps("huge-error")));
        IntStream.range(0, 30).forEach(i -> API.awaitState("script", run + i, "retrying"));
        assertThat(SERVER.log())
                .containsOnlyOnce("message " + run)
                .contains("at dev.warren.testing.app.Scripted.act")
                .doesNotContain("xxxxxxxx");
    }

    @Test
    void theSameIdAndBodyWithAnotherTypeIsAConflict() {
        String id = id("typed");
        for (String type : List.of("placed", "placed", "paid")) {
            BROKER.publish(
                    "",
                    "script",
                    TestBroker.persistent().messageId(id).type(type).build(),
                    "{}".getBytes(UTF_8));
            SCRIPT.awaitEffect(id);
        }
        assertThat(API.awaitDeadLetter("script", id).getString("reason")).isEqualTo("conflict");
        assertThat(SCRIPT.effects(id)).isOne();
    }
}
