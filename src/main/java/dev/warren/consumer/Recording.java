package dev.warren.consumer;

import dev.warren.broker.Received;
import dev.warren.config.QueueSettings;
import dev.warren.consumer.Case.Fate;
import dev.warren.handler.Outcome;
import dev.warren.message.CopyMark;
import dev.warren.message.Pack;
import dev.warren.message.TransitHeaders;
import dev.warren.store.HeldMessages;
import dev.warren.store.HeldRow;
import dev.warren.store.HeldState;
import dev.warren.store.Inbox;
import dev.warren.store.KeyOrder;
import dev.warren.store.Sql;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The last part of a transaction: it stores the messages that were not handled, and closes the rows of those that were. */
final class Recording {
    private final QueueSettings queue;
    private final Inbox inbox;
    private final BooleanSupplier drained;
    private final boolean mayNack;

    /**
     * Makes the recorder for one queue in the broker.
     *
     * @param drained whether that queue is known to dead-letter to the drain
     * @param mayNack false where a nack would reorder, or is for a message that the broker has given up on already
     */
    Recording(QueueSettings queue, Inbox inbox, BooleanSupplier drained, boolean mayNack) {
        this.queue = queue;
        this.inbox = inbox;
        this.drained = drained;
        this.mayNack = mayNack;
    }

    /**
     * What a transaction has written, to be acted on if it commits.
     *
     * @param settlements leaves out the cases that stay in the worker's hands
     */
    record Written(Map<Case, Settlement> settlements, boolean relayHasWork) {}

    Written record(Sql sql, List<Case> cases) {
        Map<Case, Settlement> settlements = new LinkedHashMap<>();
        List<String> unclaimed = new ArrayList<>();
        List<HeldMessages.Entry> held = new ArrayList<>();
        List<UUID> closed = new ArrayList<>();
        List<byte[]> movedLines = new ArrayList<>();
        for (Case one : cases) {
            Settlement settlement = settle(one);
            HeldRow row = one.row;
            if (one.claimed && !one.handled()) {
                unclaimed.add(one.id);
            }
            if (settlement == null) {
                if (row != null && one.item.alone) {
                    HeldMessages.markStarted(sql, new CopyMark(row.id(), row.generation()), null);
                }
                continue;
            }
            settlements.put(one, settlement);
            if (settlement.hold() != null) {
                held.add(new HeldMessages.Entry(row, one.id, one.orderKey, one.envelope, settlement.hold()));
            } else if (row != null) {
                closed.add(row.id());
            }
            if (row != null && one.orderKey != null) {
                movedLines.add(one.orderKey);
            }
        }
        if (!unclaimed.isEmpty() || !held.isEmpty() || !closed.isEmpty()) {
            sql.preferIndexes();
        }
        inbox.unclaim(sql, queue.name(), unclaimed);
        HeldMessages.hold(sql, queue.name(), held);
        HeldMessages.close(sql, closed);
        int released = KeyOrder.release(sql, queue.name(), movedLines);
        return new Written(
                settlements,
                released > 0 || held.stream().anyMatch(entry -> entry.hold().state() == HeldState.RETRYING));
    }

    private @Nullable Settlement settle(Case one) {
        Finding finding = one.finding;
        if (one.fate == Fate.CONCLUDED && finding != null && finding.outcome() instanceof Outcome.Failed failure) {
            return Settlement.failed(failure, finding, standing(one), queue.retry(), ThreadLocalRandom.current());
        }
        return switch (one.fate) {
            case SKIP -> Settlement.DUPLICATE;
            case SUSPECT -> Settlement.SUSPECTED;
            case PARK -> Settlement.parked(one.suspect());
            case CONCLUDED ->
                !one.handled() ? null : Pack.isPack(one.envelope) ? Settlement.DUPLICATE : Settlement.PROCESSED;
            case RUN, DEFER -> null;
        };
    }

    private Settlement.Standing standing(Case one) {
        Received received = one.item.delivery.received();
        // The broker adds headers to a nacked message, and only an id or a mark shows it to be one that is stored.
        boolean nackable =
                mayNack && one.hasOwnId && !one.item.packed && !TransitHeaders.hasLargeHeaders(received.envelope());
        boolean mayExpire =
                queue.shape().ttl() != null || received.envelope().properties().getExpiration() != null;
        return new Settlement.Standing(
                one.row == null ? 0 : one.row.failures(),
                nackable && one.row == null && !received.redelivered() && !mayExpire,
                nackable && drained.getAsBoolean());
    }
}
