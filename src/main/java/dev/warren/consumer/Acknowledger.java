package dev.warren.consumer;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Acts on a transaction that has committed: sends its replies, acks or nacks each message, and counts it. */
final class Acknowledger {
    private final QueueMetrics metrics;
    private final Replies replies;
    private final Runnable nudgeRelay;

    Acknowledger(QueueMetrics metrics, Replies replies, Runnable nudgeRelay) {
        this.metrics = metrics;
        this.replies = replies;
        this.nudgeRelay = nudgeRelay;
    }

    BatchResult acknowledge(List<Settlement> settlements, BatchRun run) {
        replies.send(settlements);
        List<ReceivedMessage> unsettled = new ArrayList<>();
        String outage = null;
        for (Settlement settlement : settlements) {
            Claim claim = settlement.claim();
            if (settlement.ack() != null) {
                claim.message().delivery().settleMessage(settlement.ack());
                metrics.settled(settlement);
            } else {
                unsettled.add(
                        claim.outage() == null
                                ? claim.message()
                                : claim.message().withOutcome(null));
            }
            if (claim.outage() != null) {
                outage = claim.outage().cause();
            }
            if (settlement.makesRowDue()) {
                nudgeRelay.run();
            }
        }
        int handlerCalls = run.started().size();
        if (handlerCalls > 0) {
            metrics.handled(handlerCalls, run.took());
        }
        return new BatchResult(unsettled, handlerCalls, outage, Duration.ZERO);
    }
}
