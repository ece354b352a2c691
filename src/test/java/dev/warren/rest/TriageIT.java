package dev.warren.rest;

import static dev.warren.testing.Shared.API;
import static dev.warren.testing.Shared.BROKER;
import static dev.warren.testing.Shared.DATABASE;
import static dev.warren.testing.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.message.JsonText;
import dev.warren.message.WireForm;
import dev.warren.testing.Api;
import dev.warren.testing.Script;
import dev.warren.testing.TestBroker;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Notes, the filter by type, the export, and erasing. */
class TriageIT {
    private final String name = Script.id("triage");

    @Test
    void aNoteStaysWithItsCauseAndIsAudited() {
        storeAsFirstRelease(1, "t", "{}".getBytes(UTF_8));
        String path = "/api/dead-letter-groups/" + cause().getString("group") + "/note";

        put(path, "{\"note\": \" Jürgen <b>knows</b> \"}").expect(200);
        String discard =
                API.post("/api/discards", "{\"queue\": \"" + name + "\"}").header("Location");
        put(path, "{\"note\": \"late\"}").problem(404, "not-found");
        API.post(discard + "/restore", "").expect(202);

        assertThat(cause().getJsonObject("note").getString("text")).isEqualTo("Jürgen <b>knows</b>");
        assertThat(cause().getJsonObject("note").getString("user")).isEqualTo("admin");
        for (String bad : List.of("text", "{}", "{\"note\": \" \"}", "{\"note\": \"" + "x".repeat(1001) + "\"}")) {
            assertThat(put(path, bad).problem(400, "invalid")).contains("note");
        }
        API.delete(path).expect(200);
        assertThat(cause().isNull("note")).isTrue();
        assertThat(Rows.audited("action=note&queue=" + name)).hasSize(2);
        deleteLetters();
    }

    @ParameterizedTest
    @ValueSource(strings = {"ops-dead", "triage-by-header", "triage-by-body"})
    void theTypeIsWhereItsQueueSaysAndBulkActionsKeepToIt(String queue) {
        for (String type : List.of(name + ".a", name + ".a", name + ".ab")) {
            BROKER.publish(
                    "",
                    queue,
                    TestBroker.persistent()
                            .type(queue.equals("ops-dead") ? type : "other")
                            .headers(Map.of("kind", queue.endsWith("header") ? type : "other"))
                            .build(),
                    ("{\"kind\": \"" + (queue.endsWith("body") ? type : "other") + "\"}").getBytes(UTF_8));
        }
        eventually(() -> assertThat(List.of(total("type=" + name + ".a"), total("type=" + name + ".ab")))
                .containsExactly(2, 1));
        assertThat(API.get("/api/dead-letter-groups?type=" + name + ".a")
                        .items()
                        .get(0)
                        .getInt("count"))
                .isEqualTo(2);

        API.post("/api/discards", "{\"type\": \"" + name + ".a\"}").expect(202);

        assertThat(total("discarded=true&type=" + name + ".a")).isEqualTo(2);
        assertThat(total("type=" + name + ".ab")).isEqualTo(1);
        API.post("/api/discards", "{\"type\": \"" + name + ".ab\"}").expect(202);
    }

    @Test
    void lettersOfTheFirstReleaseHaveTypesAlsoAfterTheSettingChanges() {
        storeAsFirstRelease(450, "old", "{\"kind\": \"new\"}".getBytes(UTF_8));
        assertThat(total("type=old&queue=" + name)).isEqualTo(450);

        DATABASE.execute(
                "insert into warren.queue (name, settings, handler, group_commit) values (?, '{\"message-type\": \"/kind\"}', 'none', false)",
                name);
        try {
            assertThat(total("type=new&queue=" + name)).isEqualTo(450);
        } finally {
            DATABASE.execute("delete from warren.queue where name = ?", name);
            deleteLetters();
        }
    }

    @Test
    void anExportHasEachMatchOnceWithItsExactBytes() {
        byte[] binary = new byte[3 << 20];
        new Random(15).nextBytes(binary);
        storeAsFirstRelease(1_100, "small", "line\r\nbreak".getBytes(UTF_8));
        storeAsFirstRelease(2, "large", binary);

        List<JsonObject> all = export("queue=" + name);

        assertThat(Rows.each(all, "id")).hasSize(1_102).doesNotHaveDuplicates();
        assertThat(Base64.getDecoder().decode(all.get(0).getString("bodyBase64")))
                .isEqualTo(binary);
        assertThat(all.get(1_101).getString("type")).isEqualTo("small");
        assertThat(export("type=large&queue=" + name)).hasSize(2);
        assertThat(export("discarded=true&queue=" + name)).isEmpty();
        assertThat(Rows.audited("queue=" + name)).containsExactly("viewer export", "viewer export", "viewer export");
        deleteLetters();
    }

