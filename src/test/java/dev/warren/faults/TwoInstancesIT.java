package dev.warren.faults;

import static dev.warren.testing.Waiting.eventually;
import static dev.warren.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.GetResponse;
import dev.warren.console.ConsoleUser;
import dev.warren.testing.*;
import dev.warren.testing.Api;
import dev.warren.testing.Script;
import dev.warren.testing.TestBroker;
import dev.warren.testing.TestCertificates;
import dev.warren.testing.TestDatabase;
import dev.warren.testing.TestRequester;
import dev.warren.testing.Waiting;
import dev.warren.testing.WarrenServer;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.*;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One story, because each start is slow: two instances start together, share the work, crash, stop and come back. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class TwoInstancesIT {
    private static TwoInstances instances;
    private static TestBroker broker;
    private static TestDatabase database;
    private static Script script;
    private static Api first;
    private static Api second;

    @BeforeAll
    static void layOut(@TempDir Path directory) throws IOException {
        instances = new TwoInstances(directory);
        broker = instances.broker;
        database = instances.database;
        script = instances.script;
        first = instances.first.api();
        second = instances.second.api();
    }

    @AfterAll
    static void stopAll() throws IOException {
        instances.close();
    }

    /** A concurrent transaction that is about to make the schema holds both up, so that they really migrate at the same moment. */
    @Test
    @Order(1)
    void bothStartAndMigrateAtOnce() throws SQLException {
        try (java.sql.Connection concurrent = database.dataSource().getConnection()) {
            concurrent.setAutoCommit(false);
            concurrent.createStatement().execute("create schema warren");
            instances.first.launch();
            instances.second.launch();
            Waiting.patiently()
                    .atMost(Duration.ofMinutes(4))
                    .pollInterval(Duration.ofMillis(250))
                    .until(() -> database.number("select count(*) from pg_stat_activity where wait_event_type = 'Lock'")
                            == 2);
            assertThat(first.as(null).get("/health/ready").expect(503).text()).contains("starting");
            concurrent.rollback();
        }
        instances.first.awaitReady();
        instances.second.awaitReady();

        until(() -> broker.consumers("script") == 2);
        assertThat(database.column("select version from warren.migration where version is not null"))
                .isNotEmpty()
                .doesNotHaveDuplicates();
    }

    @Test
    @Order(2)
    void eachShowsTheQueuesAndConsumersOfBoth() {
        eventually(() -> assertThat(first.get("/api/queues").items())
                .extracting(queue -> queue.getString("name"))
                .contains("script", "only-second"));
        eventually(() -> assertThat(first.queue("script").getInt("consumers")).isEqualTo(2));
    }

    @Test
    @Order(2)
    void theyShareOneInbox() {
        List.of("kept", "forgotten").forEach(id -> first.publish("script-ordered", id, "{}"));
        List.of("kept", "forgotten").forEach(script::awaitEffect);

        second.publish("script-ordered", "kept", "{\"another\":\"body\"}");

        assertThat(first.awaitDeadLetter("script-ordered", "kept").getString("reason"))
                .isEqualTo("conflict");
    }

    @Test
    @Order(2)
    void aRequestThatWaitsAtOneIsAnsweredByTheOther() {
        until(() -> first.get("/api/queues/handled-by-second").status() == 200);

        long start = System.nanoTime();
        first.post("/api/queues/handled-by-second/messages", "{\"id\":\"asked\"}", "Prefer", "wait=60")
                .expect(204);

        // Or the answer would be that of the look-up at the end of the wait.
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(60));
        assertThat(script.effects("asked")).isEqualTo(1);
    }

    @Test
    @Order(3)
    void httpsShowsTheGivenCertificate() throws Exception {
        assertThat(Https.status("https://localhost:" + instances.httpsPort + "/health/live"))
                .isEqualTo(200);
    }

    @Test
    @Order(4)
    void aDatabaseThatCannotProveWhoItIsIsRefused() throws IOException {
        instances.databaseLink.refuse();
        awaitInLog(instances.first, "The database cannot be used: The hostname 127.0.0.1 could not be verified");

        instances.showCertificate(TestCertificates.selfSigned());
        awaitInLog(instances.first, "The database cannot be used: unable to find valid certification path");

        instances.showCertificate(TestCertificates.certificate());
        instances.databaseLink.restore();
        eventually(() -> assertThat(first.queue("script").getString("state")).isEqualTo("running"));
    }

    @Test
    @Order(5)
    void pauseResumeAndRetryNowReachBoth() {
        pause(first, "script");
        broker.publish("script", "retried", Script.steps("throw", "ok"));
        assertThat(second.queue("script").getString("state")).isEqualTo("paused");
        assertThat(broker.ready("script")).isEqualTo(1);

        command(second, "script", "resume");
        until(() -> broker.consumers("script") == 2);
        first.awaitState("script", "retried", "retrying");
        command(second, "script", "retry-now");

        first.awaitState("script", "retried", "processed");
        assertThat(script.effects("retried")).isEqualTo(1);
    }

    /** As behind a load balancer with no sticky sessions. */
    @Test
    @Order(5)
    void oneConsoleLoginAndOneFormActOnceOverBoth() {
        ConsoleUser atFirst = ConsoleUser.loggedIn(first, "admin");
        ConsoleUser atSecond = new ConsoleUser(second.as(null), atFirst.cookie());
        first.publish("handled-by-second", "unreadable", "not JSON");
        first.awaitDeadLetter("handled-by-second", "unreadable");
        assertThat(atFirst.read("/console")).contains("2 instances", "1 dead letter in handled-by-second");
        String form = ConsoleUser.hiddenFields(
                atFirst.get("/console/discard?queue=handled-by-second").text(), "/console/discard");

        List<String> jobs = Stream.of(atFirst, atSecond)
                .map(user -> CompletableFuture.supplyAsync(() -> user.submit("/console/discard", form)))
                .toList()
                .stream()
                .map(post -> post.join().expect(303).header("Location"))
                .toList();

        assertThat(jobs.get(0)).isEqualTo(jobs.get(1));
        assertThat(atSecond.read(jobs.get(0))).contains("Discarded 1");
        atSecond.submit("/console/logout", "").expect(303);
        eventually(() -> atFirst.get("/console").expect(303));
    }

    @Test
    @Order(6)
    void theRelaysSendEachRowOnce() {
        String batch =
                IntStream.range(0, 1500).mapToObj(i -> "{\"body\":" + i + "}").collect(Collectors.joining("\n"));
        first.post("/api/queues/raw/batches", batch, "Warren-Delay", "1h").expect(202);

        // Both relays see the same moment coming, and wake for it.
        database.execute("update warren.held set due_at = now() + interval '1.5 s' where queue = 'raw'");

        until(() -> database.number("select count(*) from warren.held where queue = 'raw'") == 0);
        assertThat(broker.ready("raw")).isEqualTo(1500);
    }

    @Test
    @Order(7)
    void concurrentTransactionsThatClaimTheSameIdsInOppositeOrdersSpendNoAttempt() {
        pause(first, "script-group");
        List<String> items = IntStream.range(0, 200)
                .mapToObj(i -> "{\"id\":\"concurrent-" + i + "\",\"body\":{}}")
                .collect(Collectors.toCollection(ArrayList::new));
        for (int round = 0; round < 6; round++) {
            first.post("/api/queues/script-group/batches", String.join("\n", items))
                    .expect(202);
            Collections.reverse(items);
        }

        command(first, "script-group", "resume");

        until(() -> database.number("select count(distinct id) from effect where id like 'concurrent-%'") == 200);
        awaitDrained(first, "script-group");
        assertThat(database.number("select count(*) from effect where id like 'concurrent-%'"))
                .isEqualTo(200);
        assertThat(database.number("select count(*) from warren.held where queue = 'script-group'"))
                .isZero();
        assertThat(instances.postgres.directory().resolve("log")).content().doesNotContain("deadlock detected");
    }

    /** The first instance commits three things that it cannot tell the broker, and then a message kills it. */
    @Test
    @Order(8)
    void aCrashCostsTheKillerOneAttemptAndNobodyElseAnything() {
        instances.secondLink.refuse();
        pause(first, "script-other");
        broker.publish("script-other", "neighbour", Script.steps("ok"));
        broker.publish("script-other", "killer", Script.steps("gate+halt", "ok"));
        broker.publish("script-other", "behind", Script.steps("ok"));
        redeliverFiveTimes("script-other", 3);
        command(first, "script-other", "resume");
        until(() -> broker.consumers("script") == 1);
        broker.publish("script", "stored", Script.steps("gate+throw"));
        script.awaitCalls("stored", 1);
        script.awaitCalls("killer", 1);
        TestRequester requester = TestRequester.on(broker);
        requester.ask("script-group", "sender", Script.steps("gate+send+reply"));
        script.awaitCalls("sender", 1);

        instances.firstLink.silence();
        script.open("stored");
        script.open("sender");
        first.awaitState("script", "stored", "retrying");
        script.awaitEffect("sender");
        script.open("killer");
        assertThat(instances.first.awaitExit()).isEqualTo(137);
        instances.firstLink.cut();
        instances.firstLink.restore();
        assertThat(script.effects("sender-sent")).isZero();
        assertThat(requester.waiting()).isZero();

        instances.secondLink.restore();

        assertThat(requester.next("value")).contains("sender");
        second.awaitState("script-other", "killer", "retrying");
        List.of("neighbour", "behind", "sender-sent").forEach(script::awaitEffect);
        List.of("script", "script-group", "script-other").forEach(queue -> awaitDrained(second, queue));
        assertThat(second.message("script-other", "killer").getJsonArray("attempts"))
                .singleElement()
                .asString()
                .contains("The process stopped");
        assertThat(second.message("script", "stored").getJsonArray("attempts")).hasSize(1);
        assertThat(List.of("killer", "stored", "sender")).allMatch(id -> script.calls(id) == 1);
        assertThat(List.of("neighbour", "behind", "sender", "sender-sent")).allMatch(id -> script.effects(id) == 1);
        assertThat(List.of("neighbour", "behind"))
                .allMatch(id -> second.message("script-other", id)
                        .getJsonArray("attempts")
                        .isEmpty());
    }

    @Test
    @Order(9)
    void sigtermFinishesWhatItCanAndSpendsNoAttemptOnTheRest() {
        pause(second, "script-ordered");
        broker.publish("script-group", "finished", Script.steps("gate+send"));
        script.awaitCalls("finished", 1);
        pause(second, "script-other");
        broker.publish("script-other", "cut-short", Script.steps("send+hang", "ok"));
        redeliverFiveTimes("script-other", 1);
        command(second, "script-other", "resume");
        script.awaitCalls("cut-short", 1);

        instances.second.signal("TERM");
        until(() -> broker.consumers("script") == 0);
        script.open("finished");
        instances.second.awaitExit();

        assertThat(script.effects("finished")).isEqualTo(1);
        assertThat(waitingIn("script-group")).doesNotContain("finished");
        assertThat(waitingIn("script-other")).containsExactly("cut-short");
        assertThat(script.effects("cut-short")).isZero();
        assertThat(instances.second.log()).contains("Warren has stopped").doesNotContain("CWWKE1102W");
    }

    @Test
    @Order(10)
    void aPauseSurvivesTheRestartAndWhatTheStopLeftIsDone() {
        // The purge runs at each start, which the next test makes use of.
        database.execute(
                "update warren.inbox set processed_at = now() - interval '30 days' where queue = 'script-ordered'");
        database.execute(
                "update warren.held set changed_at = now() - interval '30 days' where queue = 'script-ordered'");

        instances.first.start();

        script.awaitEffect("finished-sent");
        assertThat(first.queue("script-ordered").getString("state")).isEqualTo("paused");
        script.awaitEffect("cut-short");
        assertThat(broker.consumers("script-ordered")).isZero();
        assertThat(first.message("script-other", "cut-short").getJsonArray("attempts"))
                .isEmpty();
        assertThat(first.message("script-group", "cut-short-sent").getString("state"))
                .isEqualTo("unknown");
    }

    @Test
    @Order(11)
    void anOldDeadLetterKeepsItsIdInTheInbox() {
        first.awaitState("script-ordered", "forgotten", "unknown");

        assertThat(database.column(
                        "select convert_from(message_key, 'UTF8') from warren.inbox where queue = 'script-ordered'"))
                .containsExactly("kept");
        first.awaitDeadLetter("script-ordered", "kept");
    }

    /** That command sends no signal. Liberty would wait half a minute for the workers' threads, and then warn. */
    @Test
    @Order(12)
    void libertysStopCommandIsNotKeptWaiting() {
        instances.first.stopByCommand();

        assertThat(instances.first.log()).contains("Warren has stopped").doesNotContain("CWWKE1102W");
    }

    private static void pause(Api api, String queue) {
        command(api, queue, "pause");
        until(() -> broker.consumers(queue) == 0);
    }

    private static void command(Api api, String queue, String command) {
        api.post("/api/queues/" + queue + "/" + command, "").expect(200);
    }

    private static void awaitDrained(Api api, String queue) {
        until(() -> broker.ready(queue) == 0 && api.queue(queue).getInt("unacked") == 0);
    }

    private static void awaitInLog(WarrenServer server, String text) {
        until(() -> server.log().contains(text));
    }

    /** Raises the delivery counts as five crashes would. */
    private static void redeliverFiveTimes(String queue, int messages) {
        for (int i = 0; i < 5; i++) {
            until(() -> broker.ready(queue) == messages);
            assertThat(waitingIn(queue)).hasSize(messages);
        }
        until(() -> broker.ready(queue) == messages);
    }

    /** The ids of the ready messages, which go back to the queue. */
    private static List<String> waitingIn(String queue) {
        return broker.with(channel -> {
            List<String> ids = new ArrayList<>();
            for (GetResponse next; (next = channel.basicGet(queue, false)) != null; ) {
                ids.add(next.getProps().getMessageId());
            }
            return ids;
        });
    }
}
