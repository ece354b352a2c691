package dev.warren.rest;

import static dev.warren.testing.Shared.API;
import static dev.warren.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.Shared;
import jakarta.json.JsonObject;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Bulk replays and discards. */
class BulkIT {
    private final Rows rows = Rows.in("ops-dead");

    @Test
    void tryTenAndThenReplayTheRest() {
        rows.publish(IntStream.range(-2, 40).toArray()).awaitDead(42).open();

        JsonObject dry = API.post("/api/replays", "\uFEFF" + rows.filter("\"dryRun\":true") + "\r\n")
                .expect(200)
                .json();
        assertThat(dry.getInt("total")).isEqualTo(42);
        assertThat(rows.dead()).isEqualTo(42);

        awaitProgress(start("replays", "\"limit\":10,\"reason\":\"exhausted\""), "10 10 0 10 0");
        String rest = start("replays", "");
        awaitProgress(rest, "32 32 0 30 2");

        assertThat(rows.effects()).hasSize(40).doesNotHaveDuplicates();
        assertThat(rows.dead()).isEqualTo(2);
        assertThat(API.get("/api/replays?limit=1").items())
                .containsExactly(API.get(rest).json());
        API.delete(rest).problem(409, "not-open");
        API.post(rest.replace("replays", "discards") + "/restore", "").problem(404, "not-found");
    }

    @Test
    void aReplayKeepsItsRateAndCoversOnlyWhatMatchedThen() {
        rows.publish(1, 2, 3, 4).awaitDead(4).open();
        String last = rows.letter(4);

        String job = start("replays", "\"ratePerSecond\":0.001");
        rows.publish(-1).awaitDead(4);
        API.post(last + "/discard", "").expect(200);
        awaitProgress(job, "4 1 0 1 0");

        // Only a change in the database can speed a job up.
        Shared.DATABASE.execute("update warren.job set rate = 10, next_at = now() where id = ?::uuid", idOf(job));
        awaitProgress(job, "4 3 1 3 0");
        assertThat(API.get(job).json().getString("state")).isEqualTo("done");
        assertThat(Rows.each(rows.letters("").items(), "messageId")).containsExactly(rows.id(-1));
    }

    @Test
    void aRateSpreadsTheMessagesOut() {
        rows.publish(IntStream.range(0, 21).toArray()).awaitDead(21).open();
        String job = start("replays", "\"ratePerSecond\":20");
        awaitProgress(job, "21 21 0 21 0");

        JsonObject done = API.get(job).json();
        assertThat(Duration.between(
                        Instant.parse(done.getString("createdAt")), Instant.parse(done.getString("endedAt"))))
                .isGreaterThanOrEqualTo(Duration.ofMillis(990));
    }

    @Test
    void cancellingLeavesTheRestOpen() {
        rows.publish(1, 2, 3).awaitDead(3).open();
        String job = start("replays", "\"ratePerSecond\":0.001");
        awaitProgress(job, "3 1 0 1 0");

        assertThat(API.delete(job).expect(200).json().getString("state")).isEqualTo("cancelled");
        assertThat(rows.dead()).isEqualTo(2);
        assertThat(Rows.audited("subject=" + idOf(job)))
                .containsExactly("admin bulk-replay", "admin cancel-bulk-replay");
    }

    @Test
    void aBulkDiscardIsUndoneAsAWhole() {
        rows.publish(1, 2, 3).awaitDead(3);
        API.post(rows.letter(1) + "/discard", "").expect(200);

        String job = start("discards", "");
        assertThat(rows.dead()).isZero();
        API.get(job.replace("discards", "replays")).problem(404, "not-found");

        String undo = API.post(job + "/restore", "").expect(202).header("Location");
        awaitProgress(undo, "2 2 0 0 0");
        assertThat(Rows.each(rows.letters("").items(), "messageId")).containsExactlyInAnyOrder(rows.id(2), rows.id(3));
        API.post(job + "/restore", "").problem(409, "not-open");
        assertThat(Rows.each(Rows.walk("/api/discards?limit=1"), "id")).startsWith(idOf(undo), idOf(job));
    }

    @Test
    void aBulkDiscardReleasesOrderedKeys() {
        Rows ordered = Rows.in("ops-ordered").open().publish(-1, 1, 2);
        API.awaitState("ops-ordered", ordered.id(2), "parked");

        API.post("/api/discards", ordered.filter("")).expect(202);

        eventually(() -> assertThat(ordered.effects()).containsExactly(1, 2));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                          | empty
            []                          | JSON object
            queue=orders                | not JSON
            {"qeue": "orders"}          | qeue
            {"Queue": "orders"}         | Queue
            {"queue": null}             | queue
            {"queue": " "}              | blank
            {"text": ""}                | blank
            {"queue": ["a"]}            | queue
            {"filter": {"queue": "a"}}  | filter
            {"queue": "a", "queue": ""} | twice
            {"limit": 0}                | limit
            {"limit": 1.5}              | limit
            {"ratePerSecond": -1}       | ratePerSecond
            {"dryRun": "yes"}           | dryRun
            """)
    void refusesAFilterThatItCannotFollow(String body, String named) {
        assertThat(API.post("/api/replays", body).problem(400, "invalid")).contains(named);
        assertThat(API.post("/api/discards", body).problem(400, "invalid")).contains(named);
    }

    /** Returns the job's path. */
    private String start(String kind, String more) {
        return API.post("/api/" + kind, rows.filter(more)).expect(202).header("Location");
    }

    private static String idOf(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    private static void awaitProgress(String job, String expected) {
        eventually(() -> {
            JsonObject progress = API.get(job).expect(200).json();
            assertThat(Stream.of("total", "sent", "skipped", "processed", "failedAgain")
                            .map(name -> progress.get(name).toString())
                            .collect(Collectors.joining(" ")))
                    .isEqualTo(expected);
        });
    }
}
