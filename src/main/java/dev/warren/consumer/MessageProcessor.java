package dev.warren.consumer;

import dev.warren.store.Database;
import dev.warren.store.TransactionResult;
import java.util.List;

/**
 * The way of a message: claim, handle and record in one container-managed transaction, whose outcome decides between ack
 * and nack. The broker hears nothing about a transaction that is not known to have committed.
 *
 * <p>A handler's failure rolls the transaction back. The message then comes through here again with that failure as its
 * {@link KnownOutcome}, which the second transaction stores in place of calling the handler. If the reply to a commit is
 * lost, the batch comes through again as it was, and the claim finds out whether its ids are in the inbox.
 */
final class MessageProcessor implements Processor {
    private final Database database;
    private final InboxClaim inbox;
    private final HandlerRunner handler;
    private final OutcomeWriter outcomes;
    private final Acknowledger acknowledger;
    private final RollbackHandler rollbacks;

    MessageProcessor(
            Database database,
            InboxClaim inbox,
            HandlerRunner handler,
            OutcomeWriter outcomes,
            Acknowledger acknowledger,
            RollbackHandler rollbacks) {
        this.database = database;
        this.inbox = inbox;
        this.handler = handler;
        this.outcomes = outcomes;
        this.acknowledger = acknowledger;
        this.rollbacks = rollbacks;
    }

    @Override
    public BatchResult process(List<ReceivedMessage> batch, BatchAttempt attempt) {
        TransactionResult<List<Settlement>> transaction = database.attempt(sql -> {
            List<Claim> claims = inbox.claim(sql, batch); // repeats and stale copies drop out
            List<Claim> handled = handler.run(sql, claims, attempt); // a failure throws, and so rolls back
            return outcomes.write(sql, handled); // stores retries and dead letters, as RetryPolicy decides
        });
        return transaction.committed()
                ? acknowledger.acknowledge(transaction.value(), attempt) // ack or nack each
                : rollbacks.afterRollback(batch, attempt, transaction); // as RollbackPolicy decides
    }
}
