package dev.warren.consumer;

import dev.warren.store.Age;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How long a queue has been waiting. A pause or a restart only interrupts a wait: if its cause returns before the queue
 * has been seen to work, it keeps its age.
 */
final class WaitAge {
    /** Longer than it takes to notice an outage. */
    private static final Duration PROOF_TIME = Duration.ofSeconds(40);

    private final Map<String, Age> interrupted = new HashMap<>();
    private @Nullable String cause;
    private @Nullable Age age;
    private @Nullable Instant runningSince;
    private boolean hasWorked;

    /** Remembers a wait, in case its cause returns. */
    synchronized void restore(@Nullable String earlierCause, @Nullable Age earlier) {
        if (earlierCause != null && earlier != null) {
            interrupted.put(earlierCause, earlier);
        }
    }

    /**
     * Notes the queue's present state, and returns the age of its wait, if it waits.
     *
     * @param settled how many messages have left it since the last call
     */
    synchronized @Nullable Age observe(Instant now, @Nullable String newCause, boolean paused, long settled) {
        if (newCause == null) {
            restore(cause, age);
            age = null;
        } else {
            age = interrupted.getOrDefault(newCause, age != null ? age : hasWorked ? Age.exact(now) : Age.atLeast(now));
        }
        cause = newCause;
        if (cause != null || paused) {
            runningSince = null;
            return age;
        }
        runningSince = runningSince == null ? now : runningSince;
        if (settled > 0 || runningSince.plus(PROOF_TIME).isBefore(now)) {
            hasWorked = true;
            interrupted.clear();
        }
        return null;
    }
}
