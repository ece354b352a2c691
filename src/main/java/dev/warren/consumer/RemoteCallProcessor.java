package dev.warren.consumer;

import dev.warren.config.QueueSettings;
import dev.warren.consumer.Claim.Action;
import dev.warren.handler.Outcome;
import dev.warren.store.Leases;
import dev.warren.store.Sql;
import dev.warren.store.TransactionResult;
import java.time.Duration;
import java.util.List;

/**
 * The way of a mail or a webhook call, which holds no database connection while it waits. One transaction claims the
 * message and takes a lease on its id, which keeps other copies from running. After the call a second one records the
 * outcome and ends the lease. Only that second transaction is repeated if it fails.
 */
final class RemoteCallProcessor implements Processor {
    private static final Duration LEASE_BEYOND_TIMEOUT = Duration.ofSeconds(30);

    private final QueueSettings queue;
    private final Leases leases;
    private final InboxClaim inbox;
    private final HandlerRunner handler;
    private final OutcomeWriter outcomes;
    private final Acknowledger acknowledger;
    private final RollbackRecovery recovery;

    RemoteCallProcessor(
            QueueSettings queue,
            Leases leases,
            InboxClaim inbox,
            HandlerRunner handler,
            OutcomeWriter outcomes,
            Acknowledger acknowledger,
            RollbackRecovery recovery) {
        this.queue = queue;
        this.leases = leases;
        this.inbox = inbox;
        this.handler = handler;
        this.outcomes = outcomes;
        this.acknowledger = acknowledger;
        this.recovery = recovery;
    }

    @Override
    public BatchResult process(List<ReceivedMessage> batch, BatchRun run) {
        TransactionResult<List<Settlement>> transaction = leases.transaction(sql -> outcomes.write(
                sql, List.of(updateLease(sql, inbox.claim(sql, batch).get(0)))));
        if (!transaction.committed()) {
            return recovery.afterOwnFailure(batch, run, transaction.cause());
        }
        Claim claim = transaction.value().get(0).claim();
        if (claim.action() == Action.DEFER && claim.outcome() == null) {
            List<ReceivedMessage> later = List.of(claim.message());
            return claim.message().awaitsPermit() ? BatchResult.again(later) : BatchResult.againAfterSleep(later);
        }
        if (claim.action() != Action.RUN) {
            return acknowledger.acknowledge(transaction.value(), run);
        }
        Outcome outcome = handler.callRemote(claim, run);
        if (run.isAbandoned()) {
            return BatchResult.again(batch); // the watchdog has given it a time-out in its place
        }
        // Being stopped is no failure of the message's. But progress has to be stored, even at the price of an attempt.
        if (run.state() == BatchRun.State.CANCELLED
                && outcome instanceof Outcome.Failed failed
                && failed.progress() == null) {
            return BatchResult.again(batch);
        }
        KnownOutcome known = claim.attempted(outcome, run.took()).asUnrepeatable();
        return process(List.of(claim.message().withOutcome(known)), run);
    }

    private Claim updateLease(Sql sql, Claim claim) {
        String owner = claim.message().generatedId();
        if (claim.action() == Action.RUN) {
            boolean taken = leases.take(
                    sql, queue.name(), claim.id(), owner, queue.timeout().plus(LEASE_BEYOND_TIMEOUT));
            return taken ? claim : claim.with(Action.DEFER);
        }
        leases.release(sql, queue.name(), claim.id(), owner);
        return claim;
    }
}
