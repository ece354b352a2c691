package dev.warren.consumer;

import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Limits what the compressed bodies of all running batches expand to. A subscription counts them only as delivered. */
final class ExpansionBudget {
    private static final int KIBIBYTES =
            (int) Math.min(Integer.MAX_VALUE, Runtime.getRuntime().maxMemory() / 12 / 1024);

    /** So little never waits, as every worker may hold it at once. */
    private static final int FREE_KIBIBYTES = 64;

    private static final Semaphore AVAILABLE = new Semaphore(KIBIBYTES, true);

    private ExpansionBudget() {}

    /** Runs the work when the batch fits. If that takes long the batch is returned, so that its queue can stop. */
    static BatchResult within(BatchRun run, Supplier<BatchResult> work) {
        List<ReceivedMessage> batch = run.batch();
        long bytes = 0;
        for (ReceivedMessage message : batch) {
            bytes += message.envelope().expandedBytes();
        }
        // Never all of it, or one handler that hangs with a small share would stop the largest for good.
        int share = (int) Math.min(bytes / 1024, KIBIBYTES * 3L / 4);
        if (share <= FREE_KIBIBYTES) {
            return work.get();
        }
        try {
            if (!AVAILABLE.tryAcquire(share, 5, TimeUnit.SECONDS)) {
                return BatchResult.again(batch);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return BatchResult.again(batch);
        }
        AtomicInteger held = new AtomicInteger(share);
        Runnable release = () -> AVAILABLE.release(held.getAndSet(0));
        run.whenAbandoned(release); // or storing that time-out would wait for this very share
        try {
            return work.get();
        } finally {
            release.run();
        }
    }
}
