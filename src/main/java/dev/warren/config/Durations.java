package dev.warren.config;

import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as people write them: {@code 500ms}, {@code 30s}, {@code 5m}, {@code 2h}, {@code 7d} or ISO 8601. */
public final class Durations {
    public static final String FORMAT = "a duration such as 500ms, 30s, 5m, 2h, 7d or PT90S, up to 3650d";

    /** The broker's ceiling for a TTL, and far below where arithmetic on nanoseconds overflows. */
    public static final Duration MAX = Duration.ofDays(3650);

    private static final Pattern SHORT = Pattern.compile("(?i)(\\d{1,12})\\s*(ms|s|m|h|d)");

    private Durations() {}

    /** Empty if the text is not a duration from zero to {@link #MAX}. */
    public static Optional<Duration> parse(String text) {
        String clean = text.strip();
        Matcher matcher = SHORT.matcher(clean);
        try {
            Duration duration = matcher.matches()
                    ? Duration.of(Long.parseLong(matcher.group(1)), unit(matcher.group(2)))
                    : Duration.parse(clean);
            return duration.isNegative() || duration.compareTo(MAX) > 0 ? Optional.empty() : Optional.of(duration);
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }

    /** In the largest unit that loses nothing, down to milliseconds. */
    public static String format(Duration duration) {
        long millis = duration.toMillis();
        for (String symbol : List.of("d", "h", "m", "s")) {
            long unit = unit(symbol).getDuration().toMillis();
            if (millis >= unit && millis % unit == 0) {
                return millis / unit + symbol;
            }
        }
        return millis == 0 ? "0s" : millis + "ms";
    }

    private static ChronoUnit unit(String symbol) {
        return switch (symbol.toLowerCase(Locale.ROOT)) {
            case "ms" -> ChronoUnit.MILLIS;
            case "s" -> ChronoUnit.SECONDS;
            case "m" -> ChronoUnit.MINUTES;
            case "h" -> ChronoUnit.HOURS;
            default -> ChronoUnit.DAYS;
        };
    }
}
