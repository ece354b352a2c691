package dev.warren.publish;

import dev.warren.OutboundMessage;
import dev.warren.Outbox;
import dev.warren.store.Database;
import dev.warren.store.DatabaseException;
import dev.warren.store.DueMessages;
import dev.warren.store.Sql;
import jakarta.annotation.Resource;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.transaction.Status;
import jakarta.transaction.Synchronization;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Stores messages in the caller's transaction, and wakes the relay once that has committed. */
@Singleton
class TransactionalOutbox implements Outbox {
    private static final int MAX_BUFFERED = 500;
    private static final int MAX_BUFFERED_BYTES = 1 << 20;

    private final MessagePreparer preparer;
    private final Database database;
    private final Relay relay;

    @Resource
    TransactionSynchronizationRegistry transactions;

    @Inject
    TransactionalOutbox(MessagePreparer preparer, Database database, Relay relay) {
        this.preparer = preparer;
        this.database = database;
        this.relay = relay;
    }

    @Override
    public String send(OutboundMessage message) {
        boolean canCommit = canCommit();
        PreparedMessage prepared = preparer.prepare(message);
        if (canCommit) {
            buffer().add(prepared);
        }
        return prepared.id();
    }

    @Override
    public boolean cancel(String queue, String id) {
        return canCommit() && buffer().cancel(queue, id);
    }

    private boolean canCommit() {
        int status = transactions.getTransactionStatus();
        if (status != Status.STATUS_ACTIVE && status != Status.STATUS_MARKED_ROLLBACK) {
            throw new IllegalStateException(
                    "The outbox needs a transaction. Make the caller @Transactional, or use Publisher.");
        }
        return status == Status.STATUS_ACTIVE;
    }

    private Buffer buffer() {
        if (transactions.getResource(this) instanceof Buffer buffer) {
            return buffer;
        }
        Buffer buffer = new Buffer();
        transactions.registerInterposedSynchronization(buffer);
        transactions.putResource(this, buffer);
        return buffer;
    }

    /** One transaction's messages, written together so that a group of handlers makes one round trip for them all. */
    private final class Buffer implements Synchronization {
        private final List<DueMessages.Scheduled> unwritten = new ArrayList<>();
        private long bytes;
        private boolean written;
        private boolean completing;
        private @Nullable DatabaseException failure;

        void add(PreparedMessage message) {
            unwritten.add(message.scheduled());
            bytes += message.envelope().body().length;
            // An entity listener may send during the flush that comes after this buffer's last call.
            if (completing || unwritten.size() >= MAX_BUFFERED || bytes >= MAX_BUFFERED_BYTES) {
                write();
            }
        }

        boolean cancel(String queue, String id) {
            boolean buffered = unwritten.removeIf(
                    message -> message.id().equals(id) && message.queue().equals(queue));
            return run(sql -> DueMessages.cancel(sql, queue, id)).orElse(buffered);
        }

        @Override
        public void beforeCompletion() {
            if (failure != null) {
                throw failure;
            }
            completing = true;
            write();
        }

        @Override
        public void afterCompletion(int status) {
            if (status == Status.STATUS_COMMITTED && written) {
                relay.nudge();
            }
        }

        private void write() {
            if (!unwritten.isEmpty()) {
                run(sql -> {
                    DueMessages.schedule(sql, unwritten);
                    return true;
                });
                written = true;
                unwritten.clear();
                bytes = 0;
            }
        }

        private <T> T run(Function<Sql, T> statement) {
            try (Sql sql = database.join()) {
                return statement.apply(sql);
            } catch (DatabaseException e) {
                // A caller that swallowed this would commit without its messages, so the commit throws it again.
                failure = e;
                if (completing) {
                    transactions.setRollbackOnly();
                }
                throw e;
            }
        }
    }
}
