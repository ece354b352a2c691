package dev.warren.store;

import dev.warren.message.JsonText;
import dev.warren.message.Texts;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What one instance says of a queue that it runs.
 *
 * @param cause why the queue waits; null if it does not
 * @param since when it began to wait
 * @param connected whether this instance can reach the queue, and so take a share of its shards
 * @param idle whether none of its workers holds a delivery or a consumer
 * @param difference how the queue in the broker differs from the settings
 * @param ready messages in the broker, over all shards, a moment ago
 * @param oldestAt no message that is ready was queued before this; null if none is ready
 * @param handling the recent time per message, commit included
 */
public record QueueReport(
        UUID instance,
        @Nullable String cause,
        @Nullable Instant since,
        boolean connected,
        boolean idle,
        @Nullable String difference,
        long ready,
        int unacked,
        int consumers,
        int prefetch,
        @Nullable Instant oldestAt,
        Duration handling,
        Duration roundTrip) {

    String toJson() {
        JsonObjectBuilder json = JsonText.PROVIDER
                .createObjectBuilder()
                .add("connected", connected)
                .add("idle", idle)
                .add("ready", ready)
                .add("unacked", unacked)
                .add("consumers", consumers)
                .add("prefetch", prefetch)
                .add("handling", handling.toString())
                .add("roundTrip", roundTrip.toString());
        Optional.ofNullable(cause).ifPresent(text -> json.add("cause", Texts.clip(text, 1_000)));
        Optional.ofNullable(since).ifPresent(time -> json.add("since", time.toString()));
        Optional.ofNullable(difference).ifPresent(text -> json.add("difference", Texts.clip(text, 1_000)));
        Optional.ofNullable(oldestAt).ifPresent(time -> json.add("oldestAt", time.toString()));
        return json.build().toString();
    }

    static QueueReport fromJson(UUID instance, JsonObject json) {
        return new QueueReport(
                instance,
                json.getString("cause", null),
                json.containsKey("since") ? Instant.parse(json.getString("since")) : null,
                json.getBoolean("connected"),
                json.getBoolean("idle"),
                json.getString("difference", null),
                json.getJsonNumber("ready").longValue(),
                json.getInt("unacked"),
                json.getInt("consumers"),
                json.getInt("prefetch"),
                json.containsKey("oldestAt") ? Instant.parse(json.getString("oldestAt")) : null,
                Duration.parse(json.getString("handling")),
                Duration.parse(json.getString("roundTrip")));
    }
}
