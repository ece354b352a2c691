package dev.warren.consumer;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.warren.broker.BrokerLayout;
import dev.warren.config.QueueSettings;
import dev.warren.consumer.Claim.Action;
import dev.warren.message.Envelope;
import dev.warren.message.Fingerprint;
import dev.warren.message.Ids;
import dev.warren.message.MessageIdentity;
import dev.warren.message.Pack;
import dev.warren.message.UnreadableMessage;
import dev.warren.store.HeldRow;
import dev.warren.store.HeldState;
import dev.warren.store.Reason;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Decides what a transaction does with a message, from what the inbox and the held rows say. */
final class ClaimPolicy {
    private final QueueSettings queue;

    ClaimPolicy(QueueSettings queue) {
        this.queue = queue;
    }

    /**
     * Reads the message's id and key, and drops a stale copy.
     *
     * @param copiedRow the row that its mark names. One of another queue means that a producer passed the header on.
     */
    Claim identify(ReceivedMessage message, @Nullable HeldRow copiedRow) {
        HeldRow row = copiedRow != null && copiedRow.queue().equals(queue.name()) ? copiedRow : null;
        Envelope envelope = row == null
                ? message.envelope()
                : row.withBody(message.envelope().body());
        String id = null;
        String key = null;
        UnreadableMessage unreadable = null;
        // A pack that is here whole is corrupt or stands for its members, so the queue's settings do not apply to it.
        if (!Pack.isPack(envelope)) {
            // Separately: a message with no id still holds up its key, and one with no key is stored once.
            try {
                key = KeyOrdering.OUT_OF_TURN.equals(message.outcome()) ? null : key(envelope, row != null);
            } catch (UnreadableMessage e) {
                unreadable = e;
            }
            try {
                id = MessageIdentity.id(envelope, queue);
            } catch (UnreadableMessage e) {
                unreadable = e;
            }
        }
        Claim claim = new Claim(message, identity(message, envelope, row, id, key), row, false, Action.RUN, null);
        if (row != null && isStale(message, row, requireNonNull(message.mark()).generation())) {
            return new Claim(message, claim.identity(), null, false, Action.SKIP, null);
        }
        return unreadable == null ? claim : claim.toRecord(KnownOutcome.unreadable(unreadable));
    }

    /**
     * Decides about a message whose id this transaction has tried to claim.
     *
     * @param inboxHash the hash of what the inbox has under this id; null if the claim succeeded
     * @param sameMessage the held row with this id and content, for a message that has no mark
     */
    Claim decide(Claim identified, @Nullable Long inboxHash, @Nullable HeldRow sameMessage) {
        ReceivedMessage message = identified.message();
        boolean stale = sameMessage != null
                && isStale(message, sameMessage, HeldRow.ORIGINAL_GENERATION)
                && !isSentAgain(message, sameMessage);
        HeldRow row = sameMessage == null || stale ? identified.row() : sameMessage;
        KnownOutcome known = isStoredAlready(message.outcome(), row) ? null : message.outcome();
        Claim claim = new Claim(
                message.withOutcome(known),
                identified.identity(),
                row,
                inboxHash == null,
                identified.action(),
                identified.outcome());
        if (stale) {
            return claim.with(Action.SKIP);
        }
        if (inboxHash != null) {
            return claim.identity().content().matches(inboxHash) || queue.dropConflicts()
                    ? claim.with(Action.SKIP)
                    : claim.toRecord(KnownOutcome.dead(
                            Reason.CONFLICT, "A message with this id and another body or type has been handled."));
        }
        if (known != null) {
            return claim.toRecord(known); // the handler is not called again
        }
        if (sameMessage != null
                && isSentAgain(message, sameMessage)
                && message.delivery().redelivered()) {
            return claim.toRecord(KnownOutcome.dead(
                    Reason.PERMANENT,
                    "This message was discarded, and the broker has redelivered it. Replay it if its producer sent it"
                            + " again."));
        }
        Claim reviewed = claim.action() == Action.RUN ? CrashSuspects.review(claim) : claim;
        return reviewed.action() == Action.RUN && message.awaitsPermit() ? reviewed.with(Action.DEFER) : reviewed;
    }

    /** Whether the row has counted this failed attempt, so that only the reply to that commit was lost. */
    private static boolean isStoredAlready(@Nullable KnownOutcome known, @Nullable HeldRow row) {
        if (known == null || !known.isFromHandler() || known.isHandled()) {
            return false;
        }
        int attemptDue = Claim.attempt(row);
        return known.attempt() != attemptDue;
    }

    /** A mail or call that has gone out is recorded whatever has become of its row meanwhile. */
    private static boolean isStale(ReceivedMessage message, HeldRow row, int generation) {
        return !row.awaits(generation)
                && !(message.hasUnrecordedAttempt()
                        && requireNonNull(message.outcome()).isHandled());
    }

    /**
     * Dropping what a producer sends again after a discard would leave it neither handled nor visible. A redelivery may
     * also be the discarded original whose ack was lost, so a person decides about that.
     */
    private static boolean isSentAgain(ReceivedMessage message, HeldRow row) {
        return row.state() == HeldState.DISCARDED
                && !message.delivery().envelope().exchange().equals(BrokerLayout.DEAD);
    }

    private Claim.Identity identity(
            ReceivedMessage message,
            Envelope envelope,
            @Nullable HeldRow row,
            @Nullable String id,
            @Nullable String key) {
        byte[] orderKey = row != null && row.orderKey() != null
                ? row.orderKey()
                : queue.ordered() && key != null ? Ids.indexKey(key) : null;
        return new Claim.Identity(
                row == null
                        ? requireNonNullElseGet(id, message::generatedId)
                        : requireNonNullElse(row.runAs(), requireNonNullElse(id, row.messageId())),
                id == null && row == null,
                key,
                orderKey == null ? null : ByteBuffer.wrap(orderKey),
                Fingerprint.of(envelope, queue.messageType()));
    }

    private @Nullable String key(Envelope envelope, boolean held) {
        if (!queue.ordered() || !KeyOrdering.cameByShardExchange(envelope, queue)) {
            return MessageIdentity.key(envelope, queue);
        }
        String own = MessageIdentity.keyIfAny(envelope, queue);
        if (own != null && !held && !BrokerLayout.shardRoutingKey(own).equals(envelope.routingKey())) {
            throw new UnreadableMessage(
                    "The routing key chooses the shard, and it is not the message's key, so its order is unknown.");
        }
        String key = KeyOrdering.keyOf(envelope, queue);
        return key != null ? key : MessageIdentity.key(envelope, queue);
    }
}
