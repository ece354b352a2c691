package dev.warren;

import static dev.warren.testing.Shared.API;
import static dev.warren.testing.Shared.BROKER;
import static dev.warren.testing.Shared.DATABASE;
import static dev.warren.testing.Shared.awaitIdle;
import static dev.warren.testing.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.TestBroker;
import dev.warren.testing.Waiting;
import jakarta.json.JsonArray;
import jakarta.json.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Post a message, and have it handled once. */
class MainJobIT {
    private static final String PIKA_PRODUCER = """
            import pika, sys
            channel = pika.BlockingConnection(pika.URLParameters(sys.argv[1])).channel()
            channel.queue_declare(queue=sys.argv[2], durable=True)
            for order in (1001, 1001, 1002):
                channel.basic_publish(exchange='', routing_key=sys.argv[2], body='{"order_id": %d}' % order)
            channel.connection.close()
            """;

    @Test
    void twoHundredMessagesPostedTwiceGiveTwoHundredRows() {
        IntStream.range(0, 400)
                .parallel()
                .forEach(i -> API.publish("orders", "twice-" + i / 2, order(i / 2, "twice", 100)));

        awaitIdle("orders");
        assertThat(rows("twice")).isEqualTo(200);
    }

    @Test
    void oneBadMessageInAThousandIsADeadLetterWhoseEditedReplayIsTheLastRow() {
        API.post("/api/queues/orders/pause", "");
        IntStream.range(0, 1000)
                .parallel()
                .forEach(i -> API.publish("orders", "thousand-" + i, order(i, "thousand", i == 500 ? -1 : 100)));
        API.post("/api/queues/orders/resume", "");

        JsonObject letter = API.awaitDeadLetter("orders", "thousand-500");
        awaitIdle("orders");
        assertThat(rows("thousand")).isEqualTo(999);
        assertThat(API.deadLetters("orders"))
                .filteredOn(one -> one.getString("messageId").startsWith("thousand-"))
                .hasSize(1);

        API.post("/api/dead-letters/" + letter.getString("id") + "/replay", order(500, "thousand", 100));

        API.awaitState("orders", "thousand-500", "processed");
        assertThat(rows("thousand")).isEqualTo(1000);
    }

    @Test
    void aBodyThatCannotBeReadIsADeadLetterWithItsExactBytesAndTheQueueGoesOn() {
        byte[] junk = {'{', 0, (byte) 0xFF, '\r', '\n'};
        API.post("/api/queues/orders/messages", junk, "Idempotency-Key", "junk").expect(202);
        API.publish("orders", "after-junk", order(1, "after-junk", 100));

        JsonObject letter = API.awaitDeadLetter("orders", "junk");
        assertThat(letter.getString("error")).contains("not valid UTF-8");
        assertThat(API.get("/api/dead-letters/" + letter.getString("id") + "/body")
                        .bytes())
                .isEqualTo(junk);
        API.awaitState("orders", "after-junk", "processed");
    }

    @Test
    void aPikaProducerThatDeclaresItsOwnQueueWorksUnchanged() throws Exception {
        assertThat(API.queue("task_queue").getString("state")).isEqualTo("waiting");

        Process producer = new ProcessBuilder(
                        System.getenv("WARREN_TEST_PYTHON"), "-c", PIKA_PRODUCER, BROKER.uri(), "task_queue")
                .redirectErrorStream(true)
                .start();
        String output = new String(producer.getInputStream().readAllBytes(), UTF_8);

        assertThat(producer.waitFor()).as(output).isZero();
        API.awaitState("task_queue", "1002", "processed");
        assertThat(DATABASE.column("select order_id from tasks order by 1")).containsExactly(1001L, 1002L);
        assertThat(API.post("/api/queues/task_queue/messages", "{\"order_id\": 1002}", "Idempotency-Key", "ignored")
                        .expect(202)
                        .json()
                        .getString("id"))
                .isEqualTo("1002");
        assertThat(API.post("/api/queues/task_queue/messages", "{}").problem(400, "invalid"))
                .contains("/order_id");

        BROKER.publish("task_queue", "has-no-order-id", "{}");
        eventually(() -> assertThat(API.deadLetters("task_queue"))
                .singleElement()
                .satisfies(letter -> assertThat(letter.getString("error")).contains("/order_id")));
    }

    @Test
    void aBatchOfTenThousandRepeatedUnderOneKeyTakesEffectOnce() {
        String batch = IntStream.range(0, 10_000)
                .mapToObj(i -> "{\"body\":" + order(i, "batch", 1) + "}")
                .collect(Collectors.joining("\n"));

        for (int i = 0; i < 2; i++) {
            JsonArray results = API.post("/api/queues/orders/batches", batch, "Idempotency-Key", "big")
                    .expect(202)
                    .json()
                    .getJsonArray("results");
            assertThat(results).hasSize(10_000);
            assertThat(results.getJsonObject(9_999).getString("id")).isEqualTo("big:9999");
        }

        awaitIdle("orders");
        assertThat(rows("batch")).isEqualTo(10_000);
    }

    @Test
    void oneBadMemberOfAPackIsOneDeadLetterAndThePackSentAgainAddsNothing() {
        String batch = IntStream.range(0, 1000)
                .mapToObj(i -> "{\"body\":" + order(i, "pack", i == 7 ? -1 : 1) + "}")
                .collect(Collectors.joining(",", "[", "]"));
        API.post("/api/queues/orders/pause", "");
        API.post("/api/queues/orders/batches?pack=true", batch, "Idempotency-Key", "pack")
                .expect(202);
        eventually(() -> assertThat(BROKER.ready("orders")).isOne());
        API.post("/api/queues/orders/resume", "");
        JsonObject letter = API.awaitDeadLetter("orders", "pack:7");

        API.post("/api/queues/orders/batches?pack=true", batch, "Idempotency-Key", "pack")
                .expect(202);

        awaitIdle("orders");
        assertThat(rows("pack")).isEqualTo(999);
        assertThat(API.deadLetters("orders"))
                .filteredOn(one -> one.getString("messageId").startsWith("pack:"))
                .hasSize(1);
        assertThat(API.get("/api/dead-letters/" + letter.getString("id") + "/body")
                        .text())
                .isEqualTo(order(7, "pack", -1));
    }

    @Test
    void aCorruptPackIsOneDeadLetterWithItsBytes() {
        byte[] cutShort = {0, 0, 0, 1, 'a', 0, 0, 0, 0, 0, 0, 0, 9, '{'};
        BROKER.publish(
                "",
                "orders",
                TestBroker.persistent().headers(Map.of("warren-pack", 1)).build(),
                cutShort);

        List<JsonObject> letters = Waiting.patiently()
                .until(
                        () -> API.get("/api/dead-letters?queue=orders&text=corrupt")
                                .items(),
                        found -> !found.isEmpty());
        assertThat(letters).hasSize(1);
        assertThat(API.get("/api/dead-letters/" + letters.get(0).getString("id") + "/body")
                        .bytes())
                .isEqualTo(cutShort);
    }

    private static String order(int id, String customer, int cents) {
        return "{\"order_id\":" + id + ",\"customer\":\"" + customer + "\",\"amount_cents\":" + cents + "}";
    }

    private static long rows(String customer) {
        return DATABASE.number("select count(*) from orders where customer = ?", customer);
    }
}
