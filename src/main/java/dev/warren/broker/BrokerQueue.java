package dev.warren.broker;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** One queue in the broker, as the supervisor last saw it: a whole Warren queue, or one of its shards. */
public final class BrokerQueue {
    private static final Logger LOG = Logger.getLogger(BrokerQueue.class.getName());
    private static final Duration DELETION_SHOWN = Duration.ofHours(1);

    private record Deletion(Instant at, long messages, String description) {}

    private final String name;
    private final boolean ordered;
    private final IntPredicate reorders;
    private final AtomicInteger incarnation = new AtomicInteger();
    private volatile boolean exists;
    private volatile boolean declaredByWarren;
    private volatile long ready;
    private volatile Instant undecodableAt = Instant.EPOCH;
    private volatile @Nullable String policyRisk;
    private volatile boolean expiresByPolicy;
    private volatile @Nullable Deletion deletion;
    private boolean consumed;

    BrokerQueue(String name) {
        this(name, false, priority -> false);
    }

    BrokerQueue(String name, boolean ordered, IntPredicate reorders) {
        this.name = name;
        this.ordered = ordered;
        this.reorders = reorders;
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
     * is rejected from a queue that another client declared may be lost.
     */
    public boolean blockedByUndecodableWithin(Duration time) {
        return !declaredByWarren && undecodableAt.isAfter(Instant.now().minus(time));
    }

    public boolean ordered() {
        return ordered;
    }

    /** Whether the queue is ordered, and the broker delivers a message with this priority out of turn. */
    public boolean breaksOrder(@Nullable Integer priority) {
        return ordered && priority != null && reorders.test(priority);
    }

    /**
     * Notes what the broker's policies do to the queue.
     *
     * @param risk how its messages may be lost; null if they may not
     * @param expires whether it is deleted unless it has a consumer
     */
    public void policyRisk(@Nullable String risk, boolean expires) {
        if (risk != null && !risk.equals(policyRisk)) {
            LOG.warning(risk);
        }
        policyRisk = risk;
        expiresByPolicy = expires;
    }

    boolean expiresByPolicy() {
        return exists && expiresByPolicy;
    }

    /** How its messages may be lost, or lately were. */
    Optional<String> risk() {
        return Optional.ofNullable(deletion)
                .filter(last -> last.at().isAfter(Instant.now().minus(DELETION_SHOWN)))
                .map(Deletion::description)
                .or(() -> Optional.ofNullable(policyRisk));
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

    void update(Optional<Declarations.Depth> depth) {
        if (depth.isEmpty() && exists) {
            incarnation.incrementAndGet();
            declaredByWarren = false;
            if (ready > 0 && !consumed) {
                Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
                String description = "The queue " + name + " was found missing at " + now + ". It last had " + ready
                        + " messages and no consumer. Unless someone deleted it or its node is down, look for a policy with expires.";
                LOG.warning(description);
                deletion = new Deletion(now, ready, description);
            }
        } else if (!exists
                && deletion != null
                && depth.isPresent()
                && depth.get().ready() >= deletion.messages()) {
            deletion = null; // it is back with its messages, so only its node was down
        }
        consumed = depth.filter(found -> found.consumers() > 0).isPresent();
        exists = depth.isPresent();
        ready = depth.map(Declarations.Depth::ready).orElse(0L);
    }
}
