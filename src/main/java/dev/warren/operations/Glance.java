package dev.warren.operations;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Asks something that may have gone silent. Once an answer is overdue, nobody else waits for one until it has come. */
final class Glance {
    private static final Logger LOG = Logger.getLogger(Glance.class.getName());

    private final Executor executor;
    private final Duration patience;
    private final AtomicInteger overdue = new AtomicInteger();

    Glance(Executor executor, Duration patience) {
        this.executor = executor;
        this.patience = patience;
    }

    /** Empty if it fails or takes too long. */
    <T> Optional<T> at(Callable<T> question) {
        if (overdue.get() > 0) {
            return Optional.empty();
        }
        CompletableFuture<Optional<T>> answer = new CompletableFuture<>();
        executor.execute(() -> {
            Optional<T> found = Optional.empty();
            try {
                found = Optional.of(question.call());
            } catch (Exception e) {
                LOG.log(Level.FINE, "A figure for the status is missing", e);
            } finally {
                if (!answer.complete(found)) {
                    overdue.decrementAndGet();
                }
            }
        });
        try {
            return answer.get(patience.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Optional.empty();
        } catch (ExecutionException | TimeoutException e) {
            if (answer.complete(Optional.empty())) {
                overdue.incrementAndGet();
            }
            return answer.join();
        }
    }
}
