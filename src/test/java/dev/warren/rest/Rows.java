package dev.warren.rest;

import static dev.warren.testing.Shared.API;
import static dev.warren.testing.Shared.DATABASE;
import static dev.warren.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warren.testing.Api;
import dev.warren.testing.Script;
import jakarta.json.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One test's messages for the {@code ops-} queues. They fail until the batch is opened; a negative one always does. */
record Rows(String queue, String batch) {
    static Rows in(String queue) {
        return new Rows(queue, Script.id("batch"));
    }

    String id(int n) {
        return batch + "." + n;
    }

    String body(int n) {
        return "{\"batch\":\"" + batch + "\",\"n\":" + n + "}";
    }

    Rows publish(int... numbers) {
        String lines = IntStream.of(numbers)
                .mapToObj(n -> "{\"id\":\"" + id(n) + "\",\"body\":" + body(n) + "}\n")
                .collect(Collectors.joining());
        API.post("/api/queues/" + queue + "/batches", lines).expect(202);
        return this;
    }

    Rows open() {
        DATABASE.execute("insert into ops_open values (?)", batch);
        return this;
    }

    Rows awaitDead(int count) {
        eventually(() -> assertThat(dead()).isEqualTo(count));
        return this;
    }

    int dead() {
        return letters("").json().getInt("total");
    }

    Api.Answer letters(String moreQuery) {
        return API.get("/api/dead-letters?queue=" + queue + "&text=" + batch + moreQuery)
                .expect(200);
    }

    /** The path of a message's dead letter. */
    String letter(int n) {
        API.awaitState(queue, id(n), "dead");
        return "/api/dead-letters/" + API.message(queue, id(n)).getString("deadLetterId");
    }

    /** The JSON filter for this batch, with further members. */
    String filter(String more) {
        return "{\"queue\":\"" + queue + "\",\"text\":\"" + batch + "\"" + (more.isEmpty() ? "" : "," + more) + "}";
    }

    List<Object> effects() {
        return DATABASE.column("select n from ops_row where batch = ? order by seq", batch);
    }

    /** Oldest first. */
    static List<String> audited(String query) {
        List<String> actions = new ArrayList<>();
        API.get("/api/audit?" + query)
                .expect(200)
                .items()
                .forEach(entry -> actions.add(0, entry.getString("user") + " " + entry.getString("action")));
        return actions;
    }

    static List<String> each(List<JsonObject> items, String member) {
        return items.stream().map(item -> item.getString(member)).toList();
    }

    /** The items of all pages. */
    static List<JsonObject> walk(String path) {
        List<JsonObject> all = new ArrayList<>();
        for (String cursor = ""; cursor != null; ) {
            Api.Answer page = API.get(path + "&cursor=" + cursor).expect(200);
            all.addAll(page.items());
            cursor = page.json().getString("next", null);
        }
        return all;
    }
}
