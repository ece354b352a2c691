package dev.warren.upgrade;

import static dev.warren.testing.Waiting.setting;
import static dev.warren.testing.Waiting.until;
import static dev.warren.upgrade.Installation.body;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.message.JsonText;
import dev.warren.testing.Api;
import dev.warren.testing.TestBroker;
import dev.warren.testing.WarrenServer;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/**
 * Runs release 0.1.0, kills it in the middle of its work, and saves the {@link Snapshot} that {@link UpgradeIT} starts
 * from. It is in no suite. It needs pg_dump, and a checkout of the release in which {@code ./warren package} has run:
 *
 * <pre>WARREN_TEST_RELEASE=DIR ./warren test -Dit.test=ReleaseRecorder</pre>
 */
class ReleaseRecorder {
    private static final String OK = "";
    private static final String RETRY = "55000";
    private static final String DIE = "22000";

    @AutoClose
    private final Installation old = new Installation("release");

    private final Api api = old.server.api();
    private final List<String> paths = new ArrayList<>();

    ReleaseRecorder() throws IOException {}

    @Test
    void record() throws IOException {
        start(Path.of(setting("WARREN_TEST_RELEASE")));
        handledAndWaiting();
        deadLetters();
        mailWithThreeOutcomes();
        pausedWithMessagesInTheBroker();
        blockedKeys();
        JsonObject answers = answers();
        killDuringBulkReplay();
        Snapshot.save(old.database, old.broker, answers);
    }

    private void start(Path release) throws IOException {
        for (String file : List.of("server.xml", "warren-features.xml")) {
            Files.copy(
                    release.resolve("liberty/" + file), old.server.directory().resolve(file), REPLACE_EXISTING);
        }
        // Whole stack traces would be most of the snapshot.
        old.server.env("JVM_ARGS", WarrenServer.QUICK_JVM + " -XX:MaxJavaStackTraceDepth=3");
        old.server.war(release.resolve("target/warren.war")).start();
        // Under the release, these names lead to Warren's own schema.
        old.database.execute("""
                create table effect (seq serial, id text);
                create table fixed (pattern text);
                create function apply(id text, fail text) returns void language plpgsql as $$
                begin
                    if fail <> '' and not exists (select from fixed where id like pattern) then
                        raise 'not fixed yet' using errcode = fail;
                    end if;
                    insert into effect (id) values (id);
                end $$""");
    }

    private void handledAndWaiting() {
        send("orders", "done", OK, "processed");
        send("orders", "done-typed", OK, "processed", "Warren-Type", "order.placed");
        api.publish("orders", "long".repeat(60), body("done-long", OK));
        awaitState("orders", "long".repeat(60), "processed");
        send("orders", "retrying", RETRY, "retrying", "Warren-Type", "order.placed");
        send("orders", "scheduled", OK, "scheduled", "Warren-Delay", "1h");
        send("orders", "scheduled", OK, "scheduled", "Warren-Delay", "1h");
        String exchange = "/api/exchanges/shop/messages?routingKey=order.due";
        api.post(exchange, body("to-exchange", OK), "Idempotency-Key", "to-exchange", "Warren-Delay", "1h")
                .expect(202);
    }

    private void deadLetters() {
        send("orders", "dead", DIE, "dead", "Warren-Header-Tenant", "%\"Zo%c3%ab\"", "Warren-Correlation-Id", "c-1");
        send("orders", "edited", DIE, "dead");
        act("orders", "edited", "replay", body("edited-anew", DIE));
        awaitState("orders", "edited", "dead");
        send("orders", "corrected", DIE, "dead");
        act("orders", "corrected", "replay", body("corrected", OK));
        awaitState("orders", "corrected", "processed");
        send("orders", "discarded", DIE, "dead");
        act("orders", "discarded", "discard", "");
        send("orders", "discarded-in-bulk", DIE, "dead");
        paths.add("discards/"
                + api.post("/api/discards", "{\"text\":\"in-bulk\"}")
                        .expect(202)
                        .json()
                        .getString("id"));
        awaitState("orders", "discarded-in-bulk", "discarded");
        send("orders", "reused", OK, "processed");
        api.publish("orders", "reused", body("conflict", OK));
        awaitState("orders", "reused", "dead");
        old.broker.publish(
                "shop",
                "order.x",
                TestBroker.persistent().build(),
                body("no-id", DIE).getBytes(UTF_8));
        until(() -> api.deadLetters("orders").size() == 4);
    }

