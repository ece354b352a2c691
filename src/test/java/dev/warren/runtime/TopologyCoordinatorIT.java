package dev.warren.runtime;

import static dev.warren.testing.Shared.API;
import static dev.warren.testing.Shared.BROKER;
import static dev.warren.testing.Shared.DATABASE;
import static dev.warren.testing.Waiting.eventually;
import static dev.warren.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.Script;
import dev.warren.testing.TestDatabase;
import jakarta.json.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.junit.jupiter.api.Test;

class TopologyCoordinatorIT {
    private static final String EARLIER = "now() - interval '1 day'";

    @Test
    void aBindingIsRemovedOnceNoInstanceWantsIt() {
        until(() -> recorded("rebound").contains("wanted"));
        BROKER.with(channel -> channel.queueDeclare("other-apps", true, false, false, null));
        BROKER.with(channel -> channel.queueBind("rebound", "rebinding", "by-hand"));
        UUID running = UUID.randomUUID();
        DATABASE.execute("insert into warren.instance values (?, now() + interval '1 hour')", running);
        try {
            madeBy(running, EARLIER, "rebound", "of-running");
            madeBy(UUID.randomUUID(), "now()", "rebound", "of-newer");
            madeBy(UUID.randomUUID(), EARLIER, "other-apps", "of-other-queue");
            madeBy(UUID.randomUUID(), EARLIER, "rebound", "wanted");
            madeBy(UUID.randomUUID(), EARLIER, "rebound", "taken-out");

            eventually(() -> assertThat(recorded("rebound")).containsExactly("of-newer", "of-running", "wanted"));
            assertThat(bound()).containsExactly("by-hand", "of-newer", "of-other-queue", "of-running", "wanted");
        } finally {
            DATABASE.execute("delete from warren.instance where id = ?", running);
        }
        DATABASE.execute("update warren.binding set seen_at = now() - interval '11 min' where pattern = 'of-newer'");

        eventually(() -> assertThat(bound()).containsExactly("by-hand", "of-other-queue", "wanted"));
    }

    @Test
    void aWantedBindingThatAnotherInstanceRemovedIsRecordedAndMadeAgain() {
        until(() -> recorded("rebound").contains("wanted"));

        BROKER.with(channel -> channel.queueUnbind("rebound", "rebinding", "wanted"));
        DATABASE.execute("delete from warren.binding where pattern = 'wanted'");

        until(() -> recorded("rebound").contains("wanted") && bound().contains("wanted"));
    }

    @Test
    void theMigrationRecordsTheBindingsOfTheRegisteredSettings() {
        try (TestDatabase database = TestDatabase.create()) {
            FluentConfiguration flyway = Flyway.configure()
                    .dataSource(database.dataSource())
                    .locations("classpath:db/warren")
                    .skipDefaultCallbacks(true)
                    .schemas("warren");
            flyway.target("1").load().migrate();
            database.execute("""
                    insert into warren.queue (name, settings, handler, group_commit)
                    values ('a', '{"bindings": "shop : order.*, news:, urn:a:b,, news:"}', 'sql', false), ('b', '{}', 'sql', false)
                    """);

            flyway.target("latest").load().migrate();

            assertThat(database.column("select distinct concat_ws('|', queue, exchange, pattern) from warren.binding"))
                    .containsExactlyInAnyOrder("a|shop|order.*", "a|news|", "a|urn|a:b");
        }
    }

    /** Warren cannot override an operator policy. */
    @Test
    void aPausedQueueOutlivesAPolicyThatExpiresIt() {
        String test = Script.id("expiry");
        String policy = "operator-policies/" + BROKER.virtualHost() + "/" + test;
        until(() -> BROKER.consumers("in-turn") > 0);
        BROKER.manage(
                "PUT",
                policy,
                "{\"pattern\":\"^(in-turn|" + test + ")$\",\"apply-to\":\"queues\",\"definition\":{\"expires\":4000}}");
        try {
            eventually(() ->
                    assertThat(API.queue("in-turn").getString("difference", "")).contains("expires"));
            API.post("/api/queues/in-turn/pause", "").expect(200);
            for (int n = 0; n < 3; n++) {
                API.publish("in-turn", test + n, "{\"test\":\"" + test + "\",\"n\":" + n + "}");
            }
            BROKER.with(channel -> channel.queueDeclare(test, true, false, false, Map.of("x-queue-type", "quorum")));
            until(() -> !BROKER.manage("GET", "queues/" + BROKER.virtualHost() + "?columns=name", null)
                    .toString()
                    .contains(test));
            assertThat(BROKER.consumers("in-turn")).isEqualTo(1);
        } finally {
            API.post("/api/queues/in-turn/resume", "");
            BROKER.manage("DELETE", policy, null);
        }

        eventually(() -> assertThat(DATABASE.column("select n from arrival where queue = ? order by seq", test))
                .containsExactly(0, 1, 2));
        // Until then another test's pause would find the consumer that keeps it alive.
        until(() -> API.queue("in-turn").getString("difference", "").isEmpty());
    }

    private static void madeBy(UUID instance, String startedAt, String queue, String pattern) {
        BROKER.with(channel -> channel.queueBind(queue, "rebinding", pattern));
        DATABASE.execute(
                "insert into warren.binding values (?, 'rebinding', ?, ?, " + startedAt + ")",
                queue,
                pattern,
                instance);
    }

    private static List<Object> recorded(String queue) {
        return DATABASE.column("select pattern from warren.binding where queue = ? order by pattern", queue);
    }

    private static List<String> bound() {
        return BROKER
                .manage("GET", "exchanges/" + BROKER.virtualHost() + "/rebinding/bindings/source", null)
                .asJsonArray()
                .getValuesAs((JsonObject binding) -> binding.getString("routing_key"))
                .stream()
                .sorted()
                .toList();
    }
}
