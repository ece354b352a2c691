package dev.warren.consumer;

import dev.warren.broker.UnackedDelivery.AckAction;
import dev.warren.message.Envelope;
import dev.warren.store.HeldState;
import dev.warren.store.Hold;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is stored of a message, and what the broker is told once that has committed.
 *
 * @param hold null if nothing is stored
 * @param ack null if the message is left for a later transaction
 * @param toRequesters what has to be published before the broker is told
 */
record Settlement(
        Claim claim, @Nullable Hold hold, @Nullable AckAction ack, List<Envelope> toRequesters) {

    Settlement(Claim claim, @Nullable Hold hold, @Nullable AckAction ack) {
        this(claim, hold, ack, List.of());
    }

    Settlement answeredWith(List<Envelope> replies) {
        return new Settlement(claim, hold, ack, replies);
    }

    /** Whether the relay has a copy to send afterwards: this message's, or that of one which was parked behind it. */
    boolean makesRowDue() {
        return (hold != null && hold.state() == HeldState.RETRYING) || advancesKey();
    }

    boolean advancesKey() {
        return ack != null && claim.row() != null && claim.identity().orderKey() != null;
    }
}
