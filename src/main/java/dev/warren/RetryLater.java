package dev.warren;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Thrown by a handler when this message cannot succeed before some time has passed. The transaction rolls back and the
 * attempt is spent. The next comes after this delay or that of the queue's schedule, whichever is longer. With no
 * attempt left the message becomes a dead letter. Other messages go on, except those with its key on an ordered queue.
 */
public class RetryLater extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final Duration delay;

    public RetryLater(Duration delay, String reason) {
        this(delay, reason, null);
    }

    public RetryLater(Duration delay, String reason, @Nullable Throwable cause) {
        super(reason, cause);
        this.delay = requireNonNull(delay, "delay");
    }

    public Duration delay() {
        return delay;
    }
}
