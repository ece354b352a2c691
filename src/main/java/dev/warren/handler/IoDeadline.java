package dev.warren.handler;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Aborts the calling thread's socket I/O soon after a deadline or an interrupt. Blocking sockets ignore interrupts, and
 * a read time-out ends neither a write that is stuck nor a reply that trickles.
 */
public final class IoDeadline implements AutoCloseable {
    private static final long CHECK_MILLIS = 200;

    private final Thread caller = Thread.currentThread();
    private final Future<?> checks;
    private volatile Instant deadline;

    public IoDeadline(ScheduledExecutorService scheduler, Instant deadline, Runnable abort) {
        this.deadline = deadline;
        Runnable check = () -> {
            if (expired()) {
                abort.run();
            }
        };
        checks = scheduler.scheduleWithFixedDelay(check, CHECK_MILLIS, CHECK_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** At most half of the time left, so that a silent server is an outage and not a slow attempt. */
    public static Instant forConnecting(Duration most, Instant deadline) {
        Instant now = Instant.now();
        return now.plus(
                Collections.min(List.of(most, Duration.between(now, deadline).dividedBy(2))));
    }

    public void moveTo(Instant deadline) {
        this.deadline = deadline;
    }

    public boolean expired() {
        return caller.isInterrupted() || !Instant.now().isBefore(deadline);
    }

    @Override
    public void close() {
        checks.cancel(false);
    }
}
