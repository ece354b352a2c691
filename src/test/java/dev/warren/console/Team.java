package dev.warren.console;

import static dev.warren.testing.Shared.API;
import static dev.warren.testing.Shared.DATABASE;

import dev.warren.testing.Script;
import java.util.UUID;

/** A queue and an exchange of access.properties. Each call has the admin make one more thing in them. */
record Team(String word) {
    static final Team OWN = new Team("own");
    static final Team OTHER = new Team("classified");

    /** Has nothing, so its ids are made up. */
    static final Team NONE = new Team("missing");

    String queue() {
        return "access-" + word;
    }

    String exchange() {
        return queue() + "-events";
    }

    /** The value for a placeholder in access-routes.txt. */
    String make(String what) {
        String id = Script.id(word);
        if (equals(NONE) && !what.matches("queue|exchange")) {
            return what.equals("group") ? "0".repeat(16) : UUID.randomUUID().toString();
        }
        return switch (what) {
            case "queue" -> queue();
            case "exchange" -> exchange();
            case "letter" -> letter(id);
            case "group" -> API.get("/api/dead-letters/" + letter(id)).json().getString("group");
            case "replay", "discard" -> {
                letter(id);
                yield job(what, id);
            }
            case "scheduled" -> {
                schedule("queues/" + queue(), id);
                yield id;
            }
            case "pending" -> schedule("queues/" + queue(), id);
            case "pendingForExchange" -> schedule("exchanges/" + exchange(), id);
            default -> throw new IllegalArgumentException(what);
        };
    }

    String letter(String id) {
        API.publish(queue(), id, "{\"n\":\"" + word + "\"}");
        return API.awaitDeadLetter(queue(), id).getString("id");
    }

    /** Over all queues. */
    static String job(String kind, String text) {
        return API.post("/api/" + kind + "s", "{\"text\":\"" + text + "\"}")
                .expect(202)
                .json()
                .getString("id");
    }

    /** Returns its id in the list of pending messages. */
    String schedule(String destination, String id) {
        API.post("/api/" + destination + "/messages", "{\"n\":1}", "Idempotency-Key", id, "Warren-Delay", "1d")
                .expect(202);
        return DATABASE.column(
                        "select id from warren.held where message_id = convert_to(?, 'UTF8') order by seq desc", id)
                .get(0)
                .toString();
    }
}
