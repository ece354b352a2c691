package dev.warren.consumer;

import static java.util.Objects.requireNonNull;

import dev.warren.broker.UnackedDelivery;
import dev.warren.config.ThisInstance;
import dev.warren.consumer.Claim.Action;
import dev.warren.handler.Outcome;
import dev.warren.message.CopyMark;
import dev.warren.message.Headers;
import dev.warren.store.Database;
import dev.warren.store.DatabaseException;
import dev.warren.store.HeldMessages;
import dev.warren.store.HeldRow;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the message that crashes the process. One that keeps coming back is stored as a suspect at no cost. Only one
 * suspect runs at a time, and its start is committed first, so a crash identifies it and spends its attempt.
 */
@Singleton
class CrashSuspects {
    private static final Logger LOG = Logger.getLogger(CrashSuspects.class.getName());

    static final Outcome.Failed CRASHED =
            Outcome.retry("The process stopped while it was handling this message, and no other suspect one.");

    /** Far enough below the broker's delivery limit that a message is stored long before it could be dropped. */
    private static final int SUSPECT_AFTER_RETURNS = 5;

    private final Database database;
    private @Nullable BatchRun running;

    @Inject
    CrashSuspects(Database database) {
        this.database = database;
    }

    /** A classic queue counts nothing. A count on a first delivery is one that a producer copied. */
    static boolean keepsComingBack(UnackedDelivery delivery) {
        return delivery.redelivered()
                && Stream.of(Headers.DELIVERY_COUNT, Headers.ACQUIRED_COUNT)
                                .map(delivery.envelope().headers()::get)
                                .filter(Number.class::isInstance)
                                .mapToLong(count -> ((Number) count).longValue())
                                .max()
                                .orElse(Long.MAX_VALUE)
                        >= SUSPECT_AFTER_RETURNS;
    }

    static boolean isSuspect(Claim claim) {
        return keepsComingBack(claim.message().delivery())
                || (claim.row() != null && claim.row().suspect());
    }

    /** Decides about a message that would otherwise run. */
    static Claim review(Claim claim) {
        HeldRow row = claim.row();
        if (row != null && row.startedBy() != null && !row.startedBy().equals(ThisInstance.ID)) {
            return claim.toRecord(claim.attempted(CRASHED, Duration.ZERO));
        }
        if (keepsComingBack(claim.message().delivery())) {
            return claim.with(Action.STORE_AS_SUSPECT);
        }
        if (row != null && row.suspect() && !claim.message().crashSuspect()) {
            // Only a copy with a mark can note its start.
            return claim.message().mark() == null
                    ? claim.with(Action.STORE_AS_SUSPECT)
                    : new Claim(claim.message().asCrashSuspect(), claim.identity(), row, true, Action.DEFER, null);
        }
        return claim;
    }

    /** Returns a processor that runs suspects alone, and all else as before. */
    Processor around(Processor processor) {
        return (batch, run) -> batch.get(0).crashSuspect() && batch.get(0).outcome() == null
                ? runAlone(batch, run, processor)
                : processor.process(batch, run);
    }

    private BatchResult runAlone(List<ReceivedMessage> batch, BatchRun run, Processor processor) {
        if (!tryStart(run)) {
            return BatchResult.againAfterSleep(batch);
        }
        try {
            CopyMark copy = requireNonNull(batch.get(0).mark());
            database.transaction(sql -> HeldMessages.markStarted(sql, copy, ThisInstance.ID));
            BatchResult result = processor.process(batch, run);
            if (!result.unsettled().isEmpty() && !run.isAbandoned()) {
                withdrawStart(copy);
            }
            return result;
        } finally {
            finish(run);
        }
    }

    /** Or another instance would take a stop for a crash, and charge the message for it. */
    private void withdrawStart(CopyMark copy) {
        try {
            database.transaction(sql -> HeldMessages.markStarted(sql, copy, null));
        } catch (DatabaseException e) {
            LOG.log(Level.FINE, "A suspect's start stays on record until it runs again", e);
        }
    }

    private synchronized boolean tryStart(BatchRun run) {
        if (running != null && !running.isAbandoned()) {
            return false;
        }
        running = run;
        return true;
    }

    private synchronized void finish(BatchRun run) {
        if (running == run) {
            running = null;
        }
    }
}
