package dev.warren.consumer;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * Counts the groups that all queues of a pool are running. If many queues each took whatever had arrived, their groups
 * would be small, and most of the time would go to round trips.
 */
final class GroupLoad {
    private final int enough;
    private final AtomicInteger running = new AtomicInteger();
    private volatile long saturatedUntil;

    GroupLoad(int cores, long now) {
        this.enough = Math.max(4, 2 * cores);
        this.saturatedUntil = now;
    }

    void started(int messages) {
        if (messages > 1) {
            running.incrementAndGet();
        }
    }

    void ended(int messages, long now) {
        // For a moment longer, or this worker would start its next small group ahead of those that wait.
        if (messages > 1 && running.getAndDecrement() >= enough) {
            saturatedUntil = now + PendingMessages.MAX_GATHERING;
        }
    }

    boolean isSaturated(long now) {
        return running.get() >= enough || now - saturatedUntil < 0;
    }
}
