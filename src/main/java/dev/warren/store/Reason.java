package dev.warren.store;

/** Why a message became a dead letter. */
public enum Reason {
    PERMANENT,
    EXHAUSTED,
    CONFLICT,
    EXPIRED,
    DELIVERY_LIMIT,
    REJECTED;

    public String word() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
