package dev.warren.rest;

import static dev.warren.testing.Shared.API;
import static dev.warren.testing.Shared.BROKER;
import static dev.warren.testing.Shared.DATABASE;
import static dev.warren.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.message.JsonText;
import dev.warren.testing.Api;
import dev.warren.testing.TestBroker;
import jakarta.json.JsonObject;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Finding, reading and acting on single dead letters. */
class DeadLettersIT {
    private final Rows rows = Rows.in("ops-dead");

    /** Whatever a test did, the counts that the triggers keep agree with the rows. */
    @AfterEach
    void countsAreExact() {
        assertThat(DATABASE.number("""
                select count(*) from (
                    select from (select queue, reason, cause_group, change from warren.dead_count union all
                                 select queue, reason, cause_group, -1 from warren.held where state = 'dead') as parts
                    group by queue, reason, cause_group having sum(change) <> 0) as wrong""")).isZero();
    }

    @Test
    void listsNewestFirstInPagesAndByEachFilter() {
        rows.publish(1, 2, 3).awaitDead(3).publish(-1, -2).awaitDead(5);

        List<JsonObject> all = Rows.walk("/api/dead-letters?limit=2&text=" + rows.batch());
        assertThat(Rows.each(all, "reason"))
                .containsExactly("permanent", "permanent", "exhausted", "exhausted", "exhausted");
        assertThat(Rows.each(all, "id")).doesNotHaveDuplicates();
        assertThat(rows.letters("&limit=2").json().getInt("total")).isEqualTo(5);
        assertThat(rows.letters("&reason=permanent").items()).hasSize(2);
        assertThat(rows.letters("&group=" + all.get(4).getString("group")).items())
                .hasSize(3);
        assertThat(rows.letters("&since=" + all.get(1).getString("diedAt")).items())
                .hasSize(2);
        assertThat(rows.letters("&until=" + all.get(2).getString("diedAt")).items())
                .hasSize(3);
        assertThat(Rows.walk("/api/dead-letters?limit=3&queue=ops-dead"))
                .containsAll(all)
                .hasSize(API.get("/api/dead-letters?queue=ops-dead").json().getInt("total"))
                .hasSize(API.queue("ops-dead").getInt("dead"));

        List<JsonObject> groups = Rows.walk("/api/dead-letter-groups?limit=1&text=" + rows.batch());
        assertThat(groups).map(group -> group.getInt("count")).containsExactly(3, 2);
        assertThat(groups.get(0).getString("cause")).contains("foreign key", "SQLSTATE 23503");
        assertThat(groups.get(0).getString("firstAt")).isEqualTo(all.get(4).getString("diedAt"));
        assertThat(groups.get(0).getString("lastAt")).isEqualTo(all.get(2).getString("diedAt"));
        assertThat(API.get("/api/dead-letter-groups?queue=ops-dead").items())
                .as("summed and counted")
                .isEqualTo(API.get("/api/dead-letter-groups?queue=ops-dead&since=2000-01-01T00:00:00Z")
                        .items());
    }

    @Test
    void searchesIdErrorAndAnyBytesLiterallyInAnyCase() {
        String since = "/api/dead-letters?queue=ops-dead&since=" + Instant.now() + "&text=";
        Map<String, String> bodies = Map.of(
                "percent",
                "100% Sure",
                "underscore",
                "a_b c\\d",
                "letters",
                "Émile aus Köln, ИВАН über 12",
                "nul",
                "x\0y 'q'");
        bodies.forEach((id, body) -> API.publish("ops-dead", "Find-" + id, body));
        BROKER.publish(
                "", "ops-dead", TestBroker.persistent().messageId("Find-bytes").build(), new byte[] {-1, 'Z', 'Q', -2});
        eventually(() -> assertThat(API.get(since + "fIND-").items()).hasSize(5));

        Map.of(
                        "%", "percent",
                        "0% sURE", "percent",
                        "_", "underscore",
                        "c\\d", "underscore",
                        "émile AUS KÖLN", "letters",
                        "köln, иВан ÜBER 12", "letters",
                        "иван", "letters",
                        "x\0y 'q'", "nul",
                        "zq", "bytes",
                        "NOT VALID utf-8", "bytes")
                .forEach((text, id) -> assertThat(
                                Rows.each(API.get(since + Api.encode(text)).items(), "messageId"))
                        .as(text)
                        .containsExactly("Find-" + id));
        assertThat(API.get(since + Api.encode("ж".repeat(1_000))).expect(200).items())
                .isEmpty();
        assertThat(API.get(since + "303").items()).as("the octal escape of É").isEmpty();
    }

    @Test
    void showsPropertiesHeadersAttemptsAndTheExactBytes() {
        byte[] body = {'<', 'b', '>', 0, -1};
        Map<String, Object> headers = Map.of(
                "text",
                "<i>",
                "number",
                7,
                "real",
                1.5,
                "raw",
                new byte[] {-1},
                "table",
                Map.of("list", List.of(true, "x")));
        BROKER.publish(
                "",
                "ops-dead",
                TestBroker.persistent()
                        .messageId(rows.id(0))
                        .contentType("text/html")
                        .headers(headers)
                        .build(),
                body);
        String letter = rows.letter(0);

        JsonObject details = API.as("viewer").get(letter).expect(200).json();
        assertThat(details.getJsonObject("properties").getString("contentType")).isEqualTo("text/html");
        assertThat(details.getJsonObject("headers"))
                .containsAllEntriesOf(JsonText.parse("""
                        {"text": "<i>", "number": 7, "real": 1.5, "raw": "ff", "table": {"list": [true, "x"]}}""").asJsonObject());
        assertThat(details.getJsonArray("attempts").getJsonObject(0).getString("error"))
                .isEqualTo(details.getString("error"));
        Api.Answer download = API.as("viewer").get(letter + "/body").expect(200);
        assertThat(download.bytes()).isEqualTo(body);
        assertThat(download.header("Content-Type")).isEqualTo("application/octet-stream");
        assertThat(download.header("Content-Disposition")).startsWith("attachment");
        assertThat(download.header("X-Content-Type-Options")).isEqualTo("nosniff");
        API.get(letter + "/body?edited=true").problem(404, "not-found");
    }

