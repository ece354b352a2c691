package dev.warren.consumer;

import dev.warren.config.QueueSettings;
import dev.warren.consumer.Claim.Action;
import dev.warren.handler.Outcome;
import dev.warren.message.CopyMark;
import dev.warren.message.Envelope;
import dev.warren.message.ReplyMessages;
import dev.warren.message.Requester;
import dev.warren.publish.ReplySender;
import dev.warren.store.HeldRow;
import dev.warren.store.HeldState;
import dev.warren.store.Reason;
import dev.warren.store.Sql;
import dev.warren.store.StoredReplies;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Answers one queue's requests. A reply is stored in the handler's transaction, and sent between the commit and the ack.
 * So after a crash the request comes again, as a repeat, and a repeat is answered from what is stored.
 */
final class Replies {
    private final QueueSettings queue;
    private final ReplySender sender;

    Replies(QueueSettings queue, ReplySender sender) {
        this.queue = queue;
        this.sender = sender;
    }

    /** Returns the settlements with the replies that are due. Runs no statement for messages that have no part in a request. */
    List<Settlement> record(Sql sql, List<Settlement> settlements) {
        List<Settlement> answered = new ArrayList<>(settlements.size());
        List<StoredReplies.Entry> toStore = new ArrayList<>();
        for (Settlement settlement : settlements) {
            Claim claim = settlement.claim();
            Requester own = Requester.of(claim.message().envelope().properties());
            List<Envelope> due = List.of();
            if (claim.isHandled() && claim.outcome() != null && claim.outcome().isFromHandler()) {
                Envelope reply = ReplyMessages.NONE;
                if (claim.outcome().outcome() instanceof Outcome.Handled handled
                        && handled.reply() instanceof Envelope returned) {
                    reply = returned;
                    toStore.add(
                            new StoredReplies.Entry(claim.id(), claim.identity().content(), reply));
                }
                due = address(reply, claim, own, claim.row());
            } else if (needsLookUp(settlement, own)) {
                due = fromStore(sql, claim, own);
            }
            answered.add(due.isEmpty() ? settlement : settlement.answeredWith(due));
        }
        StoredReplies.store(sql, queue.name(), toStore);
        return answered;
    }

    /** Call after the commit, and before any ack. If it throws, the batch has to come again. */
    void send(List<Settlement> settlements) {
        List<Envelope> replies = new ArrayList<>();
        settlements.forEach(settlement -> replies.addAll(settlement.toRequesters()));
        if (!replies.isEmpty()) {
            sender.send(replies);
        }
    }

    /** For a message that this transaction has not handled. */
    private static boolean needsLookUp(Settlement settlement, @Nullable Requester own) {
        Claim claim = settlement.claim();
        HeldRow row = claim.row();
        if (claim.action() == Action.SKIP) {
            // A dead letter that Warren has nacked comes back through warren.dead, and has had its reply.
            KnownOutcome known = claim.message().outcome();
            return (known == null || known.reason() != Reason.REJECTED)
                    && (own != null || claim.message().mark() != null);
        }
        if (settlement.hold() == null) {
            return false;
        }
        return settlement.hold().state() == HeldState.DEAD
                ? own != null || (row != null && !row.requesters().isEmpty())
                : own != null && row != null && !row.requesters().contains(own);
    }

    private List<Envelope> fromStore(Sql sql, Claim claim, @Nullable Requester own) {
        CopyMark mark = claim.message().mark();
        UUID rowId = claim.row() != null ? claim.row().id() : mark == null ? null : mark.row();
        StoredReplies.Status status =
                StoredReplies.status(sql, queue, claim.id(), claim.identity().content(), rowId);
        HeldRow row = status.row();
        boolean newRequester = own != null && row != null && !row.requesters().contains(own);
        if (status.reply() != null) {
            // A known requester's message may be back from a crash, before which nobody had been answered.
            return address(status.reply(), claim, own, newRequester && claim.action() == Action.SKIP ? null : row);
        }
        if (own != null && row != null && newRequester) {
            StoredReplies.addRequester(sql, row.id(), own);
        }
        return List.of();
    }

    private List<Envelope> address(Envelope reply, Claim claim, @Nullable Requester own, @Nullable HeldRow row) {
        if (own == null && row == null) {
            return List.of();
        }
        return Stream.concat(Stream.ofNullable(own), row == null ? Stream.empty() : row.requesters().stream())
                .distinct()
                .filter(requester -> requester.wants(reply))
                .map(requester -> requester.address(reply, queue.name(), claim.id()))
                .toList();
    }
}
