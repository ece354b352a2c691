package dev.warren.consumer;

import dev.warren.broker.Received;
import dev.warren.broker.Subscriptions;
import java.time.Duration;

/** One worker's prefetch: the configured one, or less while bodies are large or deliveries wait too long. */
final class Prefetch {
    private static final Duration WINDOW = Duration.ofSeconds(20);

    private final int configured;
    private final Duration holdTimeout;
    private volatile int current;
    private long windowStart = System.nanoTime();
    private long largestBody;
    private long longestWait;

    Prefetch(int configured, Duration holdTimeout) {
        this.configured = configured;
        this.holdTimeout = holdTimeout;
        this.current = configured;
    }

    int current() {
        return current;
    }

    void saw(Received delivery, long now) {
        largestBody = Math.max(largestBody, delivery.envelope().body().length);
        longestWait = Math.max(longestWait, now - delivery.nanoTime());
    }

    void shrink() {
        current = Math.max(1, Math.min(current / 4, Subscriptions.affordablePrefetch(largestBody)));
        newWindow();
    }

    /** Gives true if it has grown, which takes a new subscription. */
    boolean grow() {
        if (current == configured || System.nanoTime() - windowStart < WINDOW.toNanos()) {
            return false;
        }
        // Deliveries wait in proportion to the prefetch, and should stay well within the limit.
        long timely = current * (holdTimeout.toNanos() / 4 / Math.max(longestWait, holdTimeout.toNanos() / 65_536 + 1));
        int target = (int) Math.min(Math.min(configured, timely), Subscriptions.affordablePrefetch(largestBody));
        newWindow();
        if (target != configured && target < 4 * current) {
            return false;
        }
        current = target;
        return true;
    }

    private void newWindow() {
        windowStart = System.nanoTime();
        largestBody = 0;
        longestWait = 0;
    }
}
