package dev.warren.publish;

import static dev.warren.testing.Shared.API;
import static dev.warren.testing.Shared.DATABASE;
import static dev.warren.testing.Shared.SCRIPT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.Script;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A delayed message that is sent more than once is stored once. */
class DelayedMessageIT {
    private final String id = Script.id("delayed");

    @AfterEach
    void cancelAll() {
        rows().forEach(row -> API.delete("/api/pending/" + row));
    }

    @Test
    void aRepeatIsOneRowAndIsCancelledWithIt() {
        API.publish("relayed", id, body(1), "Warren-Delay", "1h");
        API.publish("relayed", id, body(1), "Warren-Delay", "1h");
        API.post(
                        "/api/queues/relayed/batches",
                        ("{\"id\":\"" + id + "\",\"body\":" + body(1) + "}\n").repeat(4),
                        "Warren-Delay",
                        "1h")
                .expect(202);
        assertThat(rows()).hasSize(1);

        API.delete("/api/pending/" + rows().get(0)).expect(200);

        assertThat(rows()).isEmpty();
    }

    @Test
    void theEarlierTimeHolds() {
        API.publish("relayed", id, body(1), "Warren-Delay", "1h");
        API.publish("relayed", id, body(1), "Warren-Delay", "1ms");

        API.awaitState("relayed", id, "processed");
        assertThat(rows()).isEmpty();
    }

    @Test
    void theOutboxStoresARepeatOnce() {
        API.publish("script", id, Script.steps("send-later+send-later"));
        SCRIPT.awaitEffect(id);

        assertThat(rows()).hasSize(1);
    }

    @Test
    void anotherRouteOrTypeIsAnotherMessage() {
        for (String route : List.of("events a", "events a", "events b", "turns a")) {
            String path = "/api/exchanges/" + route.replace(" ", "/messages?routingKey=");
            API.post(path, "{}", "Idempotency-Key", id, "Warren-Delay", "1h").expect(202);
            API.post(path, "{}", "Idempotency-Key", id, "Warren-Delay", "1h", "Warren-Type", "other")
                    .expect(202);
        }

        assertThat(rows()).hasSize(6);
    }

    @Test
    void anotherBodyIsKeptAndBecomesAConflict() {
        API.publish("relayed", id, body(1), "Warren-Delay", "1h");
        API.publish("relayed", id, body(2), "Warren-Delay", "1h");

        DATABASE.execute("update warren.held set due_at = now() where message_id = convert_to(?, 'UTF8')", id);

        assertThat(API.awaitDeadLetter("relayed", id).getString("reason")).isEqualTo("conflict");
    }

    @Test
    void duplicatesThatAreStoredAlreadyAreCancelledTogether() {
        for (int n : new int[] {1, 1, 2}) {
            API.publish("relayed", id, body(n), "Warren-Delay", "1h");
            // As version 1 of the schema has them.
            DATABASE.execute("update warren.held set body_hash = 0 where message_id = convert_to(?, 'UTF8')", id);
        }
        List<Object> rows = rows();

        assertThat(API.delete("/api/pending/" + rows.get(1)).expect(200).json().getInt("cancelled"))
                .isEqualTo(2);
        assertThat(rows()).containsExactly(rows.get(2));
    }

    private String body(int n) {
        return "{\"test\":\"" + id + "\",\"n\":" + n + "}";
    }

    private List<Object> rows() {
        return DATABASE.column(
                "select id from warren.held where state = 'scheduled' and position(convert_to(?, 'UTF8') in message_id) = 1 order by seq",
                id);
    }
}
