package dev.warren.consumer;

import dev.warren.config.Durations;
import dev.warren.handler.Outcome;
import java.time.Duration;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One pass of a batch through its processor, and its handler's deadline. The worker notes how far it is, and the watchdog enforces. */
final class BatchRun {
    /** How long a handler has to notice its interrupt before the queue goes on without it. */
    static final Duration GRACE = Duration.ofSeconds(3);

    enum State {
        ON_TIME,
        TIMED_OUT,
        /** Warren is stopping, and can wait no longer. */
        CANCELLED,
        /** It timed out and ignored the interrupt. Whatever its thread does from now on is disregarded. */
        ABANDONED
    }

    final Thread worker = Thread.currentThread();
    private final List<ReceivedMessage> batch;
    private final Duration timeout;
    private final LongSupplier nanoTime;
    private final long startedAt;
    private volatile State state = State.ON_TIME;
    private volatile List<Claim> started = List.of();
    private volatile @Nullable Claim current;
    private boolean inHandler;
    private Runnable abortConnection = () -> {};
    private Runnable whenAbandoned = () -> {};
    private long deadline;

    BatchRun(List<ReceivedMessage> batch, Duration timeout, LongSupplier nanoTime) {
        this.batch = batch;
        this.timeout = timeout;
        this.nanoTime = nanoTime;
        this.startedAt = nanoTime.getAsLong();
    }

    List<ReceivedMessage> batch() {
        return batch;
    }

    State state() {
        return state;
    }

    boolean isAbandoned() {
        return state == State.ABANDONED;
    }

    Duration took() {
        return Duration.ofNanos(nanoTime.getAsLong() - startedAt);
    }

    /** The claims that were given to the handler. */
    List<Claim> started() {
        return started;
    }

    /** The claim that the handler is working on, or failed at; null if several were started and none stands out. */
    @Nullable
    Claim blamed() {
        return started.size() == 1 ? started.get(0) : current;
    }

    void setCurrent(@Nullable Claim claim) {
        current = claim;
    }

    synchronized void whenAbandoned(Runnable action) {
        whenAbandoned = action;
    }

    synchronized void startHandler(List<Claim> claims, Runnable abort) {
        // A mail or call that timed out is made again in this run if another copy has stored that attempt meanwhile.
        state = state == State.TIMED_OUT ? State.ON_TIME : state;
        started = claims;
        inHandler = true;
        abortConnection = abort;
        deadline = nanoTime.getAsLong() + timeout.toNanos();
    }

    /** After this no interrupt comes, and none is left over. */
    synchronized void stopHandler() {
        // PostgreSQL's own time-out may end the handler before the watchdog has looked.
        if (state == State.ON_TIME && nanoTime.getAsLong() - deadline >= 0) {
            state = State.TIMED_OUT;
        }
        inHandler = false;
        Thread.interrupted();
    }

    Outcome.Failed timedOut(@Nullable Throwable cause) {
        String error = "The handler did not finish within its timeout of " + Durations.format(timeout) + ".";
        return new Outcome.Failed(false, error, cause, Duration.ZERO, null);
    }

    /** Interrupts a late handler, and returns true once if it has ignored that. */
    synchronized boolean enforceDeadline() {
        long late = nanoTime.getAsLong() - deadline;
        if (!inHandler || late < 0) {
            return false;
        }
        if (state == State.ON_TIME) {
            state = State.TIMED_OUT;
            worker.interrupt();
        } else if (state == State.TIMED_OUT && late > GRACE.toNanos()) {
            state = State.ABANDONED;
            abortConnection.run();
            whenAbandoned.run();
            return true;
        }
        return false;
    }

    synchronized void cancel() {
        if (inHandler && state != State.ABANDONED) {
            state = State.CANCELLED;
            worker.interrupt();
            abortConnection.run();
        }
    }
}
