package dev.warren.handler.sql;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Converts a string to ISO 8601 for a date or time type. PostgreSQL's own reading guesses the order of day and month,
 * takes "now" for the time of the attempt, and drops the parts that the type lacks.
 *
 * @param localZone that of times without an offset; null if it is not known
 */
record DateTimes(@Nullable ZoneId localZone) {
    private static final int MAX_LENGTH = 100;
    private static final Duration DAY = Duration.ofDays(1);
    private static final Pattern INFINITY = Pattern.compile("(?i)-?infinity");

    private static final Pattern DATE = Pattern.compile("""
            (?ix) (?: (?:mon|tue|wed|thu|fri|sat|sun) [a-z]*+ ,? \\h+ )?
            (?: (\\d{4}) (\\d\\d) (\\d\\d)
              | ([a-z]{3,9}+|\\d{1,4}+) [-/.,\\h]{1,2} ([a-z]{3,9}+|\\d\\d?+) [-/.,\\h]{1,2} (\\d{1,4}+) ) (?!\\d)""");

    private static final Pattern TIME_AND_ZONE = Pattern.compile("""
            (?ix) (?: (?: T | ,? \\h*+ (?=\\d\\d?:) )
                      (?<hour>\\d\\d?) :? (?<minute>[0-5]\\d) (?: :? (?<second>[0-5]\\d) (?: [.,] (?<fraction>\\d++) )? )?
                      (?: \\h? (?<half>[ap]) m )? )?
            \\h*+
            (?: (?: (?:UTC|GMT)? (?<offset>[+-][\\d:]++) | (?<utc>Z|UTC|GMT) ) (?: \\[[^]]++] | \\h \\([^)]++\\) )?
              | (?<region>[a-z]++/[\\w/-]++) )?""");

    String convert(JsonField value, SqlType type) {
        String text = value.text().strip();
        if (!value.isString() || text.isEmpty() || text.length() > MAX_LENGTH) {
            throw unreadable(type);
        }
        if (INFINITY.matcher(text).matches()) {
            return text;
        }
        Matcher date = DATE.matcher(text);
        boolean hasDate = date.lookingAt();
        Matcher rest = TIME_AND_ZONE.matcher(text).region(hasDate ? date.end() : 0, text.length());
        boolean needsDate = type.isTimestamp() || type.name().equals("date");
        if (!rest.matches() || hasDate != needsDate || (!hasDate && rest.group("hour") == null)) {
            throw unreadable(type);
        }
        try {
            Duration time = time(rest, type);
            ZoneId zone = zone(rest);
            return hasDate ? withDate(date(date), time, zone, type) : timeOfDay(time, zone, type);
        } catch (DateTimeException e) {
            throw unreadable(type);
        }
    }

    private String withDate(LocalDate date, Duration time, @Nullable ZoneId zone, SqlType type) {
        if (type.name().equals("date")) {
            if (!time.isZero()) {
                throw new InvalidValueException("has a time of day, which date would drop");
            }
            return date.toString();
        }
        LocalDateTime local = date.atStartOfDay().plus(time);
        if (type.name().equals("timestamptz")) {
            return local.atOffset(offset(local, zone == null ? knownZone() : zone))
                    .toString();
        }
        if (zone != null && (localZone == null || !offset(local, zone).equals(offset(local, localZone)))) {
            throw droppedOffset(type);
        }
        return local.toString();
    }

    private String timeOfDay(Duration time, @Nullable ZoneId zone, SqlType type) {
        String text = time.equals(DAY) ? "24:00" : LocalTime.MIDNIGHT.plus(time).toString();
        if (type.name().equals("timetz")) {
            if ((zone == null ? knownZone() : zone).normalized() instanceof ZoneOffset offset) {
                return text + offset;
            }
            throw new InvalidValueException("has no offset from UTC, and that of its time zone depends on the date");
        }
        if (zone != null && (localZone == null || !zone.normalized().equals(localZone.normalized()))) {
            throw droppedOffset(type);
        }
        return text;
    }

    private ZoneId knownZone() {
        if (localZone == null) {
            throw new InvalidValueException("has no offset from UTC (send one, or set the queue's time-zone)");
        }
        return localZone;
    }

