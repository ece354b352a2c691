package dev.warren.consumer;

import dev.warren.broker.BrokerLayout;
import dev.warren.broker.Received;
import dev.warren.config.QueueSettings;
import dev.warren.handler.Outcome;
import dev.warren.message.CopyMark;
import dev.warren.message.Envelope;
import dev.warren.message.Headers;
import dev.warren.message.Ids;
import dev.warren.message.MessageIdentity;
import dev.warren.message.Pack;
import dev.warren.message.TransitHeaders;
import dev.warren.message.UnreadableMessage;
import dev.warren.store.Reason;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One message in a worker's hands, over however many transactions it takes to settle it. */
final class Item {
    /** Far enough below the broker's delivery limit that a message is stored long before it could be dropped. */
    private static final int SUSPECT_AT_DELIVERY = 5;

    final InHand delivery;
    final Envelope envelope;
    final @Nullable CopyMark mark;
    final boolean packed;

    /** Whether it has come back so often that it, or a neighbour, may be what kills the process. */
    final boolean suspected;

    @Nullable
    Finding finding;

    /** Set once its row has been found suspect. It then gets a transaction, and the instance's suspects, to itself. */
    boolean alone;

    /** Whether it has been found to need the handler while the queue's pace allowed no more. */
    boolean awaitsTurn;

    /** Whether it has had its turn, so that running again after a split costs no other. */
    boolean paced;

    /** Whether the broker may have delivered it out of turn, for its priority. */
    boolean outOfTurn;

    int freeRetries;
    private @Nullable String givenId;

    private Item(InHand delivery, Envelope envelope, @Nullable CopyMark mark, boolean packed, boolean suspected) {
        this.delivery = delivery;
        this.envelope = envelope;
        this.mark = mark;
        this.packed = packed;
        this.suspected = suspected;
    }

    /**
     * The delivery's message or, for a pack, its members. A corrupt pack is one message, to be stored as it is.
     *
     * @param envelope the delivery's, or that with its route mended
     */
    static List<Item> of(InHand delivery, Envelope envelope, QueueSettings queue) {
        CopyMark mark = CopyMark.of(envelope);
        boolean suspected = isSuspect(delivery.received());
        Envelope arrived = TransitHeaders.arrived(envelope);
        List<Item> items = List.of(new Item(delivery, arrived, mark, false, suspected));
        if (Pack.isPack(arrived)) {
            try {
                items = Pack.open(arrived, MessageIdentity.keyHeader(queue)).stream()
                        .map(member -> new Item(delivery, member, null, true, suspected))
                        .collect(Collectors.toCollection(ArrayList::new));
                if (mark != null) {
                    // A mended pack is being replayed. Its own row is closed when its members are settled.
                    Item wrapper = new Item(delivery, arrived, mark, true, false);
                    wrapper.finding = new Finding(Outcome.HANDLED, null, Duration.ZERO, Finding.ANY_TIME);
                    items.add(wrapper);
                }
            } catch (UnreadableMessage corrupt) {
                items.get(0).finding = Finding.dead(Reason.PERMANENT, String.valueOf(corrupt.getMessage()));
            }
        }
        delivery.expect(items.size());
        return items;
    }

    /** Whether a producer has just sent it, and the broker has neither brought it back nor given up on it. */
    boolean newlySent() {
        return !delivery.received().redelivered()
                && !delivery.received().envelope().exchange().equals(BrokerLayout.DEAD);
    }

    /** The id for a message that has none. It stays the same, so that a commit whose reply was lost is not run again. */
    String givenId() {
        if (givenId == null) {
            givenId = Ids.next().toString();
        }
        return givenId;
    }

    /** A count on a first delivery is one that a producer copied from another message. */
    private static boolean isSuspect(Received received) {
        return received.redelivered()
                && !(received.envelope().headers().get(Headers.DELIVERY_COUNT) instanceof Number count
                        && count.longValue() < SUSPECT_AT_DELIVERY);
    }
}
