package dev.warren.consumer;

import dev.warren.config.Durations;
import dev.warren.message.Texts;
import dev.warren.store.Hold;
import dev.warren.store.LocalQueue;
import dev.warren.store.Reason;
import dev.warren.telemetry.Meters;
import dev.warren.telemetry.Meters.Result;
import java.time.Duration;
import java.util.concurrent.atomic.LongAdder;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Counts and logs what becomes of one queue's messages. Errors are not logged, as they may quote a body. */
final class Tally {
    private static final Logger LOG = Logger.getLogger(Tally.class.getName());

    private final String queue;
    private final Meters.OfQueue meters;
    private final LongAdder processed = new LongAdder();
    private final LongAdder failed = new LongAdder();
    private volatile Duration handling = Duration.ZERO;

    Tally(String queue, Meters meters) {
        this.queue = queue;
        this.meters = meters.of(queue);
    }

    void settled(String id, Settlement settlement) {
        meters.count(settlement.result(), 1);
        Hold hold = settlement.hold();
        if (settlement.result() == Result.PROCESSED) {
            processed.increment();
        } else if (hold != null && hold.attempt() != null) {
            failed.increment();
            Reason reason = hold.reason();
            LOG.log(
                    reason == null ? Level.INFO : Level.WARNING,
                    () -> "Queue " + queue + ", message " + Texts.forLog(id)
                            + (reason == null
                                    ? ": an attempt failed, and the next is in " + Durations.format(hold.delay())
                                    : ": now a dead letter (" + reason.word() + "), with its errors in the console"));
        }
    }

    void handled(int messages, Duration took) {
        meters.handled(took);
        long latest = took.toNanos() / messages;
        handling = Duration.ofNanos(handling.isZero() ? latest : (7 * handling.toNanos() + latest) / 8);
    }

    /** The recent time per message. */
    Duration handling() {
        return handling;
    }

    LocalQueue.Counts counts() {
        return new LocalQueue.Counts(processed.sum(), failed.sum());
    }
}
