package dev.warren.console;

import static java.util.Objects.requireNonNullElse;

import dev.warren.message.Texts;
import dev.warren.store.Age;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Numbers, times and sizes as the pages print them. */
final class Formats {
    private static final DateTimeFormatter EXACT = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss 'UTC'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private Formats() {}

    static String number(long number) {
        return String.format(Locale.US, "%,d", number);
    }

    /** Such as "1 message" and "2,000 messages". */
    static String count(long number, String noun) {
        return number(number) + " " + noun + (number == 1 ? "" : "s");
    }

    /** A trickle is never rounded to nothing. */
    static String rate(double perSecond) {
        if (perSecond >= 100 || perSecond == Math.rint(perSecond)) {
            return number(Math.round(perSecond));
        }
        return perSecond < 0.1 ? "<0.1" : String.format(Locale.US, "%.1f", perSecond);
    }

    static String size(long bytes) {
        if (bytes < 1024) {
            return count(bytes, "byte");
        }
        return bytes < 1 << 20
                ? String.format(Locale.US, "%.1f KiB", bytes / 1024.0)
                : String.format(Locale.US, "%.1f MiB", bytes / 1024.0 / 1024);
    }

    /** Roughly, in one unit, or in days and hours. */
    static String span(Duration span) {
        if (span.toMillis() < 10) {
            return String.format(Locale.US, "%.2f ms", span.toNanos() / 1e6).replaceFirst("\\.?0+ ", " ");
        }
        if (span.toSeconds() < 1) {
            return span.toMillis() + " ms";
        }
        if (span.toMinutes() < 2) {
            return span.toSeconds() + " s";
        }
        if (span.toHours() < 2) {
            return span.toMinutes() + " min";
        }
        if (span.toDays() < 2) {
            return span.toHours() + " h";
        }
        return count(span.toDays(), "day") + (span.toHoursPart() == 0 ? "" : " " + span.toHoursPart() + " h");
    }

    static String age(Instant time) {
        return span(Duration.ofSeconds(
                Math.max(1, Duration.between(time, Instant.now()).toSeconds())));
    }

    /** What goes before an age: "at least ", "at most " or nothing. */
    static String qualifier(Age.Precision precision) {
        return precision == Age.Precision.EXACT ? "" : word(precision).replace('-', ' ') + " ";
    }

    /** An enum's constant as a word. */
    static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    static String capital(String text) {
        return text.substring(0, 1).toUpperCase(Locale.ROOT) + text.substring(1);
    }

    static String relative(Instant time) {
        Duration since = Duration.between(time, Instant.now());
        if (since.abs().toSeconds() < 1) {
            return "just now";
        }
        return since.isNegative() ? "in " + span(since.abs()) : span(since) + " ago";
    }

    static String exact(Instant time) {
        return EXACT.format(time);
    }

    /** For a list, where one long text must not crowd out the rest. */
    static String brief(@Nullable String text) {
        return Texts.clip(requireNonNullElse(text, ""), 300);
    }
}
