package dev.warren.broker;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * How long a publish waits.
 *
 * @param deadline by {@link System#nanoTime}
 * @param interruptible false while the thread carries other callers' messages, which its own interrupt must not fail
 */
record PublishDeadline(long deadline, boolean interruptible) {
    interface Wait<T> {
        T atMost(long time, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException;
    }

    boolean isOver() {
        return System.nanoTime() - deadline >= 0;
    }

    /** An interrupt stays on the thread, whether or not it ends the wait. */
    <T> T await(Wait<T> wait) throws InterruptedException, ExecutionException, TimeoutException {
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return wait.atMost(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
                } catch (InterruptedException e) {
                    interrupted = true;
                    if (interruptible) {
                        throw e;
                    }
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