    private void mailWithThreeOutcomes() {
        old.smtp.reply("deferred@example.com", "451 Try later");
        old.smtp.reply("refused@example.com", "550 5.1.1 No such user");
        api.publish("mail", "mail", """
                {"to": "served@example.com, Deferred <deferred@example.com>, refused@example.com", "subject": "Hello"}""");
        awaitState("mail", "mail", "retrying");
    }

    private void pausedWithMessagesInTheBroker() {
        send("paused", "packed-twice", OK, "processed");
        send("paused", "retry-copy", RETRY, "retrying");
        send("paused", "replay-copy", DIE, "dead");
        api.post("/api/queues/paused/pause", "").expect(200);
        api.publish("paused", "expired", body("expired", OK), "Warren-TTL", "1ms");
        awaitState("paused", "expired", "dead");
        api.publish("paused", "retry-copy", body("retry-copy", RETRY));
        api.post("/api/queues/paused/retry-now", "").expect(200);
        act("paused", "replay-copy", "replay", "");
        pack("paused", "packed-1", "packed-twice", "packed-2");
        until(() -> old.broker.ready("paused") == 4);
    }

    /** The first letter of an id is its key. */
    private void blockedKeys() {
        sendInOrder("a1", OK, "processed");
        sendInOrder("a2", RETRY, "retrying");
        sendInOrder("b1", DIE, "dead");
        sendInOrder("c1", DIE, "dead");
        Stream.of("a3", "a4", "b2", "c2").forEach(id -> sendInOrder(id, OK, "parked"));
        api.post("/api/queues/ledger/pause", "").expect(200);
        act("ledger", "b1", "replay", "");
        pack("ledger", "a5", "b3", "c3", "b4", "d1", "d2");
        send("ledger", "d3", OK, "scheduled", "Warren-Key", "d", "Warren-Delay", "1h");
        until(() -> old.database.number("select count(*) from warren.held where state = 'sent'") == 3);
        paths.add("queues/ledger/blocked-keys");
    }

    private JsonObject answers() {
        paths.addAll(List.of("dead-letter-groups?queue=orders", "audit?action=edit", "audit?action=bulk-discard"));
        Stream.of("orders", "paused", "ledger", "mail").forEach(queue -> paths.add("pending?queue=" + queue));
        for (String list : List.of("dead-letters", "dead-letters?discarded=true")) {
            for (JsonObject letter : api.get("/api/" + list).expect(200).items()) {
                paths.add("dead-letters/" + letter.getString("id"));
                paths.add("dead-letters/" + letter.getString("id") + "/body");
            }
        }
        paths.add("dead-letters/" + api.awaitDeadLetter("orders", "edited").getString("id") + "/body?edited=true");
        JsonObjectBuilder answers = JsonText.PROVIDER.createObjectBuilder();
        paths.forEach(
                path -> answers.add(path, api.get("/api/" + path).expect(200).json()));
        return answers.build();
    }

    private void killDuringBulkReplay() {
        for (int i = 1; i <= 6; i++) {
            api.publish("bulk", "bulk-" + i, body("bulk-" + i, DIE));
        }
        until(() -> api.deadLetters("bulk").size() == 6);
        old.database.execute("insert into fixed values ('bulk-%')");
        api.post("/api/replays", "{\"queue\":\"bulk\",\"ratePerSecond\":2}").expect(202);
        until(() -> old.database.number("select count(*) from effect where id like 'bulk-%'") >= 2);
        old.server.kill();
        until(() -> old.broker.consumers("bulk") == 0);
        assertThat(old.database.column("select state from warren.job where kind = 'REPLAY'"))
                .containsExactly("RUNNING");
    }

    private void send(String queue, String id, String failure, String state, String... headers) {
        api.publish(queue, id, body(id, failure), headers);
        awaitState(queue, id, state);
    }

    private void sendInOrder(String id, String failure, String state) {
        send("ledger", id, failure, state, "Warren-Key", id.substring(0, 1));
    }

    private void pack(String queue, String... ids) {
        String lines = Stream.of(ids)
                .map(id -> "{\"id\":\"%s\",\"key\":\"%s\",\"body\":%s}".formatted(id, id.charAt(0), body(id, OK)))
                .collect(Collectors.joining("\n"));
        api.post("/api/queues/" + queue + "/batches?pack=true", lines).expect(202);
    }

    private void act(String queue, String id, String action, String body) {
        String path = "/api/dead-letters/" + api.awaitDeadLetter(queue, id).getString("id") + "/" + action;
        assertThat(api.post(path, body).status()).isBetween(200, 204);
    }

    private void awaitState(String queue, String id, String state) {
        api.awaitState(queue, id, state);
        paths.add("queues/" + queue + "/messages?id=" + id);
    }
}
