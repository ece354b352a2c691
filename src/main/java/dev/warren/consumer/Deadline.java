package dev.warren.consumer;

import static java.util.Objects.requireNonNull;

import dev.warren.store.Sql;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Enforces a queue's {@code timeout} on the thread that runs the handler. The watchdog calls it from its own thread. */
final class Deadline {
    /** How long a handler has to notice its interrupt before the worker goes on without it. */
    static final Duration GRACE = Duration.ofSeconds(3);

    enum State {
        ON_TIME,
        TIMED_OUT,
        /** Warren is stopping, and can wait no longer. */
        CANCELLED,
        /** Timed out, and deaf to the interrupt. Its thread no longer belongs to the worker. */
        ABANDONED
    }

    private @Nullable Thread runner;
    private @Nullable Sql sql;
    private long endsAt;
    private State state = State.ON_TIME;

    synchronized void start(Sql connection, Duration timeout) {
        runner = Thread.currentThread();
        sql = connection;
        endsAt = System.nanoTime() + timeout.toNanos();
    }

    /** After this no interrupt comes, and none is left over. */
    synchronized void stop() {
        // PostgreSQL's own time-out may end the handler before the watchdog has looked.
        if (state == State.ON_TIME && System.nanoTime() - endsAt >= 0) {
            state = State.TIMED_OUT;
        }
        runner = null;
        Thread.interrupted();
    }

    synchronized State state() {
        return state;
    }

    /** Gives true once, if the handler's thread has been given up. */
    synchronized boolean enforce() {
        long late = System.nanoTime() - endsAt;
        if (runner == null || late < 0) {
            return false;
        }
        if (state == State.ON_TIME) {
            state = State.TIMED_OUT;
            runner.interrupt();
        } else if (state == State.TIMED_OUT && late > GRACE.toNanos()) {
            state = State.ABANDONED;
            requireNonNull(sql).abort();
            return true;
        }
        return false;
    }

    synchronized void cancel() {
        if (runner != null && state != State.ABANDONED) {
            state = State.CANCELLED;
            runner.interrupt();
            requireNonNull(sql).abort();
        }
    }
}