    @Test
    void aThirdExportIsRefusedUntilAClientLeaves() throws IOException {
        storeAsFirstRelease(30, "large", new byte[1 << 20]);
        String path = "/api/dead-letters/export?queue=" + name;
        try (Socket first = new Socket();
                Socket second = new Socket()) {
            for (Socket reader : List.of(first, second)) {
                reader.setReceiveBufferSize(4096);
                reader.connect(new InetSocketAddress(
                        InetAddress.getLoopbackAddress(), URI.create(API.base()).getPort()));
                reader.getOutputStream()
                        .write(("GET " + path + " HTTP/1.1\r\nHost: localhost\r\nAuthorization: " + API.authorization()
                                        + "\r\n\r\n")
                                .getBytes(UTF_8));
                assertThat(reader.getInputStream().readNBytes(12)).asString().isEqualTo("HTTP/1.1 200");
            }
            API.get(path).problem(503, "unavailable");
        } finally {
            deleteLetters();
        }
        eventually(() -> API.get(path).expect(200));
    }

    @Test
    void erasingLeavesNoContentInAnyTable() {
        String secret = "secretword";
        BROKER.publish(
                "",
                "prices",
                TestBroker.persistent()
                        .messageId(name)
                        .replyTo("nobody")
                        .headers(Map.of("who", secret))
                        .build(),
                ("{\"article\": " + secret + "}").getBytes(UTF_8));
        JsonObject dead = API.awaitDeadLetter("prices", name);
        String letter = "/api/dead-letters/" + dead.getString("id");
        String discard =
                API.post("/api/discards", "{\"text\": \"" + name + "\"}").header("Location");
        API.post(discard + "/restore", "").expect(202);
        API.post(letter + "/replay", "{\"article\": \"" + secret + "\"}").expect(200);
        API.awaitState("prices", name, "processed");
        assertThat(tablesWith(secret)).containsExactlyInAnyOrder("held", "attempt", "edit", "inbox", "audit");

        API.delete(letter).expect(204);

        assertThat(tablesWith(secret)).isEmpty();
        API.delete(letter).problem(404, "not-found");
        assertThat(Rows.audited("subject=" + dead.getString("id"))).containsOnlyOnce("admin erase");
        assertThat(API.message("prices", name).getString("state")).isEqualTo("processed");
    }

    @Test
    void aLoginCannotGiveADeadLetterAQueueThatIsNotItsOwn() {
        Api team = API.as("triage-team");
        BROKER.publish("theirs-own-dlq", name, "{}");
        String theirs =
                "/api/dead-letters/" + API.awaitDeadLetter("theirs-only", name).getString("id");
        team.post(theirs + "/origin?queue=" + name, "").problem(403, "forbidden");
        team.delete(theirs).expect(204);
    }

    @Test
    void erasingReleasesWhatIsParkedAndWaitsForAReplay() {
        Rows rows = Rows.in("ops-ordered").open().publish(-1, 1, 2);
        String letter = rows.letter(-1);
        API.awaitState(rows.queue(), rows.id(2), "parked");
        API.post("/api/queues/ops-ordered/pause", "").expect(200);
        try {
            API.post(letter + "/replay", "").expect(200);
            API.delete(letter).problem(409, "not-open");
        } finally {
            API.post("/api/queues/ops-ordered/resume", "").expect(200);
        }
        rows.awaitDead(1);

        API.delete(letter).expect(204);

        eventually(() -> assertThat(rows.effects()).containsExactly(1, 2));
    }

    /** With the columns that version 0.1.0 wrote, in a queue of this test's own. */
    private void storeAsFirstRelease(int count, String type, byte[] body) {
        DATABASE.execute(
                """
                insert into warren.held (id, state, queue, message_id, message_key, body_hash, reason, cause_group, died_at,
                                         error, exchange, routing_key, properties, body)
                select id, 'dead', ?, uuid_send(id), uuid_send(id), 1, 'permanent', ?, now(), 'No', '', '', ?, ?
                from (select gen_random_uuid() as id from generate_series(1, ?)) as ids
                """,
                name,
                name.hashCode(),
                WireForm.encode(TestBroker.persistent().type(type).build()),
                body,
                count);
    }

    private void deleteLetters() {
        DATABASE.execute("delete from warren.held where queue = ?", name);
    }

    private JsonObject cause() {
        return API.get("/api/dead-letter-groups?queue=" + name)
                .expect(200)
                .items()
                .get(0);
    }

    private static Api.Answer put(String path, String body) {
        return API.send("PUT", path, HttpRequest.BodyPublishers.ofString(body));
    }

    private static int total(String query) {
        return API.get("/api/dead-letters?" + query).expect(200).json().getInt("total");
    }

    private static List<JsonObject> export(String query) {
        return API.as("viewer")
                .get("/api/dead-letters/export?" + query)
                .expect(200)
                .text()
                .lines()
                .map(line -> JsonText.parse(line).asJsonObject())
                .toList();
    }

    private static List<Object> tablesWith(String text) {
        return DATABASE.column("select tablename::text from pg_tables where schemaname = 'warren'").stream()
                .filter(table -> DATABASE.number(
                                "select count(*) from warren." + table
                                        + " as t where strpos(t::text, ?) + strpos(t::text, ?) > 0",
                                text,
                                HexFormat.of().formatHex(text.getBytes(UTF_8)))
                        > 0)
                .toList();
    }
}
