package dev.warren.config;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Optional;

/** Points in time as people write them. One with no zone is ambiguous, and is not accepted. */
public final class Times {
    public static final String FORMAT = "an RFC 3339 time with its zone, such as 2030-01-31T09:00:00Z or"
            + " 2030-01-31T10:00:00+01:00; without a zone it is ambiguous";

    private Times() {}

    public static Optional<Instant> parse(String text) {
        try {
            OffsetDateTime time = OffsetDateTime.parse(
                    text.strip().replaceFirst("^(.{10}) ", "$1T").replaceFirst("(?i) ?UTC$", "Z"));
            return time.getYear() < 1 || time.getYear() > 9999 ? Optional.empty() : Optional.of(time.toInstant());
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }
}
