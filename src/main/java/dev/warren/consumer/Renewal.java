package dev.warren.consumer;

import dev.warren.config.QueueSettings;

/** How a queue's subscription starts anew when it has been idle, or needs another prefetch. */
enum Renewal {
    /** The broker deletes the queue when its subscription ends. */
    NEVER,
    /** A classic queue, which has no replica that could lag. */
    RARELY,
    /** Another application's queue. It may be one that the broker deletes with its last consumer. */
    RARELY_WITHOUT_GAP,
    /** A quorum queue of Warren's, which dead-letters what has been returned too often. */
    SOON;

    static Renewal of(QueueSettings queue) {
        if (queue.shape().temporary()) {
            return NEVER;
        }
        if (!queue.ownedByWarren()) {
            return RARELY_WITHOUT_GAP;
        }
        return queue.shape().classic() ? RARELY : SOON;
    }
}
