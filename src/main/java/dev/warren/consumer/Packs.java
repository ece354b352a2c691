package dev.warren.consumer;

import dev.warren.broker.UnackedDelivery;
import dev.warren.config.QueueSettings;
import dev.warren.handler.Outcome;
import dev.warren.message.CopyMark;
import dev.warren.message.Envelope;
import dev.warren.message.MessageIdentity;
import dev.warren.message.Pack;
import dev.warren.message.TransitHeaders;
import dev.warren.message.UnreadableMessage;
import java.time.Duration;
import java.util.AbstractList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns a delivery into its messages: itself or, for a pack, the members. */
final class Packs {
    private static final KnownOutcome OPENED = new KnownOutcome(Outcome.HANDLED, null, Duration.ZERO, 0, true);

    private Packs() {}

    /** The delivery as one message, whatever it holds. */
    static List<ReceivedMessage> unopened(UnackedDelivery delivery) {
        return List.of(ReceivedMessage.of(delivery, 0, delivery.envelope(), null, null));
    }

    /**
     * A corrupt pack is one message, to be stored as it is. Members are made when they are read, since together they
     * take many times the heap of their pack.
     *
     * @param envelope the delivery's, or that with its original route
     * @param outcome what is known of them all, if no handler is to see them
     */
    static List<ReceivedMessage> open(
            UnackedDelivery delivery, Envelope envelope, QueueSettings queue, @Nullable KnownOutcome outcome) {
        ReceivedMessage whole =
                ReceivedMessage.of(delivery, 0, TransitHeaders.arrived(envelope), CopyMark.of(envelope), outcome);
        if (!Pack.isPack(envelope)) {
            return List.of(whole);
        }
        List<Envelope> members;
        try {
            members = Pack.open(whole.envelope(), MessageIdentity.keyHeader(queue));
        } catch (UnreadableMessage corrupt) {
            return List.of(whole.withOutcome(KnownOutcome.unreadable(corrupt)));
        }
        // A corrected pack that is replayed has a held row of its own, which one further message closes.
        int count = members.size() + (whole.mark() == null ? 0 : 1);
        delivery.expectMessages(count);
        return new AbstractList<>() {
            @Override
            public ReceivedMessage get(int i) {
                return i < members.size()
                        ? ReceivedMessage.of(delivery, i + 1, members.get(i), null, outcome)
                        : ReceivedMessage.of(delivery, i + 1, whole.envelope(), whole.mark(), OPENED);
            }

            @Override
            public int size() {
                return count;
            }
        };
    }
}
