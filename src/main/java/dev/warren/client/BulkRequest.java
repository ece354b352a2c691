package dev.warren.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warren.binding.BodyCodec;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A replay or a discard of all that a filter matches.
 *
 * @param dryRun whether only to count them
 */
public record BulkRequest(
        DeadLetterFilter filter,
        @Nullable Long limit,
        @Nullable Double ratePerSecond,
        boolean dryRun) {
    public static BulkRequest of(DeadLetterFilter filter) {
        return new BulkRequest(filter, null, null, false);
    }

    byte[] json() {
        Map<String, @Nullable Object> members = filter.members();
        members.put("limit", limit);
        members.put("ratePerSecond", ratePerSecond);
        members.put("dryRun", dryRun);
        members.values().removeIf(Objects::isNull);
        return BodyCodec.toJson(members).getBytes(UTF_8);
    }
}
