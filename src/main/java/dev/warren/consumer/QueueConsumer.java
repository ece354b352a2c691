package dev.warren.consumer;

import dev.warren.broker.UnackedDelivery;
import dev.warren.message.Texts;
import dev.warren.store.DatabaseException;
import dev.warren.telemetry.FailureLog;
import java.time.Instant;
import java.util.Date;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Consumes one queue in the broker. Deliveries wait in {@link PendingMessages}, and up to {@code workers} tasks of the
 * {@link ConsumerPool} take batches from there to the {@link Processor}. With nothing to do it has no task.
 */
final class QueueConsumer {
    private static final Logger LOG = Logger.getLogger(QueueConsumer.class.getName());
    private static final FailureLog FAILURES = new FailureLog(LOG);

    private final ConsumerSpec spec;
    private final Subscriber subscriber;
    private final ConsumerPool pool;
    private final Executor executor;
    private final RollbackRecovery recovery;
    private final BooleanSupplier databaseUp;

    // All that follows is guarded by this object's lock, which is never held during a call to a broker or database.
    private final PendingMessages pending;
    private final Backoff backoff;
    private final Set<BatchRun> running = new HashSet<>();
    /** The workers that run a batch, plus at most one that is on its way to take one. Abandoned ones do not count. */
    private int tasks;

    private int abandonedThreads;
    private long pausedUntil = System.nanoTime();
    private boolean stopping;
    private @Nullable Date latestTimestamp;
    private boolean latestSettled = true;

    QueueConsumer(
            ConsumerSpec spec,
            Subscriber subscriber,
            ConsumerPool pool,
            RollbackRecovery recovery,
            BooleanSupplier databaseUp) {
        this.spec = spec;
        this.subscriber = subscriber;
        this.pool = pool;
        this.executor = pool.executorFor(spec.queue().name());
        this.recovery = recovery;
        this.databaseUp = databaseUp;
        this.pending = new PendingMessages(spec.maxBatch(), subscriber.prefetchPerWorker(), spec.keyOf());
        this.backoff = new Backoff(spec.maxTrials());
    }

    /** On the connection's reader. */
    private void receive(UnackedDelivery delivery) {
        List<ReceivedMessage> messages = spec.opener().apply(delivery);
        synchronized (this) {
            if (delivery.isCurrent() && !stopping) {
                pending.add(messages);
                if (pending.hasFullBatch()) {
                    notifyAll();
                }
                startWorkerIfNeeded();
            }
        }
    }

    /** One task at a time is on its way. When it has taken a batch, it calls this again for the next. */
    private void startWorkerIfNeeded() {
        boolean hasWork = mayStartBatch() || (backoff.isProbeDue(System.nanoTime()) && !stopping);
        if (hasWork && tasks == running.size() && tasks < (backoff.cause() == null ? spec.workers() : 1)) {
            tasks++;
            executor.execute(this::work);
        }
    }

    private boolean mayStartBatch() {
        return pending.hasNext()
                && !isStalled()
                && System.nanoTime() - pausedUntil >= 0
                && (backoff.cause() == null || running.isEmpty());
    }

    private boolean isStalled() {
        return !databaseUp.getAsBoolean() || backoff.isWaiting() || abandonedThreads >= spec.maxAbandonedThreads();
    }

    private void work() {
        long start = System.nanoTime();
        try {
            probeIfDue();
            BatchRun run;
            while ((run = take()) != null) {
                BatchResult result = process(run);
                if (!finish(run, result) || pool.shouldYield(System.nanoTime() - start)) {
                    break;
                }
            }
        } catch (InterruptedException stray) {
            LOG.log(Level.FINE, "A worker was interrupted", stray);
        } finally {
            synchronized (this) {
                tasks--;
                startWorkerIfNeeded();
            }
        }
    }

    private synchronized @Nullable BatchRun take() throws InterruptedException {
        long start = System.nanoTime();
        for (long now = start;
                pending.isWorthGathering(now - start, pool.groups().isSaturated(now));
                now = System.nanoTime()) {
            TimeUnit.NANOSECONDS.timedWait(this, PendingMessages.MAX_GATHERING);
        }
        List<ReceivedMessage> batch = mayStartBatch() ? nextBatch() : List.of();
        if (batch.isEmpty()) {
            return null;
        }
        if (latestSettled) {
            // A copy has the timestamp of its original.
            latestTimestamp = batch.get(0).mark() == null
                    ? batch.get(0).envelope().properties().getTimestamp()
                    : null;
            latestSettled = false;
        }
        BatchRun run = new BatchRun(batch, spec.queue().timeout(), System::nanoTime);
        running.add(run);
        pool.groups().started(batch.size());
        startWorkerIfNeeded();
        return run;
    }

    /** Reading a key from a body can run out of memory, and later messages must not overtake what was taken by then. */
    private List<ReceivedMessage> nextBatch() {
        try {
            return pending.take(backoff.cause() == null ? spec.maxBatch() : 1);
        } catch (RuntimeException | Error e) {
            backoff.failed(returnAll(e), System.nanoTime());
            pending.dropReturned();
            return List.of();
        }
    }

    /** Whatever goes wrong, even for want of memory, no message is lost and the queue goes on. */
    private BatchResult process(BatchRun run) {
        try {
            return ExpansionBudget.within(run, () -> spec.processor().process(run.batch(), run));
        } catch (DatabaseException e) {
            return recovery.afterOwnFailure(run.batch(), run, e);
        } catch (RuntimeException | Error e) {
            return BatchResult.waiting(List.of(), returnAll(e));
        }
    }

