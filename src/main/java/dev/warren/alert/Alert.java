package dev.warren.alert;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.util.UUID;

/**
 * The news that a {@link Condition} has begun or cleared. Public for JSON-B.
 *
 * @param since when the condition was first seen
 * @param at when this was decided
 */
public record Alert(String key, boolean cleared, String title, String detail, String page, Instant since, Instant at) {
    static Alert firing(Condition condition, Instant since, Instant now) {
        return new Alert(condition.key(), false, condition.title(), condition.detail(), condition.page(), since, now);
    }

    Alert clearedAt(Instant now) {
        return new Alert(key, true, "Cleared: " + title, "", page, since, now);
    }

    /** The same on every try, by whichever instance. */
    String id() {
        return UUID.nameUUIDFromBytes((key + "\n" + since + "\n" + cleared).getBytes(UTF_8))
                .toString();
    }
}