    @Test
    void anEditedReplayTakesEffectAndKeepsTheOriginal() {
        String letter = rows.open().publish(-1).letter(-1);
        API.post(letter + "/replay", new byte[(1 << 20) + 1]).problem(413, "too-large");
        API.post(letter + "/replay", "").expect(200);
        eventually(() ->
                assertThat(API.get(letter).json().getJsonArray("attempts")).hasSize(2));
        assertThat(API.get(letter)
                        .json()
                        .getJsonArray("attempts")
                        .getJsonObject(1)
                        .getString("stackTrace"))
                .contains("\tat ");

        API.post(letter + "/replay", rows.body(9), "Content-Type", "application/x-www-form-urlencoded")
                .expect(200);

        API.awaitState("ops-dead", rows.id(-1), "processed");
        assertThat(rows.effects()).containsExactly(9);
        assertThat(API.get(letter + "/body").text()).isEqualTo(rows.body(-1));
        assertThat(API.get(letter + "/body?edited=true").text()).isEqualTo(rows.body(9));
        assertThat(API.post(letter + "/replay", "").problem(409, "not-open")).contains("processed");
        assertThat(Rows.audited("subject=" + API.get(letter).json().getString("id")))
                .containsExactly("admin replay", "admin edit", "admin replay");
    }

    @Test
    void ofManyReplaysAtOnceOneWins() {
        String letter = rows.publish(1).letter(1);
        rows.open();

        assertThat(IntStream.range(0, 6)
                        .mapToObj(i -> CompletableFuture.supplyAsync(
                                () -> API.post(letter + "/replay", "").status(), task -> new Thread(task).start()))
                        .toList())
                .map(CompletableFuture::join)
                .containsOnlyOnce(200)
                .containsOnly(200, 409);
        eventually(() -> assertThat(rows.effects()).containsExactly(1));
    }

    @Test
    void aDiscardCanBeUndone() {
        String letter = rows.publish(1).letter(1);
        API.post(letter + "/restore", "").problem(409, "not-open");

        API.post(letter + "/discard", "").expect(200);
        assertThat(rows.dead()).isZero();
        assertThat(rows.letters("&discarded=true").items()).hasSize(1);
        assertThat(API.message("ops-dead", rows.id(1)).getString("state")).isEqualTo("discarded");
        API.post(letter + "/discard", "").problem(409, "not-open");
        API.post(letter + "/replay", "").problem(409, "not-open");

        assertThat(API.post(letter + "/restore", "").expect(200).json().getString("state"))
                .isEqualTo("dead");
        assertThat(rows.dead()).isEqualTo(1);
    }

    @Test
    void aConflictIsReplayedOnlySingly() {
        rows.open().publish(1);
        API.awaitState("ops-dead", rows.id(1), "processed");
        API.publish("ops-dead", rows.id(1), rows.body(2));
        String letter = rows.letter(1);

        JsonObject job = API.post("/api/replays", rows.filter("")).expect(202).json();
        assertThat(job.getInt("total")).isZero();
        assertThat(job.getInt("conflicts")).isEqualTo(1);

        API.post(letter + "/replay", "").expect(200);
        eventually(() -> assertThat(rows.effects()).containsExactly(1, 2));
    }

    @Test
    void discardingOrReplayingTheHeadReleasesItsKeyInOrder() {
        Rows ordered = Rows.in("ops-ordered").open().publish(-1, 1, -2, 2, 3);
        API.awaitState("ops-ordered", ordered.id(3), "parked");
        JsonObject blocked =
                API.get("/api/queues/ops-ordered/blocked-keys").items().get(0);
        assertThat(blocked.getString("key")).isEqualTo(ordered.batch());
        assertThat(blocked.getInt("waiting")).isEqualTo(4);
        assertThat(blocked.getJsonObject("head").getString("state")).isEqualTo("dead");
        assertThat(API.queue("ops-ordered").getInt("parked")).isEqualTo(4);

        API.post(ordered.letter(-1) + "/discard", "").expect(200);
        API.post(ordered.letter(-2) + "/replay", ordered.body(9)).expect(200);

        eventually(() -> assertThat(ordered.effects()).containsExactly(1, 9, 2, 3));
        assertThat(API.get("/api/queues/ops-ordered/blocked-keys").items()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            qeue=orders               | qeue
            queue=                    | blank
            text=%20                  | blank
            queue=a&queue=b           | twice
            reason=bad                | exhausted
            group=1                   | hex
            since=2030-01-01T00:00:00 | ambiguous
            cursor=MQ                 | cursor
            cursor=eCB5               | cursor
            """)
    void refusesAFilterThatItCannotFollow(String query, String named) {
        assertThat(API.get("/api/dead-letters?" + query).problem(400, "invalid"))
                .contains(named);
        assertThat(API.get("/api/dead-letter-groups?" + query).problem(400, "invalid"))
                .contains(named);
    }
}
