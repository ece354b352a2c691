package dev.warren.consumer;

import dev.warren.config.QueueSettings;
import dev.warren.store.Database;
import dev.warren.store.QueueTable;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Holds one queue's workers to its {@code rate}, and to a crawl while everything fails. */
final class Pace {
    private static final int FAILURES_BEFORE_CRAWL = 20;
    private static final Duration CRAWL = Duration.ofSeconds(1);
    private static final Duration PAUSE = Duration.ofMillis(100);

    /** How much of the rate is booked at once, which is how uneven it can get. */
    private static final Duration BURST = Duration.ofMillis(100);

    private final QueueSettings queue;
    private final Database database;
    private final AtomicInteger failuresInARow = new AtomicInteger();
    private final AtomicLong nextCrawl = new AtomicLong(System.nanoTime());

    Pace(QueueSettings queue, Database database) {
        this.queue = queue;
        this.database = database;
    }

    boolean limits() {
        return queue.pace() != null || failuresInARow.get() >= FAILURES_BEFORE_CRAWL;
    }

    /** Waits about a second at most, and gives how many of the wanted messages may now be handled; maybe none. */
    int allow(int wanted) throws InterruptedException {
        int allowed = wanted;
        if (failuresInARow.get() >= FAILURES_BEFORE_CRAWL) {
            long due = nextCrawl.get();
            long now = System.nanoTime();
            if (now - due < 0 || !nextCrawl.compareAndSet(due, now + CRAWL.toNanos())) {
                Thread.sleep(PAUSE.toMillis());
                return 0;
            }
            allowed = 1;
        }
        Duration each = queue.pace();
        if (each == null) {
            return allowed;
        }
        int booked = (int) Math.max(1, Math.min(allowed, BURST.dividedBy(each)));
        Optional<Duration> wait =
                database.transaction(sql -> QueueTable.book(sql, queue.name(), each.multipliedBy(booked)));
        Thread.sleep(wait.orElse(PAUSE.multipliedBy(5)).toMillis());
        return wait.isPresent() ? booked : 0;
    }

    void succeeded() {
        failuresInARow.set(0);
    }

    void failedRetryably() {
        failuresInARow.updateAndGet(failures -> Math.min(failures + 1, FAILURES_BEFORE_CRAWL));
    }
}
