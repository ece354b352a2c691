package dev.warren.consumer;

import dev.warren.store.Age;
import dev.warren.store.Age.Precision;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The age of a queue's oldest message. The broker does not report it, so it is derived from counts and timestamps. */
final class BacklogAge {
    /** Deliveries that go back to the broker, as at a pause, are in neither count for less than this. */
    private static final Duration COUNT_LAG = Duration.ofSeconds(5);

    private @Nullable Age age;
    private boolean empty;
    private Instant emptyAt = Instant.EPOCH;
    private Instant heldAt = Instant.EPOCH;
    private long leftOfFirstBacklog = -1;

    /** Null while the queue is empty, or has not been seen. */
    synchronized @Nullable Age get() {
        return empty ? null : age;
    }

    /** Takes over what an earlier instance knew. Call it before the first {@link #observe}. */
    synchronized void restore(@Nullable Age earlier) {
        age = earlier;
    }

    /**
     * Notes the queue's present state.
     *
     * @param settled how many messages have left it since the last call
     * @param queuedAt the timestamp of the message that was taken last, if it has one
     */
    synchronized void observe(Instant now, long ready, int unacked, long settled, @Nullable Instant queuedAt) {
        leftOfFirstBacklog = leftOfFirstBacklog < 0 ? ready + unacked : Math.max(0, leftOfFirstBacklog - settled);
        if (unacked > 0) {
            heldAt = now;
        }
        empty = ready == 0 && (heldAt.plus(COUNT_LAG).isBefore(now) || (settled > 0 && queuedAt == null));
        if (empty) {
            emptyAt = now;
            age = Age.exact(now);
        } else if (queuedAt != null && queuedAt.isAfter(emptyAt.minus(COUNT_LAG)) && !queuedAt.isAfter(now)) {
            age = Age.exact(queuedAt);
        } else if (age == null) {
            age = Age.atLeast(now);
        } else if (settled > 0 && (age.precision() == Precision.EXACT || leftOfFirstBacklog == 0)) {
            age = new Age(age.since(), Precision.AT_MOST);
        }
    }
}
