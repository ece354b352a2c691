package dev.warren.operations;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A queue over all instances and shards. A figure is null where it is not known.
 *
 * @param cause why it waits or, while it runs, why some instance does not run it
 * @param since when that began, or when it was paused
 * @param oldestAt no ready message was queued before this
 * @param rate messages handled a second, lately
 * @param stale whether the database did not answer, so that the figures from {@code rate} on are the last known
 * @param difference how the queue in the broker differs from its settings
 */
public record QueueStatus(
        String name,
        State state,
        @Nullable String cause,
        @Nullable Instant since,
        String handler,
        boolean ordered,
        boolean pausable,
        int instances,
        @Nullable Long ready,
        @Nullable Long unacked,
        int consumers,
        @Nullable Instant oldestAt,
        long processed,
        @Nullable Double rate,
        @Nullable Long scheduled,
        @Nullable Long retrying,
        @Nullable Long parked,
        @Nullable Long dead,
        boolean stale,
        @Nullable String difference) {
    public enum State {
        RUNNING,
        PAUSED,
        WAITING
    }
}
