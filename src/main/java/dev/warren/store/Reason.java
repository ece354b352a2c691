package dev.warren.store;

import java.util.Locale;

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
