package dev.warren.alert;

import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * How long each condition has lasted, in an unbroken series of observations.
 *
 * @param settle how long a condition must stay away to have ended
 * @param start the first observation
 * @param now the latest
 */
record ConditionHistory(Duration settle, Instant start, Instant now, Map<String, Seen> seen) {
    record Seen(Condition condition, Instant first, Instant last) {}

    static ConditionHistory beginning(Instant now, Duration settle) {
        return new ConditionHistory(settle, now, now, Map.of());
    }

    ConditionHistory with(List<Condition> present, Instant time) {
        Map<String, Seen> next = new LinkedHashMap<>(seen);
        for (Condition condition : present) {
            Seen before = seen.get(condition.key());
            next.put(condition.key(), new Seen(condition, before == null ? time : before.first(), time));
        }
        next.values().removeIf(one -> one.last().plus(settle).isBefore(time));
        return new ConditionHistory(settle, start, time, next);
    }

    /** An alert for each condition that is present, and has lasted long enough. */
    List<Alert> due() {
        return seen.values().stream()
                .filter(one -> one.last().equals(now)
                        && !one.first().plus(one.condition().after()).isAfter(now))
                .map(one -> Alert.firing(one.condition(), one.first(), now))
                .toList();
    }

    /** An instance that has only just begun to look cannot tell. */
    boolean hasEnded(String key) {
        return !seen.containsKey(key) && start.plus(settle).isBefore(now);
    }
}
