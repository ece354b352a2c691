package dev.warren.consumer;

import dev.warren.broker.UnackedDelivery;
import dev.warren.message.CopyMark;
import dev.warren.message.Envelope;
import org.jspecify.annotations.Nullable;

/**
 * One message of a delivery, over however many transactions it takes to settle it.
 *
 * @param member its place in its pack, from 1; 0 if it is the whole delivery
 * @param envelope as its producer sent it
 * @param mark names the held row that it is a copy of
 * @param outcome what is to be stored in place of running the handler
 * @param maxBatch the largest batch that it may be a part of, which a rollback lowers
 * @param freeRetries how often it has run again at no cost after losing its database connection
 * @param crashSuspect whether its held row says that it has to run alone
 * @param awaitsPermit whether the queue's rate allows it no call of the handler yet
 */
record ReceivedMessage(
        UnackedDelivery delivery,
        int member,
        Envelope envelope,
        @Nullable CopyMark mark,
        @Nullable KnownOutcome outcome,
        int maxBatch,
        int freeRetries,
        boolean crashSuspect,
        boolean awaitsPermit) {

    static ReceivedMessage of(
            UnackedDelivery delivery,
            int member,
            Envelope envelope,
            @Nullable CopyMark mark,
            @Nullable KnownOutcome outcome) {
        return new ReceivedMessage(delivery, member, envelope, mark, outcome, Integer.MAX_VALUE, 0, false, false);
    }

    /** The id of a message that has none. It lasts as long as this delivery, which covers a commit whose reply was lost. */
    String generatedId() {
        return member == 0 ? delivery.generatedId() : delivery.generatedId() + "-" + member;
    }

    /** Whether nothing suggests that a transaction has seen it before. */
    boolean isFirstTry() {
        return mark == null
                && outcome == null
                && maxBatch == Integer.MAX_VALUE
                && freeRetries == 0
                && !delivery.redelivered();
    }

    /** Whether a handler has run, and the outcome would be lost with this message. */
    boolean hasUnrecordedAttempt() {
        return outcome != null && outcome.isFromHandler();
    }

    /** False once the broker is going to deliver it again, and nothing would be lost with it. */
    boolean isWanted() {
        return delivery.isCurrent() || hasUnrecordedAttempt();
    }

    ReceivedMessage withOutcome(@Nullable KnownOutcome known) {
        return new ReceivedMessage(
                delivery, member, envelope, mark, known, maxBatch, freeRetries, crashSuspect, awaitsPermit);
    }

    ReceivedMessage forgettingRolledBackOutcome() {
        return outcome != null && outcome.isFromHandler() && outcome.repeatable() ? withOutcome(null) : this;
    }

    ReceivedMessage withMaxBatch(int size) {
        return new ReceivedMessage(
                delivery, member, envelope, mark, outcome, size, freeRetries, crashSuspect, awaitsPermit);
    }

    ReceivedMessage withFreeRetry() {
        return new ReceivedMessage(
                delivery, member, envelope, mark, outcome, maxBatch, freeRetries + 1, crashSuspect, awaitsPermit);
    }

    ReceivedMessage asCrashSuspect() {
        return new ReceivedMessage(delivery, member, envelope, mark, outcome, 1, freeRetries, true, awaitsPermit);
    }

    ReceivedMessage awaitingPermit(boolean waits) {
        return new ReceivedMessage(
                delivery, member, envelope, mark, outcome, maxBatch, freeRetries, crashSuspect, waits);
    }
}
