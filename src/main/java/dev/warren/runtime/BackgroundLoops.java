package dev.warren.runtime;

import dev.warren.message.Texts;
import dev.warren.store.DatabaseException;
import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedThreadFactory;
import jakarta.enterprise.context.Dependent;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Warren's background loops, each on a managed thread of its own so that none waits for another's outage. */
@Dependent
class BackgroundLoops {
    private static final Logger LOG = Logger.getLogger(BackgroundLoops.class.getName());
    private static final Duration AFTER_FAILURE = Duration.ofSeconds(1);
    private static final Duration MAX_STOP = Duration.ofSeconds(2);

    interface Step {
        /** Returns the time to wait before the next step. */
        Duration run() throws InterruptedException;
    }

    private final List<Thread> threads = new CopyOnWriteArrayList<>();
    private final CountDownLatch stopped = new CountDownLatch(1);

    @Resource
    ManagedThreadFactory factory;

    void start(String name, Step step) {
        Thread thread = factory.newThread(() -> run(name, step));
        thread.setName("warren-" + name);
        threads.add(thread);
        thread.start();
    }

    /** Lets each step finish, unless it takes long. */
    void stop() throws InterruptedException {
        stopped.countDown();
        Instant deadline = Instant.now().plus(MAX_STOP);
        for (Thread thread : threads) {
            thread.join(Math.max(1, Duration.between(Instant.now(), deadline).toMillis()));
            thread.interrupt();
        }
    }

    private void run(String name, Step step) {
        String lastFailure = "";
        try {
            Duration pause = Duration.ZERO;
            while (!stopped.await(pause.toMillis(), TimeUnit.MILLISECONDS)) {
                try {
                    pause = step.run();
                    lastFailure = "";
                } catch (RuntimeException | Error e) {
                    pause = AFTER_FAILURE;
                    String failure = Texts.reason(e);
                    if (!failure.equals(lastFailure)) {
                        LOG.log(
                                Level.WARNING,
                                "The " + name + " failed, and tries again: " + failure,
                                e instanceof DatabaseException ? null : e);
                    }
                    lastFailure = failure;
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
