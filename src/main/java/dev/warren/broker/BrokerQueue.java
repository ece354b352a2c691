package dev.warren.broker;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/** One queue in the broker, as the supervisor last saw it: a whole Warren queue, or one of its shards. */
public final class BrokerQueue {
    private final String name;
    private final AtomicInteger incarnation = new AtomicInteger();
    private volatile boolean exists;
    private volatile boolean declaredByWarren;
    private volatile long ready;
    private volatile Instant undecodableAt = Instant.EPOCH;

    BrokerQueue(String name) {
        this.name = name;
    }

    public String name() {
        return name;
    }

    public boolean exists() {
        return exists;
    }

    /** Changes when the queue was found missing. The broker does not always tell the old one's consumers. */
    public int incarnation() {
        return incarnation.get();
    }

    /** Whether it is known to dead-letter to {@link BrokerLayout#DEAD}, or from there to {@link BrokerLayout#UNREADABLE}. */
    public boolean declaredByWarren() {
        return declaredByWarren;
    }

    public long ready() {
        return ready;
    }

    /**
     * Whether a message that cannot be decoded was at its head within that time, and Warren cannot remove it, as what
     * is rejected from a stranger's queue may be lost.
     */
    public boolean jammedWithin(Duration time) {
        return !declaredByWarren && undecodableAt.isAfter(Instant.now().minus(time));
    }

    Instant undecodableAt() {
        return undecodableAt;
    }

    void undecodableAt(Instant when) {
        undecodableAt = when;
    }

    void declaredByWarren(boolean declared) {
        declaredByWarren = declared;
    }

    void saw(Optional<Declarations.Depth> depth) {
        if (depth.isEmpty() && exists) {
            incarnation.incrementAndGet();
            declaredByWarren = false;
        }
        exists = depth.isPresent();
        ready = depth.map(Declarations.Depth::ready).orElse(0L);
    }
}
