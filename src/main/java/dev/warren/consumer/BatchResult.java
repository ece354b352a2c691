package dev.warren.consumer;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * What is left to do after one pass of a batch.
 *
 * @param unsettled the messages for a later pass, in order
 * @param handlerCalls how many messages got an outcome from the handler
 * @param waitCause why the queue has to wait, for its status; null if it does not
 * @param pause how long the queue starts nothing, though all is well
 */
record BatchResult(
        List<ReceivedMessage> unsettled,
        int handlerCalls,
        @Nullable String waitCause,
        Duration pause) {
    private static final Duration BUSY_PAUSE = Duration.ofMillis(100);

    static BatchResult done(int handlerCalls) {
        return new BatchResult(List.of(), handlerCalls, null, Duration.ZERO);
    }

    static BatchResult again(List<ReceivedMessage> unsettled) {
        return paused(unsettled, Duration.ZERO);
    }

    static BatchResult paused(List<ReceivedMessage> unsettled, Duration pause) {
        return new BatchResult(unsettled, 0, null, pause);
    }

    static BatchResult waiting(List<ReceivedMessage> unsettled, String cause) {
        return new BatchResult(unsettled, 0, cause, Duration.ZERO);
    }

    /** For a message that waits for another's handler. Only its own worker waits, so the rest of the queue goes on. */
    static BatchResult againAfterSleep(List<ReceivedMessage> unsettled) {
        LockSupport.parkNanos(BUSY_PAUSE.toNanos());
        return again(unsettled);
    }
}
