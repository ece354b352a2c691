package dev.warren.consumer;

import dev.warren.store.Database;
import dev.warren.store.TransactionResult;
import java.util.List;

/**
 * The way of a message: claim, handle and record in one container-managed transaction, whose outcome decides between ack
 * and nack. The broker hears nothing about a transaction that is not known to have committed.
 *
 * <p>{@link QueueConsumer} calls this with a batch: one message or, with group commit, several. It puts what is in
 * {@link BatchResult#unsettled} back, so that is in its next call.
 *
 * <ul>
 *   <li>A handler throws. The transaction rolls back, and the message comes back with that failure as its {@link
 *       KnownOutcome}. The second transaction stores it as a retry or a dead letter, and does not call the handler.
 *   <li>One message of several fails. They come back in smaller batches until it is the first to run, and only it is
 *       charged. A {@code BatchHandler} may instead undo that message's work itself, and then the others commit.
 *   <li>The connection breaks during the commit. The batch comes back, and the claim finds out whether its ids are in the inbox.
 * </ul>
 */
final class MessageProcessor implements Processor {
    private final Database database;
    private final InboxClaim inbox;
    private final HandlerRunner handler;
    private final OutcomeWriter outcomes;
    private final Acknowledger acknowledger;
    private final RollbackRecovery recovery;

    MessageProcessor(
            Database database,
            InboxClaim inbox,
            HandlerRunner handler,
            OutcomeWriter outcomes,
            Acknowledger acknowledger,
            RollbackRecovery recovery) {
        this.database = database;
        this.inbox = inbox;
        this.handler = handler;
        this.outcomes = outcomes;
        this.acknowledger = acknowledger;
        this.recovery = recovery;
    }

    @Override
    public BatchResult process(List<ReceivedMessage> batch, BatchRun run) {
        TransactionResult<List<Settlement>> transaction = database.tryTransaction(sql -> {
            List<Claim> claims = inbox.claim(sql, batch); // repeats and stale copies drop out
            List<Claim> withOutcomes = handler.run(sql, claims, run); // a failure throws, and so rolls back
            return outcomes.write(sql, withOutcomes); // stores replies, retries and dead letters
        });
        return transaction.committed()
                ? acknowledger.acknowledge(transaction.value(), run) // send replies, then ack or nack each
                : recovery.afterNoCommit(batch, run, transaction); // as RollbackPolicy decides
    }
}
