package dev.warren.config;

import java.util.List;

/** A set of queues and exchanges, as lists of patterns. In a pattern, {@code *} stands for any text. */
public record Destinations(List<String> queues, List<String> exchanges) {
    private static final String ANY = "*";

    public static final Destinations ALL = new Destinations(List.of(ANY), List.of(ANY));

    public boolean hasQueue(String name) {
        return matchesAny(queues, name);
    }

    public boolean hasExchange(String name) {
        return matchesAny(exchanges, name);
    }

    public boolean hasAllQueues() {
        return queues.contains(ANY);
    }

    public boolean hasAll() {
        return hasAllQueues() && exchanges.contains(ANY);
    }

    private static boolean matchesAny(List<String> patterns, String name) {
        for (String pattern : patterns) {
            if (matches(pattern, name)) {
                return true;
            }
        }
        return false;
    }

    /** Runs at every publish. Each part between stars is taken at its first match, so nothing backtracks. */
    private static boolean matches(String pattern, String name) {
        int star = pattern.indexOf('*');
        if (star < 0) {
            return pattern.equals(name);
        }
        if (!name.regionMatches(0, pattern, 0, star)) {
            return false;
        }
        int matched = star;
        for (int next; (next = pattern.indexOf('*', star + 1)) >= 0; star = next) {
            int found = name.indexOf(pattern.substring(star + 1, next), matched);
            if (found < 0) {
                return false;
            }
            matched = found + next - star - 1;
        }
        int suffix = pattern.length() - star - 1;
        return name.length() - suffix >= matched
                && name.regionMatches(name.length() - suffix, pattern, star + 1, suffix);
    }
}
