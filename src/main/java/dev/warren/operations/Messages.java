package dev.warren.operations;

import dev.warren.config.Destinations;
import dev.warren.message.Texts;
import dev.warren.store.AuditTable;
import dev.warren.store.AuditTable.AuditEntry;
import dev.warren.store.HeldPending;
import dev.warren.store.HeldPending.Deletion;
import dev.warren.store.HeldPending.PendingMessage;
import dev.warren.store.HeldStatus;
import dev.warren.store.HeldStatus.MessageState;
import dev.warren.store.HeldStatus.MessageStatus;
import dev.warren.store.Inbox;
import dev.warren.store.Page;
import dev.warren.store.QueueRegistry;
import dev.warren.store.Sql;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Locale;
import java.util.UUID;

/** Looks messages up by their ids, lists those that wait in the database, and cancels scheduled ones. */
@Singleton
public class Messages {
    public static final String PENDING_FILTER = "queue state unsendable";

    private static final List<MessageState> PENDING =
            List.of(MessageState.SCHEDULED, MessageState.RETRYING, MessageState.PARKED);

    /**
     * The result of cancelling.
     *
     * @param cancelled more than one if the id was scheduled more than once
     * @param triedBefore whether the relay had tried to send it, in which case an unconfirmed copy may have arrived
     */
    public record Cancellation(int cancelled, boolean triedBefore) {}

    private final Transactions transactions;
    private final QueueRegistry registry;
    private final Inbox inbox;

    @Inject
    Messages(Transactions transactions, QueueRegistry registry, Inbox inbox) {
        this.transactions = transactions;
        this.registry = registry;
        this.inbox = inbox;
    }

    /** A queue that no instance runs is not found, unless the database holds the message. */
    public MessageStatus status(Caller caller, String queue, String id) {
        if (!caller.mayRead(queue)) {
            caller.checkPublish(queue);
        }
        checkName(queue);
        MessageStatus status = transactions.run(sql -> status(sql, Destinations.ALL, queue, id));
        if (status.state() == MessageState.UNKNOWN && registry.settings(queue) == null) {
            throw Queues.notFound(queue);
        }
        return status;
    }

    /** In each of the caller's queues that knows the id and, under an empty name, among the messages for exchanges. */
    public List<MessageStatus> find(Caller caller, String id) {
        Destinations allowed = caller.readable();
        return transactions.run(sql -> HeldStatus.queues(sql).stream()
                .filter(queue -> queue.isEmpty() || allowed.hasQueue(queue))
                .map(queue -> status(sql, allowed, queue, id))
                .filter(status -> status.state() != MessageState.UNKNOWN)
                .toList());
    }

    /** Oldest first. */
    public Page<PendingMessage> pending(Caller caller, Parameters filter, Page.Request page) {
        String queue = filter.queue();
        caller.checkRead(queue);
        MessageState state =
                filter.choice("state", PENDING, choice -> choice.name().toLowerCase(Locale.ROOT));
        Boolean unsendable = filter.bool("unsendable");
        return transactions.run(sql -> HeldPending.list(sql, caller.readable(), queue, state, unsendable, page));
    }

    /** Cancels a scheduled message, by the id in the {@link #pending} list, unless it is due. */
    public Cancellation cancel(Caller caller, String id) {
        UUID row = Parameters.id(id, "pending message");
        return transactions.run(sql -> {
            if (!HeldPending.isFor(sql, row, caller.asAdmin().readable())) {
                throw HeldPending.isFor(sql, row, caller.readable())
                        ? Caller.forbidden("pending message", id)
                        : notScheduled(id);
            }
            return cancellation(sql, caller, id, HeldPending.deleteScheduled(sql, row));
        });
    }

    /** The same, by the id that it was published with. The queue is empty for a message to an exchange. */
    public Cancellation cancel(Caller caller, String queue, String id) {
        if (!queue.isEmpty()) {
            caller.checkChange(queue);
            checkName(queue);
        }
        Destinations allowed = caller.asAdmin().readable();
        return transactions.run(
                sql -> cancellation(sql, caller, id, HeldPending.deleteScheduled(sql, allowed, queue, id)));
    }

    /** When an operator cancelled that id, newest first. */
    public List<AuditEntry> cancellations(Caller caller, String id) {
        return transactions.run(sql -> AuditTable.cancellations(sql, caller.readable(), id));
    }

    /** Makes one message's retry due. The relay finds it at its next poll. */
    public void retryNow(Caller caller, String queue, String id) {
        caller.checkChange(queue);
        checkName(queue);
        transactions.run(sql -> {
            if (HeldPending.retryNow(sql, queue, id) == 0) {
                throw Problem.notOpen("The message is not waiting for a retry.");
            }
            AuditTable.add(sql, caller.user(), "retry-now", queue, null, "message " + id);
            return id;
        });
    }

    private MessageStatus status(Sql sql, Destinations allowed, String queue, String id) {
        return HeldStatus.of(sql, allowed, queue, id, () -> inbox.processedAt(queue, id));
    }

    private static Cancellation cancellation(Sql sql, Caller caller, String id, Deletion result) {
        List<PendingMessage> deleted = result.deleted();
        if (result.due()) {
            throw Problem.notOpen("The message is due, and may be on its way.");
        }
        if (deleted.isEmpty()) {
            throw result.delivered()
                    ? Problem.notOpen("The message has been delivered. Only a scheduled one can be cancelled.")
                    : notScheduled(id);
        }
        deleted.forEach(message -> AuditTable.addCancellation(sql, caller.user(), message));
        return new Cancellation(deleted.size(), deleted.stream().anyMatch(message -> message.sendError() != null));
    }

    private static Problem notScheduled(String id) {
        return Problem.notFound(
                "No message \"" + Texts.clip(id, 300) + "\" is scheduled. It may have been sent or cancelled already.");
    }

    private static void checkName(String queue) {
        if (!Parameters.couldNameQueue(queue)) {
            throw Queues.notFound(queue);
        }
    }
}
