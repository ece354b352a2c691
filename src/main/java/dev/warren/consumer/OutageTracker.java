package dev.warren.consumer;

import dev.warren.consumer.Claim.Action;
import dev.warren.handler.Outcome;
import dev.warren.message.Envelope;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongSupplier;

/**
 * Tells an outage of a queue's destination from a message that only reports one. At its first report a message stays
 * where it is. At later ones it is postponed, so that other messages get their turn. If those for the same
 * destination succeed while it keeps reporting the outage, that is its own failure.
 */
final class OutageTracker {
    private static final int MAX_REMEMBERED = 10_000;

    private final LongSupplier nanoTime;
    private final Function<Envelope, Object> destinationOf;

    /** Only those of which some message has reported an outage. */
    private final Map<Object, Destination> destinations = new HashMap<>();

    /** For a queue with one destination. */
    OutageTracker(LongSupplier nanoTime) {
        this(nanoTime, message -> "");
    }

    OutageTracker(LongSupplier nanoTime, Function<Envelope, Object> destinationOf) {
        this.nanoTime = nanoTime;
        this.destinationOf = destinationOf;
    }

    /** Returns the claims, with an action or a failure in place of each outage. */
    synchronized List<Claim> review(List<Claim> claims) {
        if (destinations.isEmpty() && claims.stream().allMatch(claim -> claim.outage() == null)) {
            return claims;
        }
        List<Claim> reviewed = claims.stream().map(this::review).toList();
        destinations.values().removeIf(one -> one.remembered() == 0 || one.remembered() > MAX_REMEMBERED);
        return reviewed;
    }

    private Claim review(Claim claim) {
        KnownOutcome outcome = claim.outcome();
        if (outcome == null || claim.action() != Action.RECORD_OUTCOME) {
            return claim;
        }
        long now = nanoTime.getAsLong();
        return destinations
                .computeIfAbsent(destinationOf.apply(claim.envelope()), key -> new Destination(now))
                .review(claim, outcome, now);
    }

    private static final class Destination {
        private final Map<String, Long> reporting = new HashMap<>();
        private final Set<String> ownFailures = new HashSet<>();
        private long successes;
        private long lastSuccessStart;
        private long lastFirstReport;

        Destination(long now) {
            lastSuccessStart = now;
        }

        int remembered() {
            return reporting.size() + ownFailures.size();
        }

        Claim review(Claim claim, KnownOutcome outcome, long now) {
            Outcome.Outage outage = claim.outage();
            if (outage == null) {
                reporting.remove(claim.id());
                ownFailures.remove(claim.id());
                if (outcome.isHandled() && outcome.isFromHandler()) {
                    successes++;
                    // Its start counts, since a call that was under way when an outage began says nothing about it.
                    lastSuccessStart = now - outcome.took().toNanos();
                }
                return claim;
            }
            Long successesAtFirstReport = reporting.get(claim.id());
            if (successesAtFirstReport == null && !ownFailures.contains(claim.id())) {
                reporting.put(claim.id(), successes);
                lastFirstReport = now;
                return claim.with(Action.DEFER);
            }
            // A destination that lets one message through and refuses many is still having an outage.
            boolean outnumbered =
                    successesAtFirstReport == null || successes - successesAtFirstReport >= reporting.size();
            if (outnumbered && lastSuccessStart - lastFirstReport > 0) {
                reporting.remove(claim.id());
                ownFailures.add(claim.id());
                return claim.toRecord(claim.attempted(outage.ifOthersSucceed(), outcome.took()));
            }
            return claim.with(Action.POSTPONE);
        }
    }
}
