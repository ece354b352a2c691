package dev.warren.consumer;

import dev.warren.config.QueueSettings;
import dev.warren.consumer.Claim.Action;
import dev.warren.consumer.RollbackPolicy.Cause;
import dev.warren.handler.BatchHandler;
import dev.warren.handler.Handler;
import dev.warren.handler.InboundMessage;
import dev.warren.handler.Outcome;
import dev.warren.publish.ReplySender;
import dev.warren.store.CommitCheck;
import dev.warren.store.DatabaseException;
import dev.warren.store.HeldRow;
import dev.warren.store.Sql;
import dev.warren.telemetry.Traces;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The second step of a transaction: calls the handler under its deadline, and checks that its work can commit. */
final class HandlerRunner {
    static final Outcome.Failed MARKED_FOR_ROLLBACK =
            Outcome.retry("The handler returned, but its transaction was marked for rollback: by setRollbackOnly,"
                    + " or by an exception from JPA or a @Transactional method that it caught.");

    private static final Outcome.Failed SWALLOWED_ERROR = Outcome.retry(
            "The handler returned, but it caught an SQLException, after which PostgreSQL commits nothing.");

    private final QueueSettings queue;
    private final Handler handler;
    private final CommitCheck commitCheck;
    private final Traces traces;
    private final ReplySender replySender;

    HandlerRunner(
            QueueSettings queue, Handler handler, CommitCheck commitCheck, Traces traces, ReplySender replySender) {
        this.queue = queue;
        this.handler = handler;
        this.commitCheck = commitCheck;
        this.traces = traces;
        this.replySender = replySender;
    }

    /**
     * Returns the claims, with an outcome for each that was to run.
     *
     * @throws HandlerFailure if the transaction has to roll back
     */
    List<Claim> run(Sql sql, List<Claim> claims, BatchRun run) {
        List<Claim> due = new ArrayList<>(claims);
        due.removeIf(claim -> claim.action() != Action.RUN);
        if (due.isEmpty()) {
            return claims;
        }
        Iterator<Outcome> outcomes = runInTime(sql, due, run).iterator();
        Duration took = run.took();
        List<Claim> all = new ArrayList<>(claims);
        all.replaceAll(
                claim -> claim.action() == Action.RUN ? claim.toRecord(claim.attempted(outcomes.next(), took)) : claim);
        return all;
    }

    /** For a handler that is called outside any transaction. */
    Outcome callRemote(Claim claim, BatchRun run) {
        run.startHandler(List.of(claim), () -> {});
        Traces.Processing span = span(claim);
        try {
            return call(claim, span, Instant.now().plus(queue.timeout()));
        } finally {
            run.stopHandler();
            span.end();
        }
    }

    private List<Outcome> runInTime(Sql sql, List<Claim> due, BatchRun run) {
        Instant deadline = Instant.now().plus(queue.timeout());
        Outcome failure = null;
        List<Outcome> outcomes = List.of();
        run.startHandler(due, sql::abort);
        try {
            outcomes = handler instanceof BatchHandler batchHandler
                    ? callTogether(sql, batchHandler, due, run, deadline)
                    : callEach(sql, due, run, deadline);
            commitCheck.flush(sql, handler.usesEntities());
        } catch (HandlerFailure e) {
            failure = e.outcome(); // thrown again below, once a time-out or a lost connection is ruled out
        } catch (Throwable e) {
            // It is recorded only if that first message is the one blamed.
            failure = handler.outcomeOf(e, due.get(0).envelope());
        } finally {
            run.stopHandler();
        }
        Throwable thrown = failure instanceof Outcome.Failed failed ? failed.cause() : null;
        if (run.state() != BatchRun.State.ON_TIME) {
            boolean stopping = run.state() == BatchRun.State.CANCELLED;
            throw new HandlerFailure(run.timedOut(thrown), stopping ? Cause.STOPPING : Cause.HANDLER_FAILED);
        }
        if (failure instanceof Outcome.Failed failed && thrown != null && DatabaseException.isDiskFull(thrown)) {
            throw new HandlerFailure(new Outcome.Outage("A database's disk is full.", failed));
        }
        if (failure != null) {
            throw new HandlerFailure(failure, causeOf(thrown, sql));
        }
        return outcomes;
    }

