package dev.warren.store;

import java.time.Instant;

/** How long something has lasted, as far as Warren has seen. */
public record Age(Instant since, Precision precision) {
    /** How the true age relates to the one that {@code since} implies. */
    public enum Precision {
        EXACT,
        AT_LEAST,
        AT_MOST
    }

    public static Age exact(Instant since) {
        return new Age(since, Precision.EXACT);
    }

    public static Age atLeast(Instant since) {
        return new Age(since, Precision.AT_LEAST);
    }
}
