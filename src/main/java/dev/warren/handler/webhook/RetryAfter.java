package dev.warren.handler.webhook;

import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;

/** Reads a {@code Retry-After} header. */
final class RetryAfter {
    private static final long MOST_SECONDS = 3600;

    private RetryAfter() {}

    /** From zero, for a value that means nothing, up to an hour. */
    static Duration parse(String header, Instant now) {
        String value = header.strip();
        if (value.matches("\\d{1,40}")) {
            return Duration.ofSeconds(
                    new BigInteger(value).min(BigInteger.valueOf(MOST_SECONDS)).longValue());
        }
        try {
            Instant then = DateTimeFormatter.RFC_1123_DATE_TIME.parse(value, Instant::from);
            Instant latest = now.plusSeconds(MOST_SECONDS);
            return then.isBefore(now) ? Duration.ZERO : Duration.between(now, then.isAfter(latest) ? latest : then);
        } catch (DateTimeParseException e) {
            return Duration.ZERO;
        }
    }
}