    private List<Outcome> callEach(Sql sql, List<Claim> due, BatchRun run, Instant deadline) {
        List<Outcome> outcomes = new ArrayList<>(due.size());
        for (Claim claim : due) {
            run.setCurrent(claim); // stays set after a throw, and is then the one that RollbackRecovery blames
            Outcome outcome = call(claim, span(claim).endWithTransaction(), deadline);
            if (outcome instanceof Outcome.Handled) {
                requireCommittable(sql);
            }
            if (!(outcome instanceof Outcome.Handled) || run.state() != BatchRun.State.ON_TIME) {
                throw new HandlerFailure(outcome);
            }
            outcomes.add(withEncodedReply(outcome));
        }
        run.setCurrent(null);
        return outcomes;
    }

    /** An entity gets its generated values at the flush, and the next message of the batch might change it. */
    private Outcome withEncodedReply(Outcome outcome) {
        if (outcome instanceof Outcome.Handled handled && handled.reply() != null) {
            commitCheck.flushEntities();
            return new Outcome.Handled(replySender.encode(handled.reply()));
        }
        return outcome;
    }

    /** Such a handler undoes a failed message's work itself, so the failure is stored and the others commit. */
    private List<Outcome> callTogether(
            Sql sql, BatchHandler batchHandler, List<Claim> due, BatchRun run, Instant deadline) throws Exception {
        List<Traces.Processing> spans =
                due.stream().map(claim -> span(claim).endWithTransaction()).toList();
        List<Outcome> outcomes = batchHandler.handleAll(
                due.stream().map(claim -> inbound(claim, deadline)).toList(), this::withEncodedReply);
        requireCommittable(sql);
        for (int i = 0; i < due.size(); i++) {
            if (!(outcomes.get(i) instanceof Outcome.Handled)) {
                spans.get(i).fail("failed");
                if (queue.ordered() && due.size() > 1) {
                    // Later messages with its key have run, and must not stand.
                    run.setCurrent(due.get(i));
                    throw new HandlerFailure(outcomes.get(i));
                }
            }
        }
        return outcomes;
    }

    /** A normal return proves nothing: the commit would roll back, and might even report success. */
    private void requireCommittable(Sql sql) {
        if (commitCheck.isMarkedForRollback()) {
            throw new HandlerFailure(MARKED_FOR_ROLLBACK);
        }
        if (sql.hasFailed()) {
            throw new HandlerFailure(SWALLOWED_ERROR);
        }
    }

    private Outcome call(Claim claim, Traces.Processing span, Instant deadline) {
        Outcome outcome;
        try {
            outcome = span.call(() -> handler.handle(inbound(claim, deadline)));
        } catch (Throwable e) {
            // A built-in handler's. HandlerInvoker has turned what an application's method threw into an outcome.
            outcome = Outcome.thrown(e);
        }
        if (!(outcome instanceof Outcome.Handled)) {
            span.fail("failed");
        }
        return outcome;
    }

    /** A database error may come from a second data source of the handler's, whose outage is not Warren's. */
    private static Cause causeOf(@Nullable Throwable thrown, Sql sql) {
        if (sql.isAborted()) {
            return Cause.CONNECTION_LOST;
        }
        if (thrown == null || !DatabaseException.looksLikeOutage(thrown)) {
            return Cause.HANDLER_FAILED;
        }
        return sql.isUsable() ? Cause.OTHER_CONNECTION_LOST : Cause.CONNECTION_LOST;
    }

    private Traces.Processing span(Claim claim) {
        return traces.process(queue.name(), claim.id(), claim.attempt(), claim.envelope());
    }

    private InboundMessage inbound(Claim claim, Instant deadline) {
        HeldRow row = claim.row();
        return new InboundMessage(
                queue.name(),
                claim.id(),
                claim.identity().key(),
                claim.envelope(),
                claim.attempt(),
                row == null ? null : row.progress(),
                deadline);
    }
}
