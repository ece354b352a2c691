package dev.warren.testing;

import static dev.warren.testing.Waiting.until;

import dev.warren.message.JsonText;
import jakarta.json.JsonObject;
import java.util.List;
import java.util.UUID;

/** The test's side of {@link dev.warren.testing.app.Scripted}: its tables, its messages, and what it has done. */
public record Script(TestDatabase database) {
    public static Script setUp(TestDatabase database) {
        database.execute("""
                create table call (seq bigserial, queue text, id text, attempt int, seen text, at timestamptz default clock_timestamp());
                create index on call (id);
                create table effect (seq bigserial, queue text, id text, key text, tx bigint default txid_current());
                create table gate (id text);
                create table note (id text primary key, text text not null);
                create table deferred (id text unique deferrable initially deferred);
                """);
        return new Script(database);
    }

    /** A body that has the handler take these steps, one for each call; the last is repeated. */
    public static String steps(String... steps) {
        return "{\"steps\":"
                + JsonText.PROVIDER.createArrayBuilder(List.of(steps)).build() + "}";
    }

    /** A new message id. */
    public static String id(String hint) {
        return hint + "-" + UUID.randomUUID().toString().substring(0, 8);
    }

    /** Calls of the handler, whether they committed or not. */
    public long calls(String id) {
        return database.number("select count(*) from call where id = ?", id);
    }

    public long effects(String id) {
        return database.number("select count(*) from effect where id = ?", id);
    }

    /** The ids that have taken effect for a key, in order. */
    public List<Object> effectsOfKey(String key) {
        return database.column("select id from effect where key = ? order by seq", key);
    }

    /** What each call was given, but for the body, as JSON. */
    public List<JsonObject> seen(String id) {
        return database.column("select seen from call where id = ? order by seq", id).stream()
                .map(json -> JsonText.parse((String) json).asJsonObject())
                .toList();
    }

    public void awaitEffect(String id) {
        until(() -> effects(id) > 0);
    }

    public void awaitCalls(String id, int calls) {
        until(() -> calls(id) >= calls);
    }

    /** Lets a call go on that waits in a {@code gate} step. */
    public void open(String id) {
        database.execute("insert into gate values (?)", id);
    }
}
