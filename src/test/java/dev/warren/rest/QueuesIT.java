package dev.warren.rest;

import static dev.warren.testing.Shared.API;
import static dev.warren.testing.Shared.BROKER;
import static dev.warren.testing.Shared.DATABASE;
import static dev.warren.testing.Waiting.eventually;
import static dev.warren.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.Api;
import dev.warren.testing.Script;
import dev.warren.testing.Waiting;
import jakarta.json.JsonObject;
import java.net.http.HttpRequest;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Queue status and control, message status, and what is pending. */
class QueuesIT {
    @Test
    void aPausedQueueKeepsItsMessagesUntilItIsResumed() {
        Rows rows = Rows.in("ops-retry").open();
        int before = API.queue("ops-retry").getInt("processed");

        JsonObject paused =
                API.post("/api/queues/ops-retry/pause", "").expect(200).json();
        assertThat(paused.getString("state")).isEqualTo("paused");
        assertThat(paused.getInt("consumers")).isZero();
        API.post("/api/queues/ops-retry/pause", "").expect(200);
        rows.publish(1, 2, 3);
        eventually(() -> assertThat(API.queue("ops-retry").getInt("ready")).isEqualTo(3));
        assertThat(API.message("ops-retry", rows.id(1)).getString("state")).isEqualTo("unknown");

        API.post("/api/queues/ops-retry/resume", "").expect(200);
        eventually(() -> assertThat(API.queue("ops-retry").getInt("processed")).isEqualTo(before + 3));
        assertThat(API.queue("ops-retry").getString("state")).isEqualTo("running");
        assertThat(API.as("publisher").message("ops-retry", rows.id(1)).getString("state"))
                .isEqualTo("processed");
        assertThat(Rows.audited("queue=ops-retry")).endsWith("admin pause", "admin resume");
        assertThat(Rows.audited("queue=ops-retry&action=pause")).hasSize(1);
    }

    @Test
    void retryNowMakesAWaitingRetryDue() {
        Rows rows = Rows.in("ops-retry").publish(1);
        API.awaitState("ops-retry", rows.id(1), "retrying");
        JsonObject pending =
                API.get("/api/pending?queue=ops-retry&state=retrying").items().get(0);
        assertThat(pending.getString("error")).contains("foreign key");
        assertThat(API.queue("ops-retry").getInt("retrying")).isEqualTo(1);
        API.delete("/api/pending/" + pending.getString("id")).problem(409, "not-open");

        rows.open();
        assertThat(API.post("/api/queues/ops-retry/retry-now", "")
                        .expect(200)
                        .json()
                        .getInt("due"))
                .isEqualTo(1);

        API.awaitState("ops-retry", rows.id(1), "processed");
        assertThat(API.message("ops-retry", rows.id(1)).getJsonArray("attempts"))
                .hasSize(1);
        assertThat(API.queue("ops-retry").getInt("retrying")).isZero();
    }

    @Test
    void aScheduledMessageCanBeCancelledByEitherId() {
        Rows rows = Rows.in("ops-raw");
        IntStream.range(0, 3).forEach(n -> API.publish("ops-raw", rows.id(n), "{}", "Warren-Delay", "1h"));
        List<JsonObject> pending = Rows.walk("/api/pending?queue=ops-raw&state=scheduled&limit=2");
        assertThat(Rows.each(pending, "messageId")).containsExactly(rows.id(0), rows.id(1), rows.id(2));
        assertThat(API.queue("ops-raw").getInt("scheduled")).isEqualTo(3);
        assertThat(API.message("ops-raw", rows.id(0)).getString("state")).isEqualTo("scheduled");

        API.delete("/api/pending/" + pending.get(0).getString("id")).expect(200);
        API.delete("/api/queues/ops-raw/messages?id=" + rows.id(1)).expect(200);

        API.delete("/api/queues/ops-raw/messages?id=" + rows.id(1)).problem(404, "not-found");
        assertThat(Rows.each(API.get("/api/pending?queue=ops-raw").items(), "messageId"))
                .containsExactly(rows.id(2));
        assertThat(Rows.audited("queue=ops-raw")).containsExactly("admin cancel", "admin cancel");
    }

