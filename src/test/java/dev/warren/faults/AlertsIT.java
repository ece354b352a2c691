package dev.warren.faults;

import static dev.warren.faults.FaultEnvironment.PRIVATE_TEXT;
import static dev.warren.testing.Waiting.eventually;
import static dev.warren.testing.Waiting.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.message.JsonText;
import dev.warren.testing.Api;
import dev.warren.testing.OidcProvider;
import dev.warren.testing.Proxy;
import dev.warren.testing.SmtpServer;
import dev.warren.testing.TestBroker;
import dev.warren.testing.TestDatabase;
import dev.warren.testing.Waiting;
import dev.warren.testing.WarrenServer;
import dev.warren.testing.WebhookServer;
import jakarta.json.JsonObject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/** One story, because each start is slow: one instance opens alerts, a second joins it, and is left to clear them. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class AlertsIT {
    private static final Duration OUTAGE = Duration.ofSeconds(3);
    private static final String CONSOLE = "https://warren.example.com/console";
    private static final List<String> OF_QUEUES = List.of("dead-letters:.*", "waiting:hooks", "backlog:raw");

    private final TestBroker broker = new TestBroker();
    private final TestDatabase database = TestDatabase.create();
    private final WebhookServer receiver = new WebhookServer();
    private final SmtpServer smtp = new SmtpServer();
    private final Proxy destination = new Proxy(receiver.port());
    private final OidcProvider provider = new OidcProvider();
    private final Instance first = new Instance();
    private final Instance second = new Instance();
    private String cookie;

    private final class Instance {
        final Proxy brokerLink = new Proxy(broker.port());
        final Proxy databaseLink = new Proxy(database.port());
        final WarrenServer server = provider.configure(
                        new WarrenServer("alerts", broker, database.via(databaseLink.port())))
                .env("WARREN_BROKER_URI", broker.uriVia(brokerLink.port()))
                .env("WARREN_CONSOLE_URL", CONSOLE)
                .env("WARREN_ALERTS_SECRET", WebhookServer.SECRET)
                .settings("""
                        warren.alerts.webhook=%s
                        warren.alerts.email=Ops <ops@example.com>, late@example.com
                        warren.alerts.outage=%s
                        warren.alerts.backlog=2s
                        warren.smtp.host=localhost
                        warren.smtp.port=%d
                        warren.smtp.tls=none
                        warren.queue.raw.handler=none
                        warren.queue.orders.handler=sql
                        warren.queue.orders.sql=insert into orders values (:n)
                        warren.queue.hooks.handler=webhook
                        warren.queue.hooks.url=http://localhost:%d/hook
                        warren.queue.hooks.secret=${WARREN_ALERTS_SECRET}
                        """.formatted(receiver.url(), OUTAGE, smtp.port(), destination.port()));
    }

    @AfterAll
    void stopAll() throws Exception {
        try (broker;
                database;
                receiver;
                smtp;
                provider;
                destination;
                first.brokerLink;
                first.databaseLink;
                second.brokerLink;
                second.databaseLink) {
            first.server.close();
            second.server.close();
        }
    }

    @Test
    @Order(1)
    void deadLettersAWaitingQueueAndABacklogEachGetAnAlertThoughTheFirstDeliveriesFail() throws Exception {
        database.execute("create table orders (n bigint)");
        destination.refuse();
        receiver.answer(500);
        smtp.reply("late@example.com", "451 try again later");
        Api api = first.server.start().api();
        second.server.launch();

        List.of("a", "b").forEach(id -> api.publish("orders", id, "{\"n\":\"" + PRIVATE_TEXT + "\"}"));
        List.of("hooks", "raw").forEach(queue -> api.publish(queue, "c", PRIVATE_TEXT));

        OF_QUEUES.forEach(key -> awaitAlerts(key, "firing"));
        assertThat(receiver.calls())
                .filteredOn(call ->
                        call.header("webhook-id").equals(receiver.calls().get(0).header("webhook-id")))
                .hasSize(2);
        assertThat(api.awaitDeadLetter("orders", "a").getString("error")).contains(PRIVATE_TEXT);
        cookie = signOn(api, api);
        for (JsonObject alert : alerts(String.join("|", OF_QUEUES))) {
            String link = alert.getString("link");
            assertThat(link).startsWith(CONSOLE + "/");
            assertThat(api.get(link.replace(CONSOLE, "/console"), "Cookie", cookie)
                            .expect(200)
                            .text())
                    .containsAnyOf(PRIVATE_TEXT, "<title>hooks", "<title>raw");
        }
    }

    @Test
    @Order(2)
    void twoInstancesThatLoseTheBrokerSendOneAlert() {
        second.server.awaitReady();

        List.of(first, second).forEach(instance -> instance.brokerLink.refuse());
        awaitAlerts("broker", "firing");
        List.of(first, second).forEach(instance -> instance.brokerLink.restore());

        awaitAlerts("broker", "firing", "cleared");
    }

    /** Here because it needs two instances too. */
    @Test
    @Order(2)
    void aSignOnHoldsOnAnInstanceThatStartedLaterAndMayEndOnAnotherThanItBeganOn() throws Exception {
        Api later = second.server.awaitReady().api();

        eventually(() -> later.get("/console/audit", "Cookie", cookie).expect(200));
        first.server
                .api()
                .get("/console/audit", "Cookie", signOn(later, first.server.api()))
                .expect(200);
    }

    @Test
    @Order(3)
    void theAlertAboutTheDatabaseOutlivesTheInstanceThatSentIt() {
        first.databaseLink.refuse();
        awaitAlerts("database", "firing");
        second.databaseLink.refuse();
        until(() -> second.server.api().as(null).get("/health/ready").text().contains("\"database\":\"down\""));

        first.server.kill();

        Waiting.patiently()
                .during(OUTAGE.plusSeconds(1))
                .until(() -> alerts("database").size() == 1);
    }

    @Test
    @Order(4)
    void anInstanceThatHasLostBothSaysSoByItself() {
        second.brokerLink.refuse();
        awaitAlerts("broker-and-database", "firing");

        second.brokerLink.restore();
        awaitAlerts("broker-and-database", "firing", "cleared");
        second.databaseLink.restore();

        awaitAlerts("database", "firing", "cleared");
    }

    @Test
    @Order(5)
    void anotherInstanceClearsWhatTheFirstOpened() {
        Api api = second.server.api();
        until(() -> api.get("/api/status").json().getJsonObject("database").getBoolean("up"));
        // The killed instance's leases would hold for ten seconds more.
        database.execute("delete from warren.lease where queue = 'warren.alerts'");
        api.deadLetters("orders")
                .forEach(letter -> api.post("/api/dead-letters/" + letter.getString("id") + "/discard", ""));
        broker.take("raw");
        api.post("/api/queues/hooks/pause", "").expect(200);

        OF_QUEUES.forEach(key -> awaitAlerts(key, "firing", "cleared"));
        awaitAlerts("broker", "firing", "cleared");
        awaitAlerts("database", "firing", "cleared");
    }

    @Test
    @Order(6)
    void everyAlertIsSignedReachesEachAddressOnceAndQuotesNoBodyOrSecret() throws Exception {
        List<String> texts = new ArrayList<>();
        for (WebhookServer.Call call : receiver.calls()) {
            call.verify();
            texts.add(new String(call.body(), UTF_8));
        }
        for (String address : List.of("ops@example.com", "late@example.com")) {
            eventually(() -> {
                String mails = mailsTo(address);
                assertThat(alerts(".*"))
                        .allSatisfy(alert -> assertThat(mails).containsOnlyOnce(alert.getString("text")));
            });
            texts.add(mailsTo(address));
        }
        assertThat(String.join("", texts))
                .doesNotContain(PRIVATE_TEXT, WebhookServer.SECRET, broker.uri().replaceAll("amqp://|@.*", ""));
    }

    private String signOn(Api beginAt, Api endAt) throws Exception {
        provider.start();
        Api.Answer begun = beginAt.get("/console/login/sso").expect(303);
        assertThat(begun.header("Location")).contains(Api.encode(CONSOLE + "/login/callback"));
        String back = provider.logIn(begun.header("Location"), "ana", "{\"groups\":[\"viewer\"]}");
        Api.Answer ended = endAt.get(back, "Cookie", begun.cookies()).expect(303);
        assertThat(ended.headers().allValues("Set-Cookie")).allMatch(set -> set.endsWith("; Secure"));
        return ended.cookies();
    }

    private String mailsTo(String address) throws Exception {
        StringBuilder texts = new StringBuilder();
        for (SmtpServer.Received mail : smtp.receivedBy(address)) {
            texts.append(mail.parsed().getContent());
        }
        return texts.toString().replace("\r\n", "\n");
    }

    /** Those that the receiver accepted, which are all but the first. */
    private List<JsonObject> alerts(String keyPattern) {
        return receiver.calls().stream()
                .skip(1)
                .map(call -> JsonText.parse(new String(call.body(), UTF_8)).asJsonObject())
                .filter(alert -> alert.getString("key").matches(keyPattern))
                .toList();
    }

    private void awaitAlerts(String keyPattern, String... statuses) {
        eventually(() -> assertThat(alerts(keyPattern))
                .as(() -> keyPattern + " among " + alerts(".*"))
                .extracting(alert -> alert.getString("status"))
                .containsExactly(statuses));
    }
}
