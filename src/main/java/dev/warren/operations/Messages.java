package dev.warren.operations;

import dev.warren.message.Ids;
import dev.warren.store.Inbox;
import dev.warren.store.QueueRegistry;
import dev.warren.store.Sql;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Looks a message up by its id. */
@Singleton
public class Messages {
    private record Row(
            UUID id, MessageState state, @Nullable Instant dueAt, Instant changedAt, boolean died) {}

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
        checkId(id);
        if (!Parameters.couldNameQueue(queue)) {
            throw Queues.missing(queue);
        }
        MessageStatus status = transactions.run(sql -> status(sql, queue, id));
        if (status.state() == MessageState.UNKNOWN && registry.settings(queue) == null) {
            throw Queues.missing(queue);
        }
        return status;
    }

    /** In every queue that knows the id. */
    public List<MessageStatus> find(String id) {
        checkId(id);
        return transactions.run(sql -> {
            // Steps from one queue to the next in each index, which all begin with the queue.
            List<String> queues = sql.query("""
                    with recursive names (queue) as (
                        select '' collate "C"
                        union all
                        select least(
                            (select min(queue) from warren.inbox where queue > names.queue),
                            (select min(queue) from warren.held where queue > names.queue and state <> 'scheduled'),
                            (select min(queue) from warren.held where queue > names.queue and state = 'scheduled'))
                        from names where queue is not null)
                    select queue from names where queue is not null
                    """, row -> row.getString(1));
            return queues.stream()
                    .map(queue -> status(sql, queue, id))
                    .filter(status -> status.state() != MessageState.UNKNOWN)
                    .toList();
        });
    }

    static void checkId(String id) {
        if (id.isEmpty()) {
            throw new OperationException.Invalid("Give the message's id as \"id\".");
        }
    }

    /** An id can have several bodies. One that still needs something speaks for the id, before one that was handled. */
    private MessageStatus status(Sql sql, String queue, String id) {
        byte[] key = Ids.indexKey(id);
        Row row = sql.first("""
                        select id, state, due_at, changed_at, died_at is not null as died from (
                            select * from warren.held where queue = ? and message_key = ? and state <> 'scheduled'
                            union all
                            select * from warren.held where queue = ? and message_key = ? and state = 'scheduled') as found
                        order by state in ('forwarded', 'discarded', 'processed'), state <> 'processed', seq desc limit 1
                        """, Messages::read, queue, key, queue, key).orElse(null);
        Instant processedAt = inbox.processedAt(queue, id).orElse(null);
        if (row == null) {
            MessageState state = processedAt == null ? MessageState.UNKNOWN : MessageState.PROCESSED;
            return new MessageStatus(queue, id, state, List.of(), null, processedAt, null);
        }
        return new MessageStatus(
                queue,
                id,
                row.state().open() || processedAt == null ? row.state() : MessageState.PROCESSED,
                Attempt.of(sql, row.id(), false),
                row.dueAt(),
                processedAt == null && row.state() == MessageState.PROCESSED ? row.changedAt() : processedAt,
                row.died() ? row.id() : null);
    }

    private static Row read(ResultSet row) throws SQLException {
        return new Row(
                row.getObject("id", UUID.class),
                MessageState.read(row),
                Sql.instantOrNull(row, "due_at"),
                Sql.instant(row, "changed_at"),
                row.getBoolean("died"));
    }
}