    @Test
    void aMessageThatTheRelayHoldsCannotBeCancelled() throws SQLException {
        String id = Script.id("held");
        API.publish("ops-scratch", id, Rows.in("ops-scratch").open().body(1), "Warren-Delay", "1500ms");
        String which = " from warren.held where message_id = convert_to('" + id + "', 'UTF8')";
        try (java.sql.Connection relay = DATABASE.dataSource().getConnection();
                Statement statement = relay.createStatement()) {
            relay.setAutoCommit(false);
            statement.execute("select" + which + " for update");
            until(() -> DATABASE.number("select count(*)" + which + " and due_at > now()") == 0);
            Api.Answer refused = API.delete("/api/queues/ops-scratch/messages?id=" + id);
            assertThat(refused.problem(409, "not-open")).contains("due");
        }
        API.awaitState("ops-scratch", id, "processed");
    }

    @Test
    void aMessageThatCannotBeSentShowsWhyAndCanBeCancelled() {
        String id = Script.id("nowhere");
        API.post("/api/exchanges/events/messages?routingKey=" + id, "{}", "Idempotency-Key", id, "Warren-Delay", "1ms")
                .expect(202);
        JsonObject stuck = Waiting.patiently()
                .until(
                        () -> API.get("/api/pending?unsendable=true").items().stream()
                                .filter(item -> item.getString("messageId").equals(id))
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
        assertThat(stuck.getString("sendError")).isNotBlank();
        assertThat(API.get("/api/status").json().getInt("unsendable")).isPositive();
        assertThat(Rows.each(API.get("/api/messages?id=" + id).items(), "state"))
                .containsExactly("scheduled");

        Api.Answer cancelled = Waiting.patiently()
                .until(() -> API.delete("/api/pending/" + stuck.getString("id")), answer -> answer.status() != 409);
        assertThat(cancelled.expect(200).json().getBoolean("triedBefore")).isTrue();
    }

    @Test
    void anIdIsFoundInEveryQueue() {
        Rows rows = Rows.in("ops-dead").open();
        String id = "é/ ?&%" + "x".repeat(100) + rows.batch();
        BROKER.publish("ops-dead", id, rows.body(-1));
        BROKER.publish("ops-scratch", id, rows.body(1));

        eventually(
                () -> assertThat(API.get("/api/messages?id=" + Api.encode(id)).items())
                        .map(found -> found.getString("queue") + " " + found.getString("state"))
                        .containsExactly("ops-dead dead", "ops-scratch processed"));
    }

    @Test
    void aQueueThatOthersConsumeShowsTheBrokersFigures() {
        BROKER.publish("ops-raw", "raw-1", "{}");
        eventually(() -> assertThat(API.queue("ops-raw").getInt("ready")).isEqualTo(1));
        assertThat(API.queue("ops-raw").getJsonObject("settings").getString("type"))
                .isEqualTo("quorum");
        assertThat(Rows.each(API.get("/api/queues").items(), "name")).isSorted().contains("ops-raw", "task_queue");
    }

    @Test
    void aQueueThatNoInstanceRunsIsWaiting() {
        DATABASE.execute("insert into warren.queue values ('ops-left', '{\"name\":\"ops-left\"}', 'gone', false)");
        DATABASE.execute("""
                insert into warren.queue_sample
                select 'ops-left', date_bin('10 s', now(), 'epoch') - ago * interval '1 s', ago, 5, ago
                from unnest(array[55, 60]) as ago""");
        until(() -> API.get("/api/queues/ops-left").status() == 200);

        assertThat(API.queue("ops-left").getString("state")).isEqualTo("waiting");
        assertThat(API.queue("ops-left").getString("cause")).contains("No instance");
        assertThat(API.queue("ops-left").isNull("ready")).isTrue();
        assertThat(API.get("/api/queues/ops-left/samples").items())
                .map(point -> point.getInt("processed"))
                .containsExactly(12, 11);
        assertThat(API.get("/api/queues/ops-left/samples?span=1h").items())
                .map(point -> point.get("processed") + " " + point.get("failed") + " " + point.get("ready"))
                .containsExactly("11.5 1.0 60");
        DATABASE.execute("delete from warren.queue where name = 'ops-left'");
    }

    @Test
    void aQueueThatWasRemovedAWeekAgoIsForgottenOnlyOnceTheBrokerHoldsNothingOfIt() {
        BROKER.with(channel -> channel.queueDeclare("ops-old-full", true, false, false, null));
        BROKER.publish("ops-old-full", "1", "{}");
        until(() -> BROKER.ready("ops-old-full") == 1);
        DATABASE.execute("""
                insert into warren.queue (name, settings, handler, group_commit, seen_at)
                select name, jsonb_build_object('name', name), 'gone', false, now() - interval '8 days'
                from unnest(array['ops-old-full', 'ops-old-gone']) as name""");
        String left = "select name from warren.queue where name like 'ops-old-%'";

        until(() -> DATABASE.column(left).size() < 2);
        assertThat(DATABASE.column(left)).containsExactly("ops-old-full");

        BROKER.with(channel -> channel.queuePurge("ops-old-full"));
        until(() -> DATABASE.column(left).isEmpty()
                && API.get("/api/queues/ops-old-full").status() == 404);
    }

    @Test
    void theStatusAndTheDoctorAnswer() {
        JsonObject status = API.as("viewer").get("/api/status").expect(200).json();
        assertThat(status.getJsonObject("broker").getBoolean("up")).isTrue();
        assertThat(status.getJsonObject("database").getBoolean("up")).isTrue();
        assertThat(status.getInt("instances")).isEqualTo(1);

        JsonObject report = API.as("viewer").get("/api/doctor").expect(200).json();
        assertThat(report).containsKeys("findings", "unchecked");
        assertThat(report.getJsonArray("findings").getValuesAs(JsonObject.class))
                .filteredOn(finding -> finding.getString("subject").contains("\"ops-"))
                .map(finding -> finding.getString("rule"))
                .isSubsetOf("backlog");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            GET  | queues/nope                      | 404 | not-found | nope
            POST | queues/nope/pause                | 404 | not-found | nope
            POST | queues/nope/resume               | 404 | not-found | nope
            POST | queues/nope/retry-now            | 404 | not-found | nope
            GET  | queues/nope/messages?id=1        | 404 | not-found | nope
            GET  | queues/nope/blocked-keys         | 404 | not-found | nope
            POST | queues/ops-scratch/pause         | 400 | invalid   | scratch
            POST | queues/ops-raw/pause             | 400 | invalid   | handler=none
            GET  | queues/ops-raw/messages          | 400 | invalid   | id
            GET  | queues/ops-raw/samples?span=2d   | 400 | invalid   | 24h
            GET  | queues/ops-raw/samples?span=long | 400 | invalid   | duration
            GET  | pending?state=dead               | 400 | invalid   | scheduled, retrying, parked
            GET  | pending?queue=a%00               | 400 | invalid   | queue
            GET  | pending?cursor=%25               | 400 | invalid   | cursor
            GET  | audit?cursor=eA                  | 400 | invalid   | cursor
            GET  | audit?limit=1001                 | 400 | invalid   | 1000
            """)
    void refuses(String method, String path, int status, String word, String named) {
        assertThat(API.send(method, "/api/" + path, HttpRequest.BodyPublishers.noBody())
                        .problem(status, word))
                .contains(named);
    }
}
