package dev.warren.consumer;

import static java.util.Objects.requireNonNullElse;

import dev.warren.handler.Outcome;
import dev.warren.store.FailedAttempt;
import dev.warren.store.Hold;
import dev.warren.store.Reason;
import dev.warren.telemetry.Meters.Result;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * What is stored of a message, and what the broker is told once that has committed. No reply is ever sent for a
 * transaction that is not known to have committed.
 *
 * @param hold null if nothing is stored
 */
record Settlement(Result result, @Nullable Hold hold, Reply reply) {
    static final Settlement PROCESSED = new Settlement(Result.PROCESSED, null, Reply.ACK);
    static final Settlement DUPLICATE = new Settlement(Result.DUPLICATE, null, Reply.ACK);
    static final Settlement SUSPECTED = new Settlement(Result.RETRIED, Hold.SUSPECTED, Reply.ACK);

    static final Outcome.Failed CRASHED =
            Outcome.retry("The process stopped while it was handling this message, and no other suspect one.");

    private static final double MOST_JITTER = 0.2;

    /**
     * Where a failed message stands.
     *
     * @param failures how many attempts it has spent since it arrived or was replayed
     * @param mayRequeue whether a nack would bring the same message straight back, recognisably
     * @param mayReject whether a nack would take it to the drain, recognisably
     */
    record Standing(int failures, boolean mayRequeue, boolean mayReject) {}

    static Settlement parked(boolean suspect) {
        return new Settlement(Result.PARKED, Hold.PARKED.with(null, suspect), Reply.ACK);
    }

    static Settlement failed(
            Outcome.Failed failure,
            Finding finding,
            Standing standing,
            List<Duration> schedule,
            RandomGenerator random) {
        FailedAttempt attempt = FailedAttempt.of(failure.error(), failure.cause(), finding.took());
        boolean suspect = failure.equals(CRASHED);
        if (failure.permanent() || standing.failures() >= schedule.size()) {
            Reason reason =
                    requireNonNullElse(finding.reason(), failure.permanent() ? Reason.PERMANENT : Reason.EXHAUSTED);
            return new Settlement(
                    Result.DEAD,
                    Hold.dead(reason, attempt).with(failure.progress(), suspect),
                    standing.mayReject() ? Reply.REJECT : Reply.ACK);
        }
        Duration planned = schedule.get(standing.failures());
        Duration delay = Collections.max(List.of(
                planned.plusMillis((long) (planned.toMillis() * MOST_JITTER * random.nextDouble())),
                failure.notBefore()));
        if (delay.isZero() && standing.failures() == 0 && standing.mayRequeue()) {
            return new Settlement(
                    Result.RETRIED, Hold.requeued(attempt).with(failure.progress(), suspect), Reply.REQUEUE);
        }
        return new Settlement(Result.RETRIED, Hold.retry(delay, attempt).with(failure.progress(), suspect), Reply.ACK);
    }
}
