package dev.warren.operations;

import dev.warren.broker.ConfirmingSender;
import dev.warren.config.Destinations;
import dev.warren.publish.Relay;
import dev.warren.store.AuditTable;
import dev.warren.store.DatabaseHealth;
import dev.warren.store.HeldDeadLetters.DeadLetterAction;
import dev.warren.store.HeldPending;
import dev.warren.store.JobTable;
import dev.warren.store.JobTable.BulkJob;
import dev.warren.store.JobTable.BulkRequest;
import dev.warren.store.Page;
import dev.warren.store.Sql;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Starts, shows and cancels bulk actions on dead letters, and runs those of all instances. */
@Singleton
public class BulkJobs {
    private static final String WHAT = "bulk job";

    /** Each item may take a key's advisory lock, and the server has room for only some thousands. */
    private static final int ITEMS_PER_TRANSACTION = 500;

    /** A replay waits while the relay is this far behind, so that the outbox is not stuck behind it. */
    private static final int RELAY_BACKLOG = 2_000;

    private static final Duration IDLE = Duration.ofSeconds(1);
    private static final Duration BUSY = Duration.ofMillis(100);

    private final Transactions transactions;
    private final DatabaseHealth database;
    private final ConfirmingSender sender;
    private final Relay relay;
    private final Semaphore wakes = new Semaphore(0);

    @Inject
    BulkJobs(Transactions transactions, DatabaseHealth database, ConfirmingSender sender, Relay relay) {
        this.transactions = transactions;
        this.database = database;
        this.sender = sender;
        this.relay = relay;
    }

    /** Reads a filter, {@code ids}, {@code limit}, {@code ratePerSecond} and {@code dryRun}. */
    public BulkJob start(Caller caller, DeadLetterAction action, Parameters given) {
        if (given.flag("dryRun")) {
            return dryRun(caller.asAdmin(), action, given);
        }
        BulkRequest request = given.bulkRequest(caller.asAdmin(), action);
        BulkJob job =
                transactions.run(request.filter(), sql -> firstStep(sql, JobTable.create(sql, caller.user(), request)));
        wake();
        return job;
    }

    /** Counts among all that the caller may read. */
    public BulkJob dryRun(Caller caller, DeadLetterAction action, Parameters given) {
        BulkRequest request = given.bulkRequest(caller, action);
        return transactions.run(request.filter(), sql -> JobTable.dryRun(sql, caller.user(), request));
    }

    /** Fixes the set that a job would cover now. Pass the result to {@link #start} as {@code selection}. */
    public UUID select(Caller caller, DeadLetterAction action, Parameters given) {
        BulkRequest request = given.bulkRequest(caller.asAdmin(), action);
        return transactions.run(request.filter(), sql -> JobTable.select(sql, request));
    }

    /** How many messages wait behind those open dead letters, and would run if they were discarded. */
    public long parkedBehind(Caller caller, Parameters given) {
        BulkRequest request = given.bulkRequest(caller, DeadLetterAction.DISCARD);
        return transactions.run(request.filter(), sql -> JobTable.parkedBehind(sql, request));
    }

    public boolean canUndo(BulkJob job) {
        UUID id = job.id();
        return id != null
                && job.kind() == DeadLetterAction.DISCARD
                && transactions.run(sql -> JobTable.canUndo(sql, id));
    }

    /** Stops a bulk discard if it still runs, and starts a job that restores what it has discarded. */
    public BulkJob undo(Caller caller, String discardId) {
        UUID id = Parameters.id(discardId, WHAT);
        BulkJob job = transactions.run(sql -> {
            BulkJob discard = JobTable.find(sql, caller.readable(), id)
                    .filter(found -> found.kind() == DeadLetterAction.DISCARD)
                    .orElseThrow(() -> Problem.notFound("bulk discard", discardId));
            checkChange(sql, caller, id);
            boolean wasRunning = JobTable.cancel(sql, id);
            BulkJob restore = firstStep(
                    sql,
                    JobTable.createRestore(
                            sql,
                            caller.user(),
                            caller.asAdmin()
                                    .limit(Parameters.of(discard.filter()).filter()),
                            id));
            if (restore.total() == 0 && !wasRunning) {
                throw Problem.notOpen("Nothing that this job discarded is still there to restore.");
            }
            return restore;
        });
        wake();
        return job;
    }

