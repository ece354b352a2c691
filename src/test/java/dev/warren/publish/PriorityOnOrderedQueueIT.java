package dev.warren.publish;

import static dev.warren.testing.Shared.API;
import static dev.warren.testing.Shared.BROKER;
import static dev.warren.testing.Shared.DATABASE;
import static dev.warren.testing.Waiting.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.Script;
import dev.warren.testing.TestBroker;
import jakarta.json.JsonObject;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** RabbitMQ 4 honours priorities on every quorum queue. */
class PriorityOnOrderedQueueIT {
    private final String test = Script.id("priority");

    @ParameterizedTest
    @ValueSource(strings = {"in-turn", "in-turn-sharded"})
    void whatWarrenSendsKeepsItsOrder(String queue) {
        String path = "/api/queues/" + queue;
        API.post(path + "/pause", "").expect(200);
        API.publish(queue, test + 1, body(1));
        API.publish(queue, test + 2, body(2), "Warren-Priority", "9");
        API.post(
                        path + "/batches?pack=true",
                        "{\"body\":" + body(3) + "}\n{\"body\":" + body(4) + "}",
                        "Warren-Priority",
                        "9")
                .expect(202);
        API.publish(queue, test + 5, body(5), "Warren-Priority", "9", "Warren-Delay", "1ms");
        until(() -> API.queue(queue).getInt("ready") == 4);
        API.post(path + "/resume", "").expect(200);

        until(() -> arrivals().size() == 5);
        assertThat(arrivals()).containsExactly(1, 2, 3, 4, 5);
    }

    @ParameterizedTest
    @CsvSource({"in-turn, turns, whole", "in-turn-sharded, '', in-turn-sharded"})
    void whatTheBrokerHasReorderedIsADeadLetterThatCanBeReplayed(String queue, String exchange, String routingKey) {
        API.post("/api/queues/" + queue + "/pause", "").expect(200);
        for (int n = 1; n <= 3; n++) {
            BROKER.publish(
                    exchange,
                    routingKey,
                    TestBroker.persistent()
                            .messageId(test + n)
                            .priority(n == 3 ? 9 : 0)
                            .build(),
                    body(n).getBytes(UTF_8));
        }
        API.post("/api/queues/" + queue + "/resume", "").expect(200);
        until(() -> arrivals().size() >= 2);

        if (!brokerIgnoresPriorities()) {
            JsonObject letter = API.awaitDeadLetter(queue, test + 3);
            assertThat(letter.getString("error")).contains("priority");
            API.post("/api/dead-letters/" + letter.getString("id") + "/replay", "");
        }

        until(() -> arrivals().size() == 3);
        assertThat(arrivals()).containsExactly(1, 2, 3);
    }

    private static boolean brokerIgnoresPriorities() {
        return BROKER.manage("GET", "overview", null)
                .asJsonObject()
                .getString("rabbitmq_version")
                .startsWith("3.");
    }

    private String body(int n) {
        return "{\"test\":\"" + test + "\",\"n\":" + n + "}";
    }

    private List<Object> arrivals() {
        return DATABASE.column("select n from arrival where queue = ? order by seq", test);
    }
}
