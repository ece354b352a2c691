package dev.warren.store;

import java.util.Locale;

/** The states of a held message. The migration that makes the table describes each. */
public enum HeldState {
    SCHEDULED,
    RETRYING,
    SENT,
    FORWARDED,
    PARKED,
    DEAD,
    DISCARDED,
    PROCESSED;

    public static HeldState of(String word) {
        return valueOf(word.toUpperCase(Locale.ROOT));
    }

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
