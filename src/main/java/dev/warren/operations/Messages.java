package dev.warren.operations;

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
    public MessageStatus status(String queue, String id) {
        checkName(queue);
        MessageStatus status = transactions.run(sql -> status(sql, queue, id));
        if (status.state() == MessageState.UNKNOWN && registry.settings(queue) == null) {
            throw Queues.notFound(queue);
        }
        return status;
    }

    /** In every queue that knows the id. */
    public List<MessageStatus> find(String id) {
        return transactions.run(sql -> HeldStatus.queues(sql).stream()
                .map(queue -> status(sql, queue, id))
                .filter(status -> status.state() != MessageState.UNKNOWN)
                .toList());
    }

    /** Oldest first. */
    public Page<PendingMessage> pending(Parameters filter, Page.Request page) {
        String queue = filter.queue();
        MessageState state =
                filter.choice("state", PENDING, choice -> choice.name().toLowerCase(Locale.ROOT));
        Boolean unsendable = filter.bool("unsendable");
        return transactions.run(sql -> HeldPending.list(sql, queue, state, unsendable, page));
    }

    /** Cancels a scheduled message, by the id in the {@link #pending} list, unless it is due. */
    public Cancellation cancel(String user, String id) {
        UUID row = Parameters.id(id, "pending message");
        return transactions.run(sql -> cancellation(sql, user, id, HeldPending.deleteScheduled(sql, row)));
    }

    /** The same, by the id that it was published with. */
    public Cancellation cancel(String user, String queue, String id) {
        checkName(queue);
        return transactions.run(sql -> cancellation(sql, user, id, HeldPending.deleteScheduled(sql, queue, id)));
    }

    /** When an operator cancelled that id, newest first. */
    public List<AuditEntry> cancellations(String id) {
        return transactions.run(sql -> AuditTable.cancellations(sql, id));
    }

    /** Makes one message's retry due. The relay finds it at its next poll. */
    public void retryNow(String user, String queue, String id) {
        checkName(queue);
        transactions.run(sql -> {
            if (HeldPending.retryNow(sql, queue, id) == 0) {
                throw Problem.notOpen("The message is not waiting for a retry.");
            }
            AuditTable.add(sql, user, "retry-now", queue, null, "message " + id);
            return id;
        });
    }

    private MessageStatus status(Sql sql, String queue, String id) {
        return HeldStatus.of(sql, queue, id, () -> inbox.processedAt(queue, id));
    }

    private static Cancellation cancellation(Sql sql, String user, String id, Deletion result) {
        List<PendingMessage> deleted = result.deleted();
        if (result.due()) {
            throw Problem.notOpen("The message is due, and may be on its way.");
        }
        if (deleted.isEmpty()) {
            throw result.delivered()
                    ? Problem.notOpen("The message has been delivered. Only a scheduled one can be cancelled.")
                    : Problem.notFound("No message \"" + Texts.clip(id, 300)
                            + "\" is scheduled. It may have been sent or cancelled already.");
        }
        deleted.forEach(message ->
                AuditTable.add(sql, user, "cancel", message.queue(), message.id(), "message " + message.messageId()));
        return new Cancellation(deleted.size(), deleted.stream().anyMatch(message -> message.sendError() != null));
    }

    private static void checkName(String queue) {
        if (!Parameters.couldNameQueue(queue)) {
            throw Queues.notFound(queue);
        }
    }
}
