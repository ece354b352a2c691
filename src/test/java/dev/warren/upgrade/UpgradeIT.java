package dev.warren.upgrade;

import static dev.warren.testing.Waiting.eventually;
import static dev.warren.testing.Waiting.patiently;
import static dev.warren.testing.Waiting.until;
import static dev.warren.upgrade.Installation.body;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.Api;
import dev.warren.testing.SmtpServer;
import dev.warren.testing.TestDatabase;
import jakarta.json.JsonArray;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** This version takes over what release 0.1.0 left. {@link ReleaseRecorder} says what each message has been through. */
class UpgradeIT {
    private static final List<String> QUEUES = List.of("orders", "paused", "ledger", "bulk", "mail");

    @AutoClose
    private final Installation installation = new Installation("upgrade");

    private final TestDatabase database = installation.database;
    private final Api api = installation.server.api();
    private final Duration shift = Snapshot.restore(database);

    UpgradeIT() throws IOException {
        Snapshot.restore(installation.broker);
    }

    @Test
    void allThatTheReleaseStoredOpensWholeAndFinishesOnceAndInOrder() throws IOException {
        startsOnlyWhenTheReleaseHasStopped();
        answersAsTheReleaseDid();
        carriesOnTheBulkReplayAndKeepsThePauses();
        knowsTheReleasesIds();
        finishesTheRest();
        sendsAMailOnlyToWhoeverStillWaits();
        stopsUnderANewerVersion();
    }

    private void startsOnlyWhenTheReleaseHasStopped() {
        database.execute("update warren.instance set seen_at = 'infinity'");
        installation.server.launch();
        until(() -> installation.server.console().contains("The warren server is ready"));
        eventually(() -> assertThat(installation.server.console()).contains("an older version still uses them"));
        eventually(() -> assertThat(api.get("/health/ready").expect(503).text()).contains("running"));
        assertThat(database.column("select max(version) from warren.migration")).containsExactly("1");
        assertThat(database.column("select id from warren.effect")).isNotEmpty();

        database.execute("update warren.instance set seen_at = now() - interval '1 min'");
        installation.server.awaitReady();
    }

    private void answersAsTheReleaseDid() throws IOException {
        JsonObject answers = Snapshot.answers();
        assertThat(answers).hasSizeGreaterThan(40);
        SoftAssertions.assertSoftly(softly -> answers.forEach((path, answer) -> compare(
                softly, path, answer, api.get("/api/" + path).expect(200).json())));
    }

    /** An answer may have gained members. */
    private void compare(SoftAssertions softly, String path, JsonValue before, JsonValue now) {
        if (before instanceof JsonObject members && now instanceof JsonObject found) {
            members.forEach((name, value) -> compare(softly, path + " " + name, value, found.get(name)));
        } else if (before instanceof JsonArray items
                && now instanceof JsonArray found
                && items.size() == found.size()) {
            for (int i = 0; i < items.size(); i++) {
                compare(softly, path + " " + i, items.get(i), found.get(i));
            }
        } else if (before instanceof JsonString time
                && time.getString().matches("\\d{4}-.*Z")
                && !path.contains(" properties ")
                && now instanceof JsonString found) {
            softly.assertThat(Instant.parse(found.getString()))
                    .as(path)
                    .isEqualTo(Instant.parse(time.getString()).plus(shift));
        } else {
            softly.assertThat(now).as(path).isEqualTo(before);
        }
    }

    private void carriesOnTheBulkReplayAndKeepsThePauses() {
        eventually(() -> {
            JsonObject job = api.get("/api/replays").items().get(0);
            assertThat(List.of(job.getString("state"), job.getInt("processed"))).containsExactly("done", 6);
            assertThat(QUEUES)
                    .map(queue -> api.queue(queue).getString("state"))
                    .containsExactly("running", "paused", "paused", "running", "running");
        });
        assertThat(installation.broker.ready("paused")).isEqualTo(4);
        assertThat(installation.server.console()).doesNotContain("exists with other arguments");
    }