    /** What it has sent stays sent. */
    public BulkJob cancel(Caller caller, String id) {
        UUID row = Parameters.id(id, WHAT);
        return transactions.run(sql -> {
            find(sql, caller.readable(), row);
            checkChange(sql, caller, row);
            boolean wasRunning = JobTable.cancel(sql, row);
            BulkJob job = find(sql, Destinations.ALL, row);
            if (!wasRunning) {
                throw Problem.notOpen("The job has ended already.");
            }
            String detail = "after " + job.sent() + " of " + job.total();
            AuditTable.add(
                    sql,
                    caller.user(),
                    "cancel-bulk-" + job.kind().word(),
                    job.filter().get("queue"),
                    row,
                    detail);
            return job;
        });
    }

    public BulkJob one(Caller caller, String id) {
        UUID row = Parameters.id(id, WHAT);
        return transactions.run(sql -> find(sql, caller.readable(), row));
    }

    /** Newest first. */
    public Page<BulkJob> list(Caller caller, Set<DeadLetterAction> kinds, Page.Request page) {
        return transactions.run(sql -> JobTable.list(sql, caller.readable(), kinds, page));
    }

    /** Those that run, and then the last three that ended in the last quarter of an hour. */
    public List<BulkJob> recent(Caller caller) {
        List<BulkJob> newest = list(caller, Set.of(DeadLetterAction.values()), Page.Request.first(20))
                .items();
        Instant since = Instant.now().minus(Duration.ofMinutes(15));
        return Stream.concat(
                        newest.stream().filter(job -> job.endedAt() == null),
                        newest.stream()
                                .filter(job ->
                                        job.endedAt() != null && job.endedAt().isAfter(since))
                                .limit(3))
                .toList();
    }

    /** Advances each job that is due, or waits a second at most for one. */
    public void step() throws InterruptedException {
        List<UUID> running = database.isUp() ? transactions.run(JobTable::running) : List.of();
        boolean more = false;
        for (UUID job : running) {
            int taken = transactions.run(sql -> advance(sql, job));
            if (taken > 0) {
                relay.nudge();
            }
            more |= taken == ITEMS_PER_TRANSACTION;
        }
        if (!more && wakes.tryAcquire((running.isEmpty() ? IDLE : BUSY).toMillis(), TimeUnit.MILLISECONDS)) {
            wakes.drainPermits();
        }
    }

    /** Ends the wait in {@link #step}, and the relay's. */
    public void wake() {
        relay.nudge();
        wakes.release();
    }

    /** In the transaction that creates the job, so that a small one is done when the caller hears of it. */
    private BulkJob firstStep(Sql sql, UUID job) {
        advance(sql, job);
        return find(sql, Destinations.ALL, job);
    }

    /** A replay waits for the broker, or what piled up meanwhile would all be sent at once, whatever the rate. */
    private int advance(Sql sql, UUID job) {
        return JobTable.advance(
                sql,
                job,
                ITEMS_PER_TRANSACTION,
                () -> sender.problem().isEmpty() && HeldPending.countDue(sql, RELAY_BACKLOG) < RELAY_BACKLOG);
    }

    private static void checkChange(Sql sql, Caller caller, UUID id) {
        if (JobTable.find(sql, caller.asAdmin().readable(), id).isEmpty()) {
            throw Caller.forbidden(WHAT, id.toString());
        }
    }

    private static BulkJob find(Sql sql, Destinations allowed, UUID id) {
        return JobTable.find(sql, allowed, id).orElseThrow(() -> Problem.notFound(WHAT, id.toString()));
    }
}
