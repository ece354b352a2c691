package dev.warren.alert;

import jakarta.json.bind.Jsonb;
import jakarta.json.bind.JsonbBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What all instances must agree on about one kind of alert. Public for JSON-B.
 *
 * @param unsent by destination, oldest first
 */
public record AlertState(List<Alert> open, Map<String, List<Alert>> unsent) {
    static final Duration MAX_UNSENT = Duration.ofDays(1);

    private static final AlertState EMPTY = new AlertState(List.of(), Map.of());
    private static final Jsonb JSON = JsonbBuilder.create();

    static AlertState parse(String text) {
        return text.isEmpty() ? EMPTY : JSON.fromJson(text, AlertState.class);
    }

    /** Empty if there is nothing to keep. */
    String text() {
        return equals(EMPTY) ? "" : JSON.toJson(this);
    }

    /** Clears the open alerts that have ended, opens those that are due, and queues both for each destination. */
    AlertState next(List<Alert> due, Predicate<String> hasEnded, List<String> destinations, Instant now) {
        Map<String, Alert> stillOpen = new LinkedHashMap<>();
        List<Alert> news = new ArrayList<>();
        for (Alert alert : open) {
            if (hasEnded.test(alert.key())) {
                news.add(alert.clearedAt(now));
            } else {
                stillOpen.put(alert.key(), alert);
            }
        }
        for (Alert alert : due) {
            if (stillOpen.putIfAbsent(alert.key(), alert) == null) {
                news.add(alert);
            }
        }
        Map<String, List<Alert>> queued = new HashMap<>();
        for (String destination : destinations) {
            queued.put(
                    destination,
                    Stream.concat(unsentTo(destination).stream(), news.stream())
                            .filter(alert -> alert.at().plus(MAX_UNSENT).isAfter(now))
                            .toList());
        }
        return of(List.copyOf(stillOpen.values()), queued);
    }

    List<Alert> unsentTo(String destination) {
        return unsent.getOrDefault(destination, List.of());
    }

    /** Without the destination's oldest {@code count} alerts. */
    AlertState delivered(String destination, int count) {
        Map<String, List<Alert>> queued = new HashMap<>(unsent);
        queued.put(destination, unsentTo(destination).stream().skip(count).toList());
        return of(open, queued);
    }

    private static AlertState of(List<Alert> open, Map<String, List<Alert>> queued) {
        queued.values().removeIf(List::isEmpty);
        return new AlertState(open, queued);
    }
}