    /** A repeat that was not recognised would show as a second effect, a second attempt or a conflict. */
    private void knowsTheReleasesIds() {
        api.publish("orders", "done", body("done", ""));
        api.publish("orders", "done-typed", body("done-typed", ""), "Warren-Type", "order.placed");
        api.publish("orders", "long".repeat(60), body("done-long", ""));
        api.publish("orders", "retrying", body("retrying", "55000"), "Warren-Type", "order.placed");
        api.publish("orders", "dead", body("dead", "22000"));
        api.publish("orders", "edited", body("edited", "22000"));
        api.publish("orders", "corrected", body("corrected", "22000"));
        api.publish("orders", "reused", body("conflict", ""));
        api.publish("orders", "done", body("new-conflict", ""));

        assertThat(api.awaitDeadLetter("orders", "done").getString("reason")).isEqualTo("conflict");
        awaitIdle("orders");
        assertThat(api.deadLetters("orders")).hasSize(5);
        assertThat(Stream.of("retrying", "dead", "edited"))
                .map(id -> api.message("orders", id).getJsonArray("attempts").size())
                .containsExactly(1, 1, 2);
    }

    private void finishesTheRest() {
        database.execute("insert into fixed values ('%')");
        api.post("/api/discards/" + api.get("/api/discards").items().get(0).getString("id") + "/restore", "")
                .expect(202);
        api.awaitState("orders", "discarded-in-bulk", "dead");
        api.get("/api/dead-letters?discarded=true").items().forEach(letter -> act(letter, "restore"));
        api.get("/api/dead-letters").items().forEach(letter -> act(letter, "replay"));
        for (String queue : QUEUES) {
            api.post("/api/queues/" + queue + "/retry-now", "").expect(200);
            api.post("/api/queues/" + queue + "/resume", "").expect(200);
        }
        database.execute("update warren.held set due_at = now() where state = 'scheduled'");

        eventually(() -> assertThat(database.column("""
                select state || ' ' || convert_from(message_id, 'UTF8') from warren.held
                where state <> 'processed' and queue <> 'mail'""")).isEmpty());
        QUEUES.forEach(this::awaitIdle);
        List<Object> effects = database.column("select id from effect order by seq");
        assertThat(effects).containsExactlyInAnyOrder((Object[]) """
                done done-typed done-long retrying scheduled to-exchange dead edited-anew corrected discarded
                discarded-in-bulk reused conflict new-conflict no-id packed-1 packed-twice packed-2 retry-copy replay-copy
                expired bulk-1 bulk-2 bulk-3 bulk-4 bulk-5 bulk-6 a1 a2 a3 a4 a5 b1 b2 b3 b4 c1 c2 c3 d1 d2 d3""".split("\\s"));
        assertThat(effects)
                .containsSubsequence("a1", "a2", "a3", "a4", "a5")
                .containsSubsequence("b1", "b2", "b3", "b4")
                .containsSubsequence("c1", "c2", "c3")
                .containsSubsequence("d1", "d2", "d3");
    }

    private void sendsAMailOnlyToWhoeverStillWaits() {
        act(api.awaitDeadLetter("mail", "mail"), "replay");
        api.awaitState("mail", "mail", "processed");

        assertThat(installation.smtp.received())
                .map(SmtpServer.Received::recipients)
                .containsExactly(List.of("deferred@example.com"), List.of("refused@example.com"));
    }

    private void stopsUnderANewerVersion() {
        database.installNewerVersion();

        eventually(() -> {
            assertThat(api.queue("orders").toString()).contains("A newer version of Warren");
            assertThat(installation.broker.consumers("orders")).isZero();
            api.get("/health/ready").expect(503);
        });
    }

    private void act(JsonObject letter, String action) {
        assertThat(api.post("/api/dead-letters/" + letter.getString("id") + "/" + action, "")
                        .status())
                .isBetween(200, 204);
    }

    private void awaitIdle(String queue) {
        patiently().during(Duration.ofMillis(300)).until(() -> {
            JsonObject status = api.queue(queue);
            return installation.broker.ready(queue) + status.getInt("ready") + status.getInt("unacked") == 0;
        });
    }
}
