package dev.warren.faults;

import static dev.warren.faults.FaultEnvironment.*;
import static dev.warren.testing.Waiting.eventually;
import static dev.warren.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.*;
import dev.warren.testing.Api;
import dev.warren.testing.Script;
import jakarta.json.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** While the broker cannot be used, publishers are told the truth, and afterwards all goes on with no restart. */
class BrokerOutageIT extends FaultTestBase {
    private static final String RAW = "/api/queues/raw/messages";

    @Test
    void workWhoseAckIsLostWithTheConnectionTakesEffectOnce() {
        String id = publishUpToGate("script");

        BROKER_LINK.refuse();
        awaitWaiting("script", "broker");
        SCRIPT.open(id);
        SCRIPT.awaitEffect(id);

        Api.Answer refused = API.post(RAW, "refused");
        refused.problem(503, "not-sent");
        assertThat(refused.header("Retry-After")).isNotNull();
        API.publish("script", "delayed", "{}", "Warren-Delay", "1ms");
        BROKER_LINK.restore();
        awaitOneEffectAndNoAttemptSpent("script", List.of(id, "delayed"));
        assertThat(SCRIPT.calls(id)).isEqualTo(1);
    }

    @Test
    void aSilentConnectionIsReplacedAndItsPublishIsUnconfirmed() {
        eventually(() -> API.post(RAW, "opens a channel").expect(202));
        BROKER_LINK.silence();
        BROKER_LINK.restore();
        List<String> ids = publish("script", 3, "{}");

        Api.Answer swallowed = API.post("/api/queues/script/messages", "{}");

        swallowed.problem(504, "unconfirmed");
        String id = swallowed.json().getString("id");
        eventually(() -> API.publish("script", id, "{}"));
        awaitOneEffectAndNoAttemptSpent("script", ids);
        awaitOneEffectAndNoAttemptSpent("script", List.of(id));
    }

    @Test
    void aMemoryAlarmStopsPublishersWithAnAnswerAndConsumersGoOn() {
        String id = publishUpToGate("script");
        NODE.ctl("set_vm_memory_high_watermark", "0.000001");
        try {
            // Together more than the sockets can buffer, so that a write hangs until Warren closes the connection.
            eventually(() -> {
                List<Integer> statuses = postTogether(4, new byte[7 << 20]);
                assertThat(statuses).isSubsetOf(503, 504).contains(504);
            });
            eventually(() -> assertThat(API.post(RAW, "small").problem(503, "not-sent"))
                    .contains("blocks publishers", "memory"));
            assertThat(readiness().getJsonObject("data").getString("broker")).isEqualTo("not publishing");

            SCRIPT.open(id);
            awaitOneEffectAndNoAttemptSpent("script", List.of(id));
        } finally {
            NODE.ctl("set_vm_memory_high_watermark", "0.6");
        }
        eventually(() -> API.post(RAW, "after").expect(202));
        BROKER.with(channel -> channel.queuePurge("raw"));
    }

    @Test
    void aDeletedQueueIsDeclaredAgainOrWaitedFor() {
        Runnable declare = () -> BROKER.with(
                channel -> channel.queueDeclare("foreign", true, false, false, Map.of("x-queue-type", "quorum")));
        declare.run();
        awaitRunning("foreign");

        BROKER.with(channel -> channel.queueDelete("script"));
        BROKER.with(channel -> channel.queueDelete("foreign"));

        awaitWaiting("foreign", "does not exist");
        declare.run();
        BROKER.publish("foreign", "returned", "{\"id\":\"returned\"}");
        eventually(() -> API.publish("script", "declared-again", "{}"));
        SCRIPT.awaitEffect("returned");
        SCRIPT.awaitEffect("declared-again");
    }

    /** A new virtual host is as empty as a new node. The copy of a retry is lost with the old one, but its row is not. */
    @Test
    void aBrokerThatComesBackEmptyGetsItsTopologyAndItsCopiesAgain() {
        String retried = publish("script-group", 1, Script.steps("throw", "ok")).get(0);
        API.awaitState("script-group", retried, "retrying");
        whilePaused("script-group", () -> {
            API.post("/api/queues/script-group/retry-now", "").expect(200);
            until(() -> BROKER.ready("script-group") == 1);
            BROKER_LINK.refuse();
            awaitWaiting("script", "broker");
            BROKER.manage("DELETE", "vhosts/" + BROKER.virtualHost(), null);
            BROKER.createVirtualHost();
        });

        BROKER_LINK.restore();

        eventually(() -> API.post("/api/exchanges/events/messages?routingKey=group.a", "{}", "Idempotency-Key", "bound")
                .expect(202));
        SCRIPT.awaitEffect("bound");
        // Well before the queue's timeout of a minute, after which a copy counts as overdue anyway.
        API.awaitState("script-group", retried, "processed");
        assertThat(DATABASE.column("select max(at) - min(at) < interval '1 minute' from call where id = ?", retried))
                .containsExactly(true);
        until(() -> BROKER.consumers("warren.dead") == 1);
    }

    @Test
    void nodesThatAreDeadOrCannotProveWhoTheyAreArePassedOverAndNamed() {
        BROKER_LINK.refuse();

        awaitWaiting(
                "script",
                "localhost:" + DEAD_PORT + ": Connection refused",
                "127.0.0.1:" + BROKER_TLS_PORT + ": No subject alternative names matching",
                "localhost:" + HTTPS_PORT + ": unable to find valid certification path");

        BROKER_LINK.restore();
        awaitRunning("script");
    }

    @Test
    void readinessIsDownOnlyWithoutBothDependenciesAndLivenessNever() {
        DATABASE_LINK.refuse();
        awaitReadiness("UP", "up", "down");
        BROKER_LINK.refuse();
        awaitReadiness("DOWN", "down", "down");
        API.as(null).get("/health/ready").expect(503);
        API.as(null).get("/health/live").expect(200);
        API.get("/api/queues").expect(200);
        DATABASE_LINK.restore();
        awaitReadiness("UP", "down", "up");
    }

    private static void awaitReadiness(String status, String broker, String database) {
        eventually(() -> {
            JsonObject check = readiness();
            JsonObject data = check.getJsonObject("data");
            assertThat(List.of(check.getString("status"), data.getString("broker"), data.getString("database")))
                    .containsExactly(status, broker, database);
        });
    }

    private static List<Integer> postTogether(int count, byte[] body) {
        return java.util.stream.Stream.generate(() -> CompletableFuture.supplyAsync(
                        () -> API.post(RAW, body).status(), task -> new Thread(task).start()))
                .limit(count)
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .toList();
    }
}
