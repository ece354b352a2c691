package dev.warren.broker;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * A second connection, to another node of a cluster than the main one. It never opens if only one node is named.
 *
 * <p>After a partition, one node's replica of a quorum queue can lag for minutes. That node then confirms nothing for the
 * queue on a new channel, and loses its deliveries, while the connection looks well. The other nodes work.
 */
final class SpareConnection {
    private final BrokerConnection main;
    private final BrokerConnection spare;
    private final AtomicInteger subscriptions = new AtomicInteger();

    SpareConnection(BrokerConnection main, BrokerConnection spare) {
        this.main = main;
        this.spare = spare;
    }

    BrokerConnection connection() {
        return spare;
    }

    /** Whether it is open, and the main connection has not come to the same node. */
    boolean isUsable() {
        return spare.isOpen() && !spare.hasNodeOf(main);
    }

    /** Keeps it open until the returned action has run. */
    Runnable retain() {
        subscriptions.incrementAndGet();
        return subscriptions::decrementAndGet;
    }

    void maintain() {
        if (main.isOpen() && !isUsable() && (subscriptions.get() == 0 || !spare.isOpen())) {
            spare.close();
            spare.openOnOtherNodeThan(main);
        }
    }
}
