package dev.warren.consumer;

import static dev.warren.testing.Shared.API;
import static dev.warren.testing.Shared.BROKER;
import static dev.warren.testing.Shared.DATABASE;
import static dev.warren.testing.Waiting.eventually;
import static dev.warren.testing.Waiting.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.GetResponse;
import dev.warren.broker.BrokerLayout;
import dev.warren.message.Headers;
import dev.warren.testing.Api;
import dev.warren.testing.Waiting;
import jakarta.json.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Shards, limits, priorities, rates and scratch queues. */
class QueueShapesIT {
    @Test
    void messagesWithNoKeySpreadOverTheShardsFromEveryProducer() {
        API.post("/api/queues/spread/pause", "");
        API.post("/api/queues/spread/batches", "{\"body\":{\"order_id\":1}}\n".repeat(600))
                .expect(202);

        eventually(() -> assertThat(List.of(0, 1, 2))
                .allSatisfy(i -> assertThat(BROKER.ready(BrokerLayout.shard("spread", i)))
                        .isBetween(120, 280)));
        for (int i = 0; i < 30; i++) {
            BROKER.publish("events", "spread.any", new AMQP.BasicProperties(), "{\"order_id\":2}".getBytes(UTF_8));
        }
        eventually(() -> assertThat(API.queue("spread").getInt("ready")).isEqualTo(630));
        API.post("/api/queues/spread/resume", "");

        until(() -> orders("spread").size() == 630);
    }

    @Test
    void aFullQueueRefusesAtOnceKeepsAllItAcceptedAndLetsARetryWait() {
        API.post("/api/queues/bounded/messages", "not JSON", "Idempotency-Key", "bad")
                .expect(202);
        JsonObject letter = API.awaitDeadLetter("bounded", "bad");
        API.post("/api/queues/bounded/pause", "");
        List<Object> accepted = new ArrayList<>();
        Api.Answer answer;
        do {
            int n = accepted.size();
            answer = API.post("/api/queues/bounded/messages", "{\"order_id\":" + n + "}", "Idempotency-Key", "n" + n);
        } while (answer.status() == 202 && accepted.add((long) accepted.size()) && accepted.size() < 20);
        answer.problem(429, "queue-full");
        assertThat(answer.header("Retry-After")).isNotNull();
        assertThat(answer.json().getString("id")).isEqualTo("n" + accepted.size());
        assertThat(accepted).hasSizeGreaterThanOrEqualTo(5);

        API.post("/api/dead-letters/" + letter.getString("id") + "/replay", "{\"order_id\":99}");
        eventually(
                () -> assertThat(API.get("/api/pending?queue=bounded").text()).contains("full"));
        API.post("/api/queues/bounded/resume", "");

        accepted.add(99L);
        eventually(() -> assertThat(orders("bounded")).isEqualTo(accepted));
    }

    @Test
    void anExpiredMessageIsADeadLetterThatCanBeReplayed() {
        API.post("/api/queues/perishable/pause", "");
        API.publish("perishable", "own-ttl", "{\"order_id\":1}", "Warren-TTL", "1ms");
        API.publish("perishable", "queue-ttl", "{\"order_id\":2}");
        List<JsonObject> letters = Stream.of("own-ttl", "queue-ttl")
                .map(id -> API.awaitDeadLetter("perishable", id))
                .toList();
        API.post("/api/queues/perishable/resume", "");
        until(() -> BROKER.consumers("perishable") == 1);

        for (JsonObject letter : letters) {
            assertThat(letter.getString("reason")).isEqualTo("expired");
            API.post("/api/dead-letters/" + letter.getString("id") + "/replay", "");
        }

        eventually(() -> assertThat(orders("perishable")).containsExactlyInAnyOrder(1L, 2L));
    }

    @Test
    void whatAnotherConsumerRejectsIsADeadLetterAndIsReplayedWhole() {
        API.publish("theirs", "refused", "body", "Warren-Header-Tenant", "north");
        BROKER.with(channel -> {
            channel.basicReject(channel.basicGet("theirs", false).getEnvelope().getDeliveryTag(), false);
            return null;
        });
        JsonObject letter = API.awaitDeadLetter("theirs", "refused");
        assertThat(letter.getString("reason")).isEqualTo("rejected");

        API.post("/api/dead-letters/" + letter.getString("id") + "/replay", "");

        GetResponse copy = Waiting.patiently().until(() -> BROKER.take("theirs"), Objects::nonNull);
        assertThat(copy.getBody()).isEqualTo("body".getBytes(UTF_8));
        assertThat(Headers.plain(copy.getProps().getHeaders()))
                .containsEntry("Tenant", "north")
                .doesNotContainKey("x-death");
        eventually(() -> assertThat(API.queue("theirs").getInt("retrying")).isZero());
    }

    @Test
    void higherPrioritiesGoFirst() {
        API.post("/api/queues/urgent/pause", "");
        for (int priority : new int[] {1, 3, 2}) {
            API.publish(
                    "urgent",
                    "p" + priority,
                    "{\"order_id\":" + priority + "}",
                    "Warren-Priority",
                    Integer.toString(priority));
        }
        API.post("/api/queues/urgent/resume", "");

        eventually(() -> assertThat(orders("urgent")).containsExactly(3L, 2L, 1L));
    }

    @Test
    void aRateSpacesMessagesOut() {
        API.post("/api/queues/paced/batches", "{\"body\":{\"order_id\":1}}\n".repeat(40))
                .expect(202);

        until(() -> orders("paced").size() == 40);
        // A lower bound, which no slowness of the machine can break.
        assertThat(DATABASE.number(
                        "select 1000 * extract(epoch from max(at) - min(at)) from shaped where queue = 'paced'"))
                .isGreaterThan(1000);
    }

    @Test
    void scratchQueuesAreClassicAndWorkButCannotBePaused() {
        for (String queue : List.of("expiring", "fleeting", "private")) {
            until(() -> API.queue(queue).getInt("consumers") > 0);
            API.publish(queue, "one", "{\"order_id\":1}");
            API.awaitState(queue, "one", "processed");
            assertThat(API.post("/api/queues/" + queue + "/pause", "").status()).isBetween(400, 409);
        }
        assertThat(declared("expiring").getJsonObject("arguments").getInt("x-expires"))
                .isEqualTo(3_600_000);
        assertThat(declared("fleeting").getBoolean("auto_delete")).isTrue();
        assertThat(declared("private").getBoolean("exclusive")).isTrue();
    }

    @Test
    void lazyModeIsAskedOnlyOfABrokerThatHonoursIt() {
        boolean old = BROKER.manage("GET", "overview", null)
                .asJsonObject()
                .getString("rabbitmq_version")
                .startsWith("3.10");

        assertThat(declared("urgent").getJsonObject("arguments").containsKey("x-queue-mode"))
                .isEqualTo(old);
    }

    @Test
    void aQueueIsQuorumWithAtLeastOnceDeadLetteringUnlessItsSettingsSayOtherwise() {
        JsonObject arguments = declared("orders").getJsonObject("arguments");

        assertThat(Stream.of("x-queue-type", "x-dead-letter-exchange", "x-dead-letter-strategy", "x-overflow")
                        .map(arguments::getString))
                .containsExactly("quorum", "warren.dead", "at-least-once", "reject-publish");
    }

    private static JsonObject declared(String queue) {
        return BROKER.manage("GET", "queues/" + BROKER.virtualHost() + "/" + queue, null)
                .asJsonObject();
    }

    private static List<Object> orders(String queue) {
        return DATABASE.column("select order_id from shaped where queue = ? order by seq", queue);
    }
}
