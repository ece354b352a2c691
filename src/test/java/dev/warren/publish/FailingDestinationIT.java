package dev.warren.publish;

import static dev.warren.testing.Shared.API;
import static dev.warren.testing.Shared.BROKER;
import static dev.warren.testing.Shared.DATABASE;
import static dev.warren.testing.Shared.SERVER;
import static dev.warren.testing.Waiting.eventually;
import static dev.warren.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.Script;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Messages that the relay cannot send wait, say why, and hold up no others. */
class FailingDestinationIT {
    private final String test = Script.id("failing");

    @AfterEach
    void deleteBacklog() {
        DATABASE.execute("delete from warren.held where position(convert_to(?, 'UTF8') in message_id) = 1", test);
    }

    @Test
    void aBulkReplayGoesOnBesideTheBacklogOfAFullQueue() {
        DATABASE.execute("alter table arrival add constraint refuse check (queue <> '" + test + "')");
        API.publish("relayed", test, "{\"test\":\"" + test + "\",\"n\":1}");
        API.awaitDeadLetter("relayed", test);
        DATABASE.execute("alter table arrival drop constraint refuse");
        schedule("always-full", 6_000);
        until(() ->
                API.get("/api/pending?queue=always-full&unsendable=true").text().contains("it is full"));

        API.post("/api/replays", "{\"queue\":\"relayed\",\"text\":\"" + test + "\"}")
                .expect(202);

        API.awaitState("relayed", test, "processed");
        assertThat(API.queue("always-full").getInt("scheduled")).isGreaterThan(5_000);
    }

    @Test
    void eachCauseIsLoggedOnceWithoutTheBody() {
        schedule(test, 50);
        for (String exchange : List.of(test, "events", "events")) {
            String id = Script.id(test);
            API.post(
                            "/api/exchanges/" + exchange + "/messages?routingKey=" + id,
                            "private-text",
                            "Idempotency-Key",
                            id,
                            "Warren-Delay",
                            "1ms")
                    .expect(202);
        }
        until(() -> waiting("send_failures > 1") == 53);

        eventually(() -> assertThat(SERVER.log())
                .containsOnlyOnce("There is no queue named \"" + test)
                .containsOnlyOnce("There is no exchange named \"" + test)
                .contains("cannot be sent to the exchange \"events\"")
                .doesNotContain("private-text"));
    }

    @Test
    void aBacklogLeavesOnceItsQueueExists() {
        schedule(test, 1_200);
        until(() -> waiting("send_failures > 0") == 1_200);

        BROKER.with(channel -> channel.queueDeclare(test, true, false, false, null));

        until(() -> waiting("true") == 0);
        assertThat(BROKER.ready(test)).isEqualTo(1_200);
    }

    private void schedule(String queue, int count) {
        String items = IntStream.range(0, count)
                .mapToObj(n -> "{\"id\":\"" + test + "-" + n + "\",\"body\":\"private-text\"}")
                .collect(Collectors.joining("\n"));
        API.post("/api/queues/" + queue + "/batches", items, "Warren-Delay", "1ms")
                .expect(202);
    }

    private long waiting(String condition) {
        return DATABASE.number(
                "select count(*) from warren.held where position(convert_to(?, 'UTF8') in message_id) = 1 and "
                        + condition,
                test);
    }
}
