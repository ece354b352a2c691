package dev.warren.consumer;

import dev.warren.broker.BrokerErrors;
import dev.warren.broker.BrokerQueue;
import dev.warren.message.Texts;
import jakarta.transaction.SystemException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** One consumer's loop on the managed executor: subscribe, take, process, reply; and wait while any of that cannot be done. */
final class Worker {
    private static final Logger LOG = Logger.getLogger(Worker.class.getName());
    private static final Duration REST = Duration.ofMillis(100);
    private static final Duration SHIFT = Duration.ofSeconds(1);
    private static final Duration FIRST_BACKOFF = Duration.ofMillis(200);
    private static final Duration LONGEST_BACKOFF = Duration.ofSeconds(4);

    /**
     * What sets one worker apart from the next.
     *
     * @param first whether it is the one that reads its queue while that needs isolation
     * @param wanted false while the queue is paused, or is another instance's to consume
     * @param timeout the longest that a handler may take
     */
    record Post(BrokerQueue lane, boolean first, BooleanSupplier wanted, Duration timeout) {}

    private final Post post;
    private final Intake intake;
    private final Processor processor;
    private final Toolkit kit;
    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile boolean stopping;
    private volatile @Nullable String setback;
    private Duration backoff = FIRST_BACKOFF;
    private long resumeAt;

    Worker(Post post, Intake intake, Processor processor, Toolkit kit) {
        this.post = post;
        this.intake = intake;
        this.processor = processor;
        this.kit = kit;
    }

    void start() {
        kit.executor.execute(this::run);
    }

    Intake intake() {
        return intake;
    }

    /** Why this worker waits, apart from the broker and the database being down. */
    Optional<String> setback() {
        return post.lane().jammedWithin(LONGEST_BACKOFF.multipliedBy(2))
                ? Optional.of(
                        "The next message cannot be decoded, and this queue does not dead-letter to Warren. Remove it with another client.")
                : Optional.ofNullable(setback);
    }

    void enforceTimeout() {
        if (processor.enforceTimeout()) {
            LOG.warning(() -> "A handler of " + post.lane().name()
                    + " ignores its timeout. Its work is rolled back, and its worker goes on without that thread.");
            start();
        }
    }

    /** Takes no more deliveries. The transaction in flight is finished and answered. */
    void stop() {
        stopping = true;
    }

    boolean awaitEnd(Instant deadline) throws InterruptedException {
        return ended.await(Duration.between(Instant.now(), deadline).toMillis(), TimeUnit.MILLISECONDS);
    }

    void cancel() {
        processor.cancel();
    }

    private void run() {
        try {
            // The container's own time-out must not come before the queue's.
            transactionTimeout(post.timeout().plusMinutes(1));
            long shiftStart = System.nanoTime();
            while (!stopping) {
                guardedTurn();
                if (System.nanoTime() - shiftStart > SHIFT.toNanos() && handOver()) {
                    return;
                }
            }
            release();
            while (processor.busy()
                    && kit.databaseHealth.isUp()
                    && processor.step().isEmpty()) {
                LOG.fine("Recording an outcome before stopping");
            }
            ended.countDown();
        } catch (Processor.Abandoned replaced) {
            LOG.info(() -> "The handler of " + post.lane().name()
                    + " that ignored its timeout has returned. Its work was rolled back.");
        } catch (InterruptedException e) {
            release();
            ended.countDown();
        } finally {
            transactionTimeout(Duration.ZERO);
        }
    }

    /** A stopping Liberty waits for the tasks that are running before it tells the application, so none runs long. */
    private boolean handOver() {
        try {
            start();
            return true;
        } catch (RejectedExecutionException serverIsStopping) {
            return false;
        }
    }

    /** Whatever goes wrong, even for want of memory, the deliveries go back and the worker lives. */
    private void guardedTurn() throws InterruptedException {
        try {
            turn();
        } catch (Processor.Abandoned replaced) {
            throw replaced;
        } catch (InterruptedException stray) {
            // Only stop() ends a worker. A handler may well have left its thread interrupted.
            LOG.log(Level.FINE, "A worker was interrupted", stray);
        } catch (RuntimeException | Error e) {
            LOG.log(Level.SEVERE, e, () -> "A worker of " + post.lane().name() + " failed, and starts again");
            release();
            waitBecause("A worker failed: " + Texts.reason(e));
        }
    }

    private void turn() throws InterruptedException {
        boolean isolate = kit.subscriptions.needsIsolation(post.lane());
        boolean wanted = post.wanted().getAsBoolean() && (post.first() || !isolate);
        boolean databaseUp = kit.databaseHealth.isUp();
        if (intake.subscribed() && (!wanted || intake.spent(isolate, !databaseUp || setback != null))) {
            release();
        }
        if (!wanted && !processor.busy()) {
            setback = null;
            Thread.sleep(REST.toMillis());
        } else if (!databaseUp || stillWaiting()) {
            intake.reply();
            // Nothing new is subscribed to meanwhile: each delivery counts towards the broker's limit.
            Thread.sleep(REST.toMillis());
        } else if (processor.busy() || take(isolate)) {
            Optional<String> cause = processor.step();
            intake.replySoon();
            cause.ifPresentOrElse(this::waitBecause, this::goOn);
        }
    }

    private boolean take(boolean isolate) throws InterruptedException {
        if (!intake.subscribed() && !subscribe(isolate)) {
            return false;
        }
        List<InHand> deliveries = intake.take(processor.appetite());
        if (deliveries.isEmpty()) {
            goOn();
            return false;
        }
        processor.accept(deliveries);
        // A pause may have come during the wait.
        return post.wanted().getAsBoolean();
    }

    private boolean subscribe(boolean isolate) throws InterruptedException {
        if (kit.subscriptions.trouble().isPresent()
                || !post.lane().exists()
                || post.lane().jammedWithin(LONGEST_BACKOFF)) {
            setback = null; // the queue's report has the cause
            Thread.sleep(REST.toMillis());
            return false;
        }
        try {
            intake.subscribe(isolate);
            return true;
        } catch (IOException e) {
            kit.supervisor.lookSoon();
            waitBecause("The queue cannot be consumed: " + BrokerErrors.describe(e));
            return false;
        }
    }

    private boolean stillWaiting() {
        if (setback == null) {
            return false;
        }
        if (System.nanoTime() - resumeAt < 0) {
            return true;
        }
        Optional<String> cause = processor.probe();
        cause.ifPresent(this::waitBecause);
        return cause.isPresent();
    }

    private void waitBecause(String cause) {
        setback = cause;
        resumeAt = System.nanoTime() + backoff.toNanos();
        backoff = Collections.min(List.of(backoff.multipliedBy(2), LONGEST_BACKOFF));
    }

    private void goOn() {
        setback = null;
        backoff = FIRST_BACKOFF;
    }

    private void release() {
        intake.close();
        processor.forgetUnstarted();
    }

    /** Zero restores the default, as the thread goes back to a pool. */
    private void transactionTimeout(Duration timeout) {
        try {
            kit.transactionDefaults.setTransactionTimeout((int) timeout.toSeconds());
        } catch (SystemException | IllegalStateException e) {
            LOG.log(Level.FINE, "The transaction time-out cannot be set", e);
        }
    }
}