    /** Returns the cause, for the queue's status. */
    private String returnAll(Throwable failure) {
        subscriber.retire();
        FAILURES.log(
                "Queue " + spec.queue().name(), "a worker failed, and its messages go back to the broker", failure);
        return "A worker failed: " + Texts.reason(failure);
    }

    /** Returns false to a thread that comes back after the queue has gone on without it. */
    private boolean finish(BatchRun run, BatchResult result) {
        // While the batch still counts as running, so that its subscription is not closed before this.
        subscriber.flushAcks(hasNothingPending());
        synchronized (this) {
            if (!running.contains(run)) {
                LOG.info(() -> "The handler of " + spec.queue().name() + " that ignored its timeout has returned.");
                abandonedThreads--;
                tasks++;
                return false;
            }
            apply(run, result);
            return true;
        }
    }

    private synchronized boolean hasNothingPending() {
        return pending.isEmpty();
    }

    private synchronized void apply(BatchRun run, BatchResult result) {
        long now = System.nanoTime();
        running.remove(run);
        pool.groups().ended(run.batch().size(), now);
        pending.release(run.batch());
        latestSettled |= result.unsettled().isEmpty();
        // Behind the others where order allows, in case the cause of the wait is this very message.
        pending.putBack(
                result.unsettled(), result.waitCause() == null || spec.queue().ordered());
        if (!run.batch().get(0).delivery().isCurrent()) {
            pending.dropReturned(); // or later messages would overtake those of this batch
        }
        if (!result.pause().isZero()) {
            pausedUntil = now + result.pause().toNanos();
        }
        if (result.waitCause() != null) {
            backoff.failed(result.waitCause(), now);
        } else if (result.handlerCalls() > 0) {
            backoff.end();
            pending.handled(result.handlerCalls(), run.took());
        } else {
            backoff.endIfQuiet(now);
        }
    }

    private void probeIfDue() {
        boolean onlyRecording;
        synchronized (this) {
            if (!backoff.isProbeDue(System.nanoTime())) {
                return;
            }
            onlyRecording = pending.hasUnrecordedAttempt();
        }
        Optional<String> outage =
                onlyRecording ? Optional.empty() : spec.probe().get();
        synchronized (this) {
            outage.ifPresentOrElse(
                    cause -> backoff.failed(cause, System.nanoTime()), () -> backoff.probePassed(System.nanoTime()));
        }
    }

    /** Called many times a second, for all that depends on time or on the state of other parts. */
    void tick() {
        subscriber.flushAcks(false);
        enforceDeadlines();
        boolean wanted = spec.wanted().getAsBoolean();
        synchronized (this) {
            long now = System.nanoTime();
            if (!databaseUp.getAsBoolean()) {
                pending.forgetRolledBackOutcomes();
            }
            if (subscriber.endIfUnfit(wanted && !stopping, isStalled(), pending, !running.isEmpty(), now)) {
                pending.dropReturned();
            }
            if (running.isEmpty() && pending.isEmpty() && !wanted) {
                backoff.end();
            } else if (running.isEmpty()) {
                backoff.endIfQuiet(now);
            }
            // Not during an outage, since each delivery counts towards the broker's limit. Nor while an outcome is
            // unrecorded, since the redelivered message would not know of it.
            if (wanted && !stopping && !isStalled() && pending.isEmpty() && hasFreeWorker()) {
                subscriber.subscribe(this::receive, now);
            }
            pending.setPrefetch(subscriber.prefetchPerWorker());
            startWorkerIfNeeded();
        }
    }

    private boolean hasFreeWorker() {
        return running.size() < spec.workers()
                && running.stream().noneMatch(run -> run.batch().get(0).hasUnrecordedAttempt());
    }

    private void enforceDeadlines() {
        for (BatchRun run : currentRuns()) {
            if (run.enforceDeadline()) {
                LOG.warning(() -> "A handler of " + spec.queue().name()
                        + " ignores its timeout. Its work is rolled back, and the queue goes on without that thread.");
                abandon(run);
            }
        }
    }

    private synchronized void abandon(BatchRun run) {
        if (running.contains(run)) {
            abandonedThreads++;
            tasks--;
            pool.freeSlotOf(run.worker);
            apply(run, recovery.afterAbandoning(run));
        }
    }

    private synchronized List<BatchRun> currentRuns() {
        return List.copyOf(running);
    }

    /** Starts no more messages. Running ones are finished and answered, and known outcomes are recorded. */
    synchronized void stop() {
        stopping = true;
        subscriber.retire();
        pending.dropReturned();
    }

    synchronized boolean hasStopped() {
        return running.isEmpty() && (pending.isEmpty() || isStalled());
    }

    /** Gives up the running handlers, at no cost to their messages. */
    void cancel() {
        currentRuns().forEach(BatchRun::cancel);
    }

    Subscriber subscriber() {
        return subscriber;
    }

    synchronized boolean isIdle() {
        return running.isEmpty() && !subscriber.isSubscribed();
    }

    /** The producer's timestamp of the message that was taken last or, while none is settled, first. */
    synchronized Optional<Instant> latestTimestamp() {
        return Optional.ofNullable(latestTimestamp).map(Date::toInstant);
    }

    /** Why the queue waits, apart from the broker and the database being down. */
    synchronized Optional<String> problem() {
        if (abandonedThreads >= spec.maxAbandonedThreads()) {
            return Optional.of(abandonedThreads + " calls of the handler have ignored their timeout and are still"
                    + " running. The queue goes on when one returns, or after a restart.");
        }
        return subscriber.problem().or(() -> Optional.ofNullable(backoff.cause()));
    }
}
