package dev.warren.operations;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Which dead letters a bulk replay or discard is to cover, and how fast.
 *
 * @param limit covers only so many, the oldest; null for all
 * @param ratePerSecond null for as fast as the relay sends
 * @param dryRun only counts
 */
public record BulkRequest(
        Filter filter, @Nullable Long limit, @Nullable Double ratePerSecond, boolean dryRun) {
    /** Reads a filter's names with {@code limit}, {@code ratePerSecond} and {@code dryRun}, and refuses any other. */
    public static BulkRequest parse(Map<String, String> given) {
        Parameters parameters = new Parameters(given);
        return new BulkRequest(
                Filter.parse(given, "limit", "ratePerSecond", "dryRun"),
                parameters.whole("limit", Integer.MAX_VALUE),
                parameters.parsed(
                        "ratePerSecond",
                        "a number from 0.001 to 1000000",
                        text -> Optional.of(text)
                                .filter(digits -> digits.matches("\\d+(\\.\\d+)?([eE][-+]?\\d+)?"))
                                .map(Double::valueOf)
                                .filter(rate -> rate >= 0.001 && rate <= 1_000_000)),
                Boolean.TRUE.equals(parameters.choice("dryRun", List.of(true, false), String::valueOf)));
    }
}
