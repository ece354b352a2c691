package dev.warren.consumer;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * Runs the queues' workers on the {@code ManagedExecutorService}, at most {@code limit} at once. A free slot goes to the
 * waiting queue that has the fewest. The last slots are kept for queues that have none, so slow queues starve no other.
 */
final class ConsumerPool {
    /** A stopping Liberty waits for running tasks before it tells the application, so none runs long. */
    private static final long TIME_SLICE = Duration.ofSeconds(1).toNanos();

    private static final long TIME_SLICE_WHILE_OTHERS_WAIT =
            Duration.ofMillis(20).toNanos();

    private record Task(String queue, Runnable work) {}

    private final Executor executor;
    private final int limit;
    private final Map<String, Integer> runningByQueue = new HashMap<>();
    private final Set<String> serialQueues = new HashSet<>();
    private final List<Task> waiting = new ArrayList<>();
    private final Map<Thread, Task> byThread = new HashMap<>();
    private final GroupLoad groups = new GroupLoad(Runtime.getRuntime().availableProcessors(), System.nanoTime());
    private int running;
    private int idleQueues;
    private volatile boolean tasksAreWaiting;

    ConsumerPool(Executor executor, int limit) {
        this.executor = executor;
        this.limit = limit;
    }

    int limit() {
        return limit;
    }

    /** Returns the executor for a queue's workers. All shards of a queue share one name. */
    synchronized Executor executorFor(String queue) {
        if (runningByQueue.putIfAbsent(queue, 0) == null) {
            idleQueues++;
        }
        return work -> submit(new Task(queue, work));
    }

    /** From now on the queue has one slot at most, over all its shards. */
    synchronized void makeSerial(String queue) {
        serialQueues.add(queue);
    }

    /** Whether a task that has run for that long should end, and be submitted again if it has more to do. */
    boolean shouldYield(long nanos) {
        return nanos > (tasksAreWaiting ? TIME_SLICE_WHILE_OTHERS_WAIT : TIME_SLICE);
    }

    GroupLoad groups() {
        return groups;
    }

    /** When its task ends, or before that for a thread whose handler may never return. */
    synchronized void freeSlotOf(Thread thread) {
        Task task = byThread.remove(thread);
        if (task != null) {
            count(task, -1);
            dispatch();
        }
    }

    private synchronized void submit(Task task) {
        waiting.add(task);
        dispatch();
    }

    private void dispatch() {
        for (Task next; (next = nextInTurn()) != null; ) {
            int reserved = slotsOf(next) == 0 ? 0 : Math.min(limit / 4, idleQueues);
            if (running >= limit - reserved) {
                break;
            }
            waiting.remove(next);
            start(next);
        }
        tasksAreWaiting = !waiting.isEmpty();
    }

    private @Nullable Task nextInTurn() {
        return waiting.stream()
                .filter(task -> slotsOf(task) == 0 || !serialQueues.contains(task.queue()))
                .min(Comparator.comparingInt(this::slotsOf))
                .orElse(null);
    }

    private void start(Task task) {
        count(task, 1);
        try {
            executor.execute(() -> run(task));
        } catch (RejectedExecutionException serverIsStopping) {
            count(task, -1); // its messages go back to the broker with their channel
        }
    }

    private void run(Task task) {
        synchronized (this) {
            byThread.put(Thread.currentThread(), task);
        }
        try {
            task.work().run();
        } finally {
            freeSlotOf(Thread.currentThread());
        }
    }

    private int slotsOf(Task task) {
        return runningByQueue.getOrDefault(task.queue(), 0);
    }

    private void count(Task task, int change) {
        int before = slotsOf(task);
        runningByQueue.put(task.queue(), before + change);
        running += change;
        idleQueues += before == 0 ? -1 : before + change == 0 ? 1 : 0;
    }
}
