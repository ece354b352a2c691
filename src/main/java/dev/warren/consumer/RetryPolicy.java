package dev.warren.consumer;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.warren.broker.UnackedDelivery;
import dev.warren.broker.UnackedDelivery.AckAction;
import dev.warren.config.QueueSettings;
import dev.warren.handler.Outcome;
import dev.warren.message.TransitHeaders;
import dev.warren.store.FailedAttempt;
import dev.warren.store.Hold;
import dev.warren.store.Reason;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;

/** Decides what is stored of each message, and whether the broker gets an ack or a nack for it. */
final class RetryPolicy {
    private static final double MAX_JITTER = 0.2;
    private static final Duration POSTPONEMENT = Duration.ofSeconds(1);

    private final QueueSettings queue;

    RetryPolicy(QueueSettings queue) {
        this.queue = queue;
    }

    /**
     * Returns a settlement for each claim.
     *
     * @param declaredByWarren whether the broker's queue is known to have the type and dead-lettering of the settings
     */
    List<Settlement> decide(List<Claim> claims, boolean declaredByWarren, RandomGenerator random) {
        // A requeued message goes to the head of its queue, so a run of them would hold up the good ones twice.
        int failures = 0;
        for (Claim claim : claims) {
            failures += claim.failure() == null ? 0 : 1;
        }
        List<Settlement> settlements = new ArrayList<>(claims.size());
        for (Claim claim : claims) {
            Outcome.Failed failure = claim.failure();
            settlements.add(
                    failure == null
                            ? withoutFailure(claim)
                            : failed(claim, failure, declaredByWarren && mayNack(claim), failures == 1, random));
        }
        return settlements;
    }

    private static Settlement withoutFailure(Claim claim) {
        boolean suspect = CrashSuspects.isSuspect(claim);
        return switch (claim.action()) {
            case RECORD_OUTCOME ->
                new Settlement(claim, null, claim.identity().generated() ? AckAction.ACK : AckAction.ACK_SOON);
            case SKIP -> new Settlement(claim, null, AckAction.ACK);
            case PARK -> new Settlement(claim, Hold.PARKED.with(null, suspect), AckAction.ACK);
            case STORE_AS_SUSPECT ->
                new Settlement(claim, Hold.retry(Duration.ZERO, null).with(null, true), AckAction.ACK);
            case POSTPONE ->
                new Settlement(claim, Hold.retry(POSTPONEMENT, null).with(null, suspect), AckAction.ACK);
            case RUN, DEFER -> new Settlement(claim, null, null);
        };
    }

    private Settlement failed(
            Claim claim, Outcome.Failed failure, boolean mayNack, boolean onlyFailure, RandomGenerator random) {
        KnownOutcome outcome = requireNonNull(claim.outcome());
        FailedAttempt attempt = FailedAttempt.of(failure.error(), failure.cause(), outcome.took());
        int failures = claim.row() == null ? 0 : claim.row().failures();
        Hold hold;
        AckAction ack = AckAction.ACK;
        if (failure.permanent() || failures >= queue.retry().size()) {
            Reason usual = failure.permanent() ? Reason.PERMANENT : Reason.EXHAUSTED;
            hold = Hold.dead(requireNonNullElse(outcome.reason(), usual), attempt);
            ack = mayNack ? AckAction.REJECT : AckAction.ACK;
        } else {
            Duration delay = delay(queue.retry().get(failures), failure.notBefore(), random);
            if (delay.isZero() && mayNack && onlyFailure && mayRequeue(claim)) {
                hold = Hold.requeued(attempt);
                ack = AckAction.REQUEUE;
            } else {
                hold = Hold.retry(delay, attempt);
            }
        }
        return new Settlement(claim, hold.with(failure.progress(), failure.equals(CrashSuspects.CRASHED)), ack);
    }

    private static Duration delay(Duration planned, Duration notBefore, RandomGenerator random) {
        Duration jittered = planned.plusMillis((long) (planned.toMillis() * MAX_JITTER * random.nextDouble()));
        return jittered.compareTo(notBefore) > 0 ? jittered : notBefore;
    }

    /** A nack, with requeue or without, brings the message back with more headers, and only its id shows it to be one that is stored already. */
    private boolean mayNack(Claim claim) {
        ReceivedMessage message = claim.message();
        return !queue.ordered()
                && !claim.identity().generated()
                && message.member() == 0
                && !TransitHeaders.hasLargeHeaders(message.delivery().envelope());
    }

    /** A classic queue counts no deliveries, so a requeued message would look like one that came back from a crash. */
    private boolean mayRequeue(Claim claim) {
        UnackedDelivery delivery = claim.message().delivery();
        boolean mayExpire =
                queue.shape().ttl() != null || delivery.envelope().properties().getExpiration() != null;
        return claim.row() == null
                && !delivery.redelivered()
                && !mayExpire
                && !queue.shape().classic();
    }
}
