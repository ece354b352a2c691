package dev.warren.consumer;

import static java.util.Objects.requireNonNull;

import dev.warren.config.Settings;
import dev.warren.handler.Outcome;
import dev.warren.store.FailedAttempt;
import dev.warren.store.LocalQueue;
import dev.warren.store.Reason;
import dev.warren.telemetry.FailureLog;
import dev.warren.telemetry.Meters;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.logging.Logger;
import org.eclipse.microprofile.metrics.Counter;
import org.eclipse.microprofile.metrics.Metadata;
import org.eclipse.microprofile.metrics.MetricRegistry;
import org.eclipse.microprofile.metrics.Tag;
import org.eclipse.microprofile.metrics.Timer;
import org.jspecify.annotations.Nullable;

/** Counts what becomes of one queue's messages, and logs the causes of their failures. */
final class QueueMetrics {
    @Singleton
    static class Registry {
        private final MetricRegistry meters;
        private final boolean fullErrors;
        private final Map<String, QueueMetrics> queues = new ConcurrentHashMap<>();

        @Inject
        Registry(MetricRegistry meters, Settings settings) {
            this.fullErrors = settings.logsFullErrors();
            this.meters = meters;
        }

        QueueMetrics of(String queue) {
            return queues.computeIfAbsent(queue, name -> new QueueMetrics(name, meters, fullErrors));
        }
    }

    private enum Result {
        PROCESSED,
        DUPLICATE,
        RETRIED,
        PARKED,
        DEAD
    }

    private final FailureLog failures = new FailureLog(Logger.getLogger(QueueMetrics.class.getName()));
    private final String queue;
    private final Map<Result, Counter> results = new EnumMap<>(Result.class);
    private final Timer transactions;
    private final boolean fullErrors;
    private final LongAdder processed = new LongAdder();
    private final LongAdder failed = new LongAdder();
    private volatile long nanosPerMessage;

    private QueueMetrics(String queue, MetricRegistry meters, boolean fullErrors) {
        this.fullErrors = fullErrors;
        this.queue = queue;
        Tag tag = new Tag("queue", queue);
        Metadata messages = Meters.describe("warren.messages", "Messages that workers have settled");
        for (Result result : Result.values()) {
            Tag outcome = new Tag("outcome", result.name().toLowerCase(Locale.ROOT));
            results.put(result, meters.counter(messages, tag, outcome));
        }
        transactions = meters.timer(
                Meters.describe("warren.handling", "Time from the claim to the commit, for one message or one group"),
                tag);
    }

    void settled(Settlement settlement) {
        Result result = result(settlement);
        requireNonNull(results.get(result)).inc();
        Outcome.Failed failure = settlement.claim().failure();
        if (result == Result.PROCESSED) {
            processed.increment();
        } else if (failure != null) {
            failed.increment();
            log(
                    settlement.claim().id(),
                    failure,
                    requireNonNull(settlement.hold()).reason());
        }
    }

    /** For another application's dead-letter queue, whose work is to store them. */
    void storedDeadLetters(int messages) {
        requireNonNull(results.get(Result.DEAD)).inc(messages);
        processed.add(messages);
    }

    void handled(int messages, Duration took) {
        transactions.update(took);
        long latest = took.toNanos() / messages;
        long recent = nanosPerMessage;
        nanosPerMessage = recent == 0 ? latest : (7 * recent + latest) / 8;
    }

    /** The recent time for one message. */
    Duration handling() {
        return Duration.ofNanos(nanosPerMessage);
    }

    LocalQueue.Counts counts() {
        return new LocalQueue.Counts(processed.sum(), failed.sum());
    }

    private static Result result(Settlement settlement) {
        Claim claim = settlement.claim();
        if (settlement.hold() == null) {
            return claim.isHandled() && requireNonNull(claim.outcome()).isFromHandler()
                    ? Result.PROCESSED
                    : Result.DUPLICATE;
        }
        return switch (settlement.hold().state()) {
            case DEAD -> Result.DEAD;
            case PARKED -> Result.PARKED;
            default -> Result.RETRIED;
        };
    }

    /** An error may quote the body, unless it is a retryable one in Warren's own words. */
    private void log(String id, Outcome.Failed failure, @Nullable Reason reason) {
        String result =
                reason == null ? "an attempt failed, and will be retried" : "now a dead letter (" + reason.word() + ")";
        String subject = "Queue " + queue + ", message " + id;
        if (fullErrors) {
            failures.logInFull(subject, result + ". " + failure.error(), failure.cause());
            return;
        }
        String error = failure.cause() == null && !failure.permanent()
                ? FailedAttempt.cause(failure.error())
                : "The console has the error.";
        failures.log(subject, result + ". " + error, failure.cause());
    }
}
