package dev.warren.binding;

import static java.time.temporal.ChronoField.DAY_OF_MONTH;
import static java.time.temporal.ChronoField.NANO_OF_SECOND;

import jakarta.json.bind.annotation.JsonbDateFormat;
import jakarta.json.stream.JsonParser.Event;
import java.sql.Timestamp;
import java.text.ParsePosition;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Calendar;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import javax.xml.datatype.XMLGregorianCalendar;
import org.jspecify.annotations.Nullable;

/** The schemas of dates and times, which fit only if they exist, and the type keeps their offset and time. */
final class DateSchemas {
    private static final String WITH_OFFSET = "a date and time with an offset, such as 2026-03-01T10:00:00Z";
    private static final String TO_THE_MILLISECOND = WITH_OFFSET + ", and no finer than a millisecond";
    private static final String DATE = "a date such as 2026-03-01";

    private static final Pattern SLASHES = Pattern.compile("^(\\d{4})/(\\d\\d)/(\\d\\d)");
    private static final Pattern SHORT_OFFSET = Pattern.compile("(:[\\d.]{2,12}) ?([+-]\\d\\d):?(\\d\\d)?$");

    private static final ScalarSchema CALENDAR = iso(
            TO_THE_MILLISECOND,
            text -> text.contains("T")
                    ? inMilliseconds(ZonedDateTime.parse(text))
                    : DateTimeFormatter.ISO_DATE.format(DateTimeFormatter.ISO_DATE.parse(text)));

    static final Map<Class<?>, ScalarSchema> BY_TYPE = Map.ofEntries(
            Map.entry(Instant.class, iso(WITH_OFFSET, Instant::parse)),
            Map.entry(OffsetDateTime.class, iso(WITH_OFFSET, OffsetDateTime::parse)),
            Map.entry(ZonedDateTime.class, iso(WITH_OFFSET, ZonedDateTime::parse)),
            Map.entry(
                    LocalDateTime.class,
                    iso("a date and time with no offset, such as 2026-03-01T10:00:00", LocalDateTime::parse)),
            Map.entry(LocalDate.class, iso(DATE, LocalDate::parse)),
            Map.entry(LocalTime.class, iso("a time with no offset, such as 10:00:00", LocalTime::parse)),
            Map.entry(OffsetTime.class, iso("a time with an offset, such as 10:00:00Z", OffsetTime::parse)),
            Map.entry(YearMonth.class, iso("a month such as 2026-03", YearMonth::parse)),
            Map.entry(MonthDay.class, iso("a day of the year such as --03-01", MonthDay::parse)),
            Map.entry(Date.class, iso(TO_THE_MILLISECOND, text -> inMilliseconds(inUtc(ZonedDateTime.parse(text))))),
            Map.entry(Timestamp.class, iso(WITH_OFFSET, text -> inUtc(ZonedDateTime.parse(text)))),
            Map.entry(java.sql.Date.class, iso(DATE, text -> LocalDate.parse(text.replaceFirst("Z$", "")))),
            Map.entry(Calendar.class, CALENDAR),
            Map.entry(GregorianCalendar.class, CALENDAR),
            Map.entry(XMLGregorianCalendar.class, CALENDAR));

    private static final Set<Class<?>> WITHOUT_TIME =
            Set.of(LocalDate.class, YearMonth.class, MonthDay.class, java.sql.Date.class);
    private static final Set<Class<?>> WITHOUT_OFFSET = Set.of(LocalDateTime.class, LocalTime.class);

    private DateSchemas() {}

    /** For a type with {@code @JsonbDateFormat}. JSON-B takes a time with no offset for UTC. */
    static Schema formatted(Class<?> type, JsonbDateFormat format, Locale locale) {
        boolean dateOnly = WITHOUT_TIME.contains(type);
        String rule = dateOnly ? ", at midnight in UTC" : WITHOUT_OFFSET.contains(type) ? ", in UTC" : "";
        if (format.value().equals(JsonbDateFormat.TIME_IN_MILLIS)) {
            return new ScalarSchema("milliseconds since 1970" + (dateOnly ? rule : ""), text -> {
                String millis = NumberSchemas.LONG.scalar(Event.VALUE_STRING, text);
                return millis != null && dateOnly && Long.parseLong(millis) % 86_400_000 != 0 ? null : millis;
            });
        }
        DateTimeFormatter formatter = DateTimeFormatter.ofPattern(format.value(), locale);
        return new ScalarSchema("a valid date or time in the format " + format.value(), given -> {
            String text = given.strip();
            TemporalAccessor parsed = formatter.parse(text);
            TemporalAccessor written = formatter.parseUnresolved(text, new ParsePosition(0));
            // The formatter moves 31 February to the end of the month.
            if (written.isSupported(DAY_OF_MONTH) && written.getLong(DAY_OF_MONTH) != parsed.getLong(DAY_OF_MONTH)) {
                return null;
            }
            ZoneId zone = parsed.query(TemporalQueries.zone());
            LocalTime time = parsed.query(TemporalQueries.localTime());
            if ((!rule.isEmpty() && zone != null && !zone.normalized().equals(ZoneOffset.UTC))
                    || (dateOnly && time != null && !time.equals(LocalTime.MIDNIGHT))) {
                throw new Mismatch("would lose its time or offset as a " + type.getSimpleName() + ".");
            }
            return type == Timestamp.class && zone != null ? formatter.format(inUtc(ZonedDateTime.from(parsed))) : text;
        });
    }

    private static ScalarSchema iso(String expected, Function<String, @Nullable Object> parser) {
        return new ScalarSchema(expected, text -> {
            try {
                return parser.apply(text);
            } catch (DateTimeParseException e) {
                return parser.apply(respell(text.strip()));
            }
        });
    }

    /** Takes spellings with one meaning: 2026/03/01, a space for the T, and the offsets +0200 and +02. */
    private static String respell(String text) {
        String date = SLASHES.matcher(text).replaceFirst("$1-$2-$3");
        return SHORT_OFFSET
                .matcher(date)
                .replaceFirst(offset -> "$1$2:" + (offset.group(3) == null ? "00" : "$3"))
                .replace(' ', 'T');
    }

    /** JSON-B drops the offset of a {@code Timestamp}. */
    private static ZonedDateTime inUtc(ZonedDateTime time) {
        return time.withZoneSameInstant(ZoneOffset.UTC);
    }

    private static @Nullable ZonedDateTime inMilliseconds(ZonedDateTime time) {
        return time.get(NANO_OF_SECOND) % 1_000_000 == 0 ? time : null;
    }
}
