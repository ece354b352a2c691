package dev.warren.operations;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Calls something that may have gone silent. While a call is overdue, no other is made or waited for. */
final class TimedProbe {
    private static final Logger LOG = Logger.getLogger(TimedProbe.class.getName());

    private final Duration timeout;
    private volatile Future<?> overdue = CompletableFuture.completedFuture(true);

    TimedProbe(Duration timeout) {
        this.timeout = timeout;
    }

    /** Empty if it fails or takes too long. */
    <T> Optional<T> call(Executor executor, Callable<T> task) {
        if (!overdue.isDone()) {
            return Optional.empty();
        }
        FutureTask<T> result = new FutureTask<>(task);
        executor.execute(result);
        try {
            return Optional.of(result.get(timeout.toMillis(), TimeUnit.MILLISECONDS));
        } catch (TimeoutException e) {
            overdue = result;
        } catch (ExecutionException e) {
            LOG.log(Level.FINE, "A figure for the status is missing", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return Optional.empty();
    }
}
