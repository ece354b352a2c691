package dev.warren.operations;

import dev.warren.publish.Relay;
import dev.warren.store.QueueRegistry;
import dev.warren.store.QueueReport;
import dev.warren.store.QueueTable;
import dev.warren.store.RegisteredQueue;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.locks.LockSupport;

/** Pauses, resumes and hurries a queue, for all instances. */
@Singleton
public class QueueControl {
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(15);
    private static final Duration LOOK_EVERY = Duration.ofMillis(25);

    private final Transactions transactions;
    private final QueueRegistry registry;
    private final Queues queues;
    private final Relay relay;

    @Inject
    QueueControl(Transactions transactions, QueueRegistry registry, Queues queues, Relay relay) {
        this.transactions = transactions;
        this.registry = registry;
        this.queues = queues;
        this.relay = relay;
    }

    /** Returns when no instance handles the queue's messages any more. Pausing it again changes nothing. */
    public QueueStatus pause(String user, String name) {
        RegisteredQueue queue = queues.registered(name);
        if (!pausable(queue)) {
            throw new OperationException.Invalid(
                    queue.settings().handled()
                            ? "A scratch queue cannot be paused: the broker would delete it, with its messages."
                            : "Warren does not consume this queue (handler=none), so it cannot pause it.");
        }
        setPaused(user, name, true);
        Instant deadline = Instant.now().plus(LONGEST_WAIT);
        while (isStopping(queues.registered(name))) {
            if (Instant.now().isAfter(deadline) || Thread.currentThread().isInterrupted()) {
                throw new OperationException.StillPausing(
                        "The pause is stored, but a worker is still busy. Repeat the request to wait for it.");
            }
            LockSupport.parkNanos(LOOK_EVERY.toNanos());
        }
        return queues.one(name);
    }

    public QueueStatus resume(String user, String name) {
        queues.registered(name);
        setPaused(user, name, false);
        return queues.one(name);
    }

    /** Makes every retry that waits for its time due now, and gives their number. */
    public int retryNow(String user, String name) {
        queues.registered(name);
        int due = transactions.run(sql -> {
            int changed = sql.execute("""
                    update warren.held set due_at = now() where queue = ? and state = 'retrying' and due_at > now()
                    """, name);
            Audit.record(sql, user, "retry-now", name, null, changed + " made due");
            return changed;
        });
        relay.nudge();
        return due;
    }

    static boolean pausable(RegisteredQueue queue) {
        return queue.settings().handled() && !queue.settings().shape().scratch();
    }

    private static boolean isStopping(RegisteredQueue queue) {
        return queue.paused() && !queue.reports().stream().allMatch(QueueReport::idle);
    }

    private void setPaused(String user, String name, boolean paused) {
        if (registry.stored(name).isEmpty()) {
            registry.exchange(); // just after a start, the queue has no row to pause yet
        }
        transactions.run(sql -> {
            boolean changed = QueueTable.setPaused(sql, name, paused);
            if (changed) {
                Audit.record(sql, user, paused ? "pause" : "resume", name, null, "");
            }
            return changed;
        });
        registry.exchange();
    }
}