    private static ZoneOffset offset(LocalDateTime local, ZoneId zone) {
        List<ZoneOffset> offsets = zone.getRules().getValidOffsets(local);
        if (offsets.size() != 1) {
            throw new InvalidValueException("is a time that the clocks of " + zone + " skip or repeat");
        }
        return offsets.get(0);
    }

    private static LocalDate date(Matcher date) {
        int first = date.group(1) != null ? 1 : 4;
        String a = date.group(first);
        String b = date.group(first + 1);
        String c = date.group(first + 2);
        if (a.length() == 4 && Character.isDigit(a.charAt(0))) {
            return LocalDate.of(Integer.parseInt(a), month(b), Integer.parseInt(c));
        }
        if (c.length() != 4) {
            throw new DateTimeException("The century is missing");
        }
        LocalDate dayFirst = dateOrNull(c, b, a);
        LocalDate monthFirst = dateOrNull(c, a, b);
        if (dayFirst != null && monthFirst != null && !dayFirst.equals(monthFirst)) {
            throw new InvalidValueException("is ambiguous, as the day or the month may come first (send year-month-day,"
                    + " or write to_date(:name, 'DD.MM.YYYY'))");
        }
        LocalDate only = dayFirst != null ? dayFirst : monthFirst;
        if (only == null) {
            throw new DateTimeException("There is no such date");
        }
        return only;
    }

    private static @Nullable LocalDate dateOrNull(String year, String month, String day) {
        try {
            return YearMonth.of(Integer.parseInt(year), month(month)).atDay(Integer.parseInt(day));
        } catch (DateTimeException | NumberFormatException e) {
            return null;
        }
    }

    private static Month month(String text) {
        if (Character.isDigit(text.charAt(0))) {
            return Month.of(Integer.parseInt(text));
        }
        for (Month month : Month.values()) {
            if (month.name().startsWith(text.toUpperCase(Locale.ROOT))) {
                return month;
            }
        }
        throw new DateTimeException("There is no such month");
    }

    /** The time since midnight, up to 24:00. */
    private static Duration time(Matcher time, SqlType type) {
        int hour = number(time, "hour");
        String half = time.group("half");
        if (half != null) {
            if (hour > 12) {
                throw new DateTimeException("There is no such hour");
            }
            hour = hour % 12 + (half.equalsIgnoreCase("p") ? 12 : 0);
        }
        // Digits past PostgreSQL's microseconds are cut here, as it would round 23:59:59.9999999 to the next day.
        String micros = (requireNonNullElse(time.group("fraction"), "") + "000000").substring(0, 6);
        if (type.size() >= 0 && type.size() < 6 && Integer.parseInt(micros.substring(type.size())) != 0) {
            throw new InvalidValueException("has a fraction of a second that " + type.label() + " would round");
        }
        Duration sinceMidnight = Duration.ofSeconds(
                hour * 3600L + number(time, "minute") * 60L + number(time, "second"), Long.parseLong(micros) * 1000);
        if (sinceMidnight.compareTo(DAY) > 0) {
            throw new DateTimeException("There is no such hour");
        }
        return sinceMidnight;
    }

    private static int number(Matcher matcher, String group) {
        return Integer.parseInt(requireNonNullElse(matcher.group(group), "0"));
    }

    private static @Nullable ZoneId zone(Matcher time) {
        String id = time.group("offset") != null ? time.group("offset") : time.group("region");
        return id != null ? ZoneId.of(id) : time.group("utc") != null ? ZoneOffset.UTC : null;
    }

    private static InvalidValueException droppedOffset(SqlType type) {
        return new InvalidValueException("has an offset from UTC that " + type.label() + " would drop");
    }

    private static InvalidValueException unreadable(SqlType type) {
        return new InvalidValueException("is not "
                + switch (type.name()) {
                    case "date" -> "a date such as 2026-03-01";
                    case "time" -> "a time of day such as 10:30:00";
                    case "timetz" -> "a time of day such as 10:30:00+01:00";
                    case "timestamp" -> "a date and time such as 2026-03-01T10:30:00";
                    default -> "a date and time such as 2026-03-01T10:30:00Z";
                });
    }
}
