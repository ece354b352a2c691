package dev.warren.consumer;

import dev.warren.handler.Outcome;
import dev.warren.message.Envelope;
import dev.warren.message.Fingerprint;
import dev.warren.store.HeldRow;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What one transaction has found out about a message, and what it does with it.
 *
 * @param row the message's held row, if it has failed or been parked before
 * @param inserted whether this transaction has put its id in the inbox
 * @param outcome what this transaction is to store, if the action is {@link Action#RECORD_OUTCOME}. It comes from the
 *     handler, from the claim itself, or from {@link ReceivedMessage#outcome}, which an earlier transaction left.
 */
record Claim(
        ReceivedMessage message,
        Identity identity,
        @Nullable HeldRow row,
        boolean inserted,
        Action action,
        @Nullable KnownOutcome outcome) {

    enum Action {
        /** Call the handler. */
        RUN,
        /** Store the outcome. */
        RECORD_OUTCOME,
        /** Ack it: it was handled before, or another copy is the current one. */
        SKIP,
        /** Store it behind an earlier message with its key. */
        PARK,
        /** Store it to run alone, as it may be what crashes the process. */
        STORE_AS_SUSPECT,
        /** Store it for a retry that spends no attempt, so that other messages can test the outage that it reports. */
        POSTPONE,
        /** Leave it for a later transaction. */
        DEFER
    }

    /**
     * How a message is told from others.
     *
     * @param generated whether the message has no id, so that it would not be recognised if it came again
     * @param orderKey set if it must not overtake the earlier messages with its key
     */
    record Identity(
            String id,
            boolean generated,
            @Nullable String key,
            @Nullable ByteBuffer orderKey,
            Fingerprint content) {}

    Claim with(Action next) {
        return new Claim(message, identity, row, inserted, next, outcome);
    }

    Claim toRecord(KnownOutcome known) {
        return new Claim(message, identity, row, inserted, Action.RECORD_OUTCOME, known);
    }

    /** The handler's outcome of this attempt. */
    KnownOutcome attempted(Outcome result, Duration took) {
        return new KnownOutcome(result, null, took, attempt(), true);
    }

    String id() {
        return identity.id();
    }

    /** The number of the attempt that is due. */
    int attempt() {
        return attempt(row);
    }

    static int attempt(@Nullable HeldRow row) {
        return row == null ? 1 : row.attemptCount() + 1;
    }

    /** The first delivery's route and properties, with this copy's body, which an operator may have edited. */
    Envelope envelope() {
        return row == null
                ? message.envelope()
                : row.withBody(message.envelope().body());
    }

    boolean isHandled() {
        return action == Action.RECORD_OUTCOME && outcome != null && outcome.isHandled();
    }

    Outcome.@Nullable Outage outage() {
        return outcome != null && outcome.outcome() instanceof Outcome.Outage outage ? outage : null;
    }

    Outcome.@Nullable Failed failure() {
        return action == Action.RECORD_OUTCOME && outcome != null && outcome.outcome() instanceof Outcome.Failed failed
                ? failed
                : null;
    }
}
