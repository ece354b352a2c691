package dev.warren.operations;

import dev.warren.message.Ids;
import dev.warren.message.Texts;
import dev.warren.store.DueMessages;
import dev.warren.store.Sql;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** What waits in the database: scheduled, retrying and parked messages. */
@Singleton
public class Pending {
    private static final String WHAT = "pending message";
    private static final List<MessageState> STATES =
            List.of(MessageState.SCHEDULED, MessageState.RETRYING, MessageState.PARKED);

    /**
     * The result of cancelling.
     *
     * @param cancelled more than one if the id was scheduled more than once
     * @param triedBefore whether the relay had tried to send it, in which case an unconfirmed copy may have arrived
     */
    public record Cancellation(int cancelled, boolean triedBefore) {}

    private final Transactions transactions;

    @Inject
    Pending(Transactions transactions) {
        this.transactions = transactions;
    }

    /** Oldest first. The filter may have {@code queue}, {@code state} and {@code unsendable}. */
    public Page<PendingMessage> list(Map<String, String> filter, Paging paging) {
        Parameters given = new Parameters(filter);
        MessageState state = given.choice("state", STATES, MessageState::word);
        String states = state == null
                ? "'scheduled', 'retrying', 'sent', 'parked'"
                : state == MessageState.RETRYING ? "'retrying', 'sent'" : "'" + state.word() + "'";
        Where all = Where.of("state in (" + states + ")")
                .and("queue = ?", given.queue())
                .and("(send_failures > 0) = ?", given.choice("unsendable", List.of(true, false), String::valueOf));
        Where page = all.and(
                "seq > ?", paging.after(1, last -> Long.valueOf(last.get(0))).orElse(null));
        Page<Map.Entry<Long, PendingMessage>> found = transactions.run(sql -> paging.page(
                sql.query(
                        """
                        select first.seq, %s from (
                            select queue as name, state as word, seq from warren.held where %s order by seq limit ?) as first
                        join warren.held on (queue, state, held.seq) = (name, word, first.seq) and state in (%s)
                        order by first.seq
                        """.formatted(PendingMessage.COLUMNS, page.text(), states),
                        row -> Map.entry(row.getLong("seq"), PendingMessage.read(row)),
                        page.with(paging.rows())),
                Transactions.number(sql, "select count(*) from warren.held where " + all.text(), all.with()),
                entry -> entry.getKey().toString()));
        return new Page<>(found.items().stream().map(Map.Entry::getValue).toList(), found.total(), found.next());
    }

    /** Cancels a scheduled message, by the id that {@link #list} gives, unless it is due. */
    public Cancellation cancel(String user, String id) {
        UUID row = Parameters.id(id, WHAT);
        UUID[] rows = transactions.run(sql -> DueMessages.withDuplicates(sql, row));
        return cancel(user, Where.of("id = any (?::uuid[])", (Object) rows), id);
    }

    /** The same, by the id that it was published with. */
    public Cancellation cancel(String user, String queue, String messageId) {
        Messages.checkId(messageId);
        if (!Parameters.couldNameQueue(queue)) {
            throw Queues.missing(queue);
        }
        return cancel(user, Where.of("queue = ? and message_key = ?", queue, Ids.indexKey(messageId)), messageId);
    }

    /** The delete waits for a relay that holds the row, and then finds it gone. */
    private Cancellation cancel(String user, Where which, String id) {
        return transactions.run(sql -> {
            List<PendingMessage> gone = sql.query(
                    "delete from warren.held where " + which.text()
                            + " and state = 'scheduled' and due_at > clock_timestamp() returning "
                            + PendingMessage.COLUMNS,
                    PendingMessage::read,
                    which.with());
            if (has(sql, which, "state = 'scheduled'")) {
                throw new OperationException.NotOpen("The message is due, and may be on its way.");
            }
            if (gone.isEmpty()) {
                throw has(sql, which, "state <> 'scheduled'")
                        ? new OperationException.NotOpen(
                                "The message has been delivered. Only a scheduled one can be cancelled.")
                        : new OperationException.NotFound("No message \"" + Texts.clip(id, 300)
                                + "\" is scheduled. It may have been sent or cancelled already.");
            }
            gone.forEach(message ->
                    Audit.record(sql, user, "cancel", message.queue(), message.id(), "message " + message.messageId()));
            return new Cancellation(gone.size(), gone.stream().anyMatch(message -> message.sendError() != null));
        });
    }

    private static boolean has(Sql sql, Where which, String state) {
        return Transactions.number(
                        sql, "select count(*) from warren.held where " + which.text() + " and " + state, which.with())
                > 0;
    }
}
