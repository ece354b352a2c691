package dev.warren.store;

import dev.warren.config.QueueSettings;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A queue that some instance runs, or ran lately.
 *
 * @param pausedAt null unless it is paused
 * @param processed messages handled by all instances; a crash loses up to a second of the count
 * @param reports from the instances that are alive, ordered by instance
 */
public record RegisteredQueue(
        QueueSettings settings,
        String handlerName,
        boolean groupCommit,
        @Nullable Instant pausedAt,
        long processed,
        List<QueueReport> reports) {

    public String name() {
        return settings.name();
    }

    public boolean paused() {
        return pausedAt != null;
    }
}
