package dev.warren.handler.webhook;

import static java.time.temporal.ChronoField.NANO_OF_SECOND;

import dev.warren.message.Texts;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a {@code Retry-After} header as receivers write it, which is more than HTTP allows. */
final class RetryAfter {
    private static final long MAX_SECONDS = 3600;

    /** A comma follows where a proxy has joined two headers. */
    private static final Pattern SECONDS =
            Pattern.compile("(?i)\\+?(\\d*\\.?\\d+(?:e[+-]?\\d+)?) ?(?:s|secs?|seconds?)?(?:,.*)?");

    private static final Pattern UNIX_TIME = Pattern.compile("\\d{10}(\\.\\d+)?");
    private static final Pattern WEEKDAY = Pattern.compile("(?i)^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ");

    /** HTTP's three formats without the weekday, and ISO 8601. */
    private static final DateTimeFormatter DATE = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendPattern("[d MMM uuuu H:mm:ss][d-MMM-uu H:mm:ss][MMM d H:mm:ss uuuu][uuuu-MM-dd['T'][ ]HH:mm:ss]")
            .appendFraction(NANO_OF_SECOND, 0, 9, true)
            .appendPattern("[ ][XXX][XX][VV]")
            .toFormatter(Locale.US)
            .withZone(ZoneOffset.UTC);

    private RetryAfter() {}

    /**
     * Whole seconds, from zero for a value that means nothing up to an hour.
     *
     * @param date the response's {@code Date}. A point in time counts from there, as the two clocks may differ
     */
    static Duration parse(String header, String date, Instant now) {
        String value = Texts.clip(header, 100).replace('"', ' ').strip();
        Instant sent = instant(date).orElse(now);
        Matcher number = SECONDS.matcher(value);
        double seconds;
        if (UNIX_TIME.matcher(value).matches()) {
            seconds = Double.parseDouble(value) - sent.getEpochSecond();
        } else if (number.matches()) {
            seconds = Double.parseDouble(number.group(1));
        } else {
            Duration wait = Duration.between(sent, instant(value).orElse(sent));
            seconds = wait.getSeconds() + wait.getNano() / 1e9;
        }
        return Duration.ofSeconds((long) Math.ceil(Math.max(0, Math.min(seconds, MAX_SECONDS))));
    }

    private static Optional<Instant> instant(String text) {
        try {
            return Optional.of(
                    DATE.parse(WEEKDAY.matcher(text.replaceAll("\\s+", " ")).replaceFirst(""), Instant::from));
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }
}
