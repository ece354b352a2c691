package dev.warren.consumer;

import dev.warren.broker.Subscriptions;
import java.time.Duration;

/** A subscription's prefetch: the configured one, or less while deliveries are large or wait too long. */
final class Prefetch {
    private static final long WINDOW = Duration.ofSeconds(20).toNanos();

    /** Among mixed sizes, some samples have no large body. Each change may return deliveries, so one is not enough. */
    private static final long RISE_DELAY = Duration.ofSeconds(5).toNanos();

    /** More than this waits through several young collections, and so grows the heap. */
    private static final long AMPLE_BYTES = 8 << 20;

    /** So many for each worker are never too much, unless the heap is short. */
    private static final int MODEST_PER_WORKER = 20;

    private final int configured;
    private final int workers;
    private final long holdTimeout;
    private int ceiling;
    private int ample = Integer.MAX_VALUE;
    private long lastHeldLarge;
    private long windowStart;
    private long largestBytes;
    private long longestWait;

    Prefetch(int perWorker, int workers, Duration holdTimeout, long now) {
        this.configured = Math.min(65_535, perWorker * workers);
        this.workers = workers;
        this.holdTimeout = holdTimeout.toNanos();
        this.ceiling = configured;
        this.windowStart = now;
        this.lastHeldLarge = now;
    }

    int current() {
        return Math.min(ceiling, ample);
    }

    int perWorker() {
        return Math.max(1, current() / workers);
    }

    void observe(long deliveryBytes, long waitedNanos) {
        largestBytes = Math.max(largestBytes, deliveryBytes);
        longestWait = Math.max(longestWait, waitedNanos);
    }

    /** Follows the size of the deliveries that are held, once that is far off. Returns true if it has changed. */
    boolean fitTo(int deliveries, long bytes, long now) {
        if (deliveries == 0 || bytes == 0) {
            return false;
        }
        int before = current();
        long fitting = Math.max((long) MODEST_PER_WORKER * workers, deliveries * AMPLE_BYTES / bytes);
        boolean holdsTooMuch = Math.min(deliveries, before) >= 2 * fitting;
        boolean hasRoom = fitting >= Math.min(ceiling, 2L * before);
        if (!hasRoom) {
            lastHeldLarge = now;
        }
        if (holdsTooMuch || (hasRoom && now - lastHeldLarge >= RISE_DELAY)) {
            ample = fitting >= ceiling ? Integer.MAX_VALUE : (int) fitting;
            lastHeldLarge = now;
        }
        return current() != before;
    }

    void shrinkToFitHeap(long now) {
        set(Math.min(current() / 4, Subscriptions.affordablePrefetch(largestBytes)), now);
    }

    /** With one delivery for each worker none waits, unless they are packs or share a key. */
    void shrinkToWaitLess(long now) {
        set(Math.max(current() > workers ? workers : 1, current() / 4), now);
    }

    /** Returns true if it has grown, which takes a new subscription. */
    boolean grow(long now) {
        if (ceiling == configured || now - windowStart < WINDOW) {
            return false;
        }
        int before = current();
        // Deliveries wait in proportion to the prefetch, and should stay well within the limit.
        long timely = before * (holdTimeout / 4 / Math.max(longestWait, holdTimeout / 65_536 + 1));
        int target = (int) Math.min(Math.min(configured, timely), Subscriptions.affordablePrefetch(largestBytes));
        boolean worthwhile = target == configured || target >= 4 * ceiling;
        set(worthwhile ? target : ceiling, now);
        return current() != before;
    }

    private void set(int prefetch, long now) {
        ceiling = Math.max(1, prefetch);
        windowStart = now;
        largestBytes = 0;
        longestWait = 0;
    }
}
