package dev.warren.consumer;

import dev.warren.config.QueueSettings;
import dev.warren.store.HeldMessages;
import dev.warren.store.Inbox;
import dev.warren.store.KeyOrder;
import dev.warren.store.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;

/** The last step of a transaction: stores the messages that were not handled, and closes the rows of those that were. */
final class OutcomeWriter {
    private final String queue;
    private final Inbox inbox;
    private final Replies replies;
    private final OutageTracker outages;
    private final RetryPolicy retryPolicy;
    private final BooleanSupplier declaredByWarren;

    OutcomeWriter(
            QueueSettings queue,
            Inbox inbox,
            Replies replies,
            OutageTracker outages,
            BooleanSupplier declaredByWarren) {
        this.queue = queue.name();
        this.inbox = inbox;
        this.replies = replies;
        this.outages = outages;
        this.retryPolicy = new RetryPolicy(queue);
        this.declaredByWarren = declaredByWarren;
    }

    /** Runs no statement if all were handled at their first delivery, and returned nothing. */
    List<Settlement> write(Sql sql, List<Claim> claims) {
        List<Settlement> settlements = retryPolicy.decide(
                outages.review(claims), declaredByWarren.getAsBoolean(), ThreadLocalRandom.current());
        List<String> unhandledIds = new ArrayList<>();
        List<HeldMessages.Entry> held = new ArrayList<>();
        List<UUID> finishedRows = new ArrayList<>();
        List<byte[]> advancedKeys = new ArrayList<>();
        for (Settlement settlement : settlements) {
            Claim claim = settlement.claim();
            byte[] orderKey = claim.identity().orderKey() == null
                    ? null
                    : claim.identity().orderKey().array();
            if (claim.inserted() && !claim.isHandled()) {
                unhandledIds.add(claim.id());
            }
            if (settlement.hold() != null) {
                held.add(new HeldMessages.Entry(
                        claim.row(),
                        claim.id(),
                        orderKey,
                        claim.envelope(),
                        claim.identity().content(),
                        settlement.hold()));
            } else if (settlement.ack() != null && claim.row() != null) {
                finishedRows.add(claim.row().id());
            }
            if (settlement.advancesKey()) {
                advancedKeys.add(orderKey);
            }
        }
        if (!unhandledIds.isEmpty() || !held.isEmpty() || !finishedRows.isEmpty()) {
            sql.preferIndexes();
            inbox.unclaim(queue, unhandledIds);
            HeldMessages.hold(sql, queue, held);
            HeldMessages.close(sql, finishedRows);
            KeyOrder.release(sql, queue, advancedKeys);
        }
        return replies.record(sql, settlements);
    }
}
