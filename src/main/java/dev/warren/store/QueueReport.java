package dev.warren.store;

import dev.warren.message.Texts;
import java.time.Duration;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What one instance says of a queue that it runs.
 *
 * @param cause why the queue waits; null if it does not
 * @param waiting how long it has waited
 * @param connected whether this instance can reach the queue, and so take a share of its shards
 * @param idle whether none of its workers holds a delivery or a consumer
 * @param difference how the queue in the broker differs from the settings
 * @param ready messages in the broker, over all shards, a moment ago
 * @param oldest the age of its oldest message; null if it is empty
 * @param handling the recent time per message, commit included
 */
public record QueueReport(
        UUID instance,
        @Nullable String cause,
        @Nullable Age waiting,
        boolean connected,
        boolean idle,
        @Nullable String difference,
        long ready,
        int unacked,
        int consumers,
        int prefetch,
        @Nullable Age oldest,
        Duration handling,
        Duration roundTrip) {

    public QueueReport {
        cause = cause == null ? null : Texts.clip(cause, 1_000);
        difference = difference == null ? null : Texts.clip(difference, 1_000);
    }
}
