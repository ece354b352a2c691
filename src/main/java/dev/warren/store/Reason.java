package dev.warren.store;

import java.util.Locale;

/** Why a message became a dead letter. */
public enum Reason {
    PERMANENT,
    EXHAUSTED,
    CONFLICT,
    EXPIRED,
    DELIVERY_LIMIT,
    REJECTED,
    /** Another application's dead letter that does not say in which queue it failed. */
    UNKNOWN_ORIGIN,
    /** The replay of another application's dead letter could not be routed to its queue. */
    UNROUTABLE;

    /** Why a bulk replay leaves such a dead letter out; empty if it does not. */
    public String bulkReplayRefusal() {
        return switch (this) {
            case CONFLICT -> "A conflict is replayed only singly, from its own page.";
            case UNKNOWN_ORIGIN -> "The queue in which it failed is not known. Set that on the dead letter first.";
            default -> "";
        };
    }

    public String word() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
