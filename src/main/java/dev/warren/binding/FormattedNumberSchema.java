package dev.warren.binding;

import dev.warren.message.JsonScanner;
import jakarta.json.bind.annotation.JsonbNumberFormat;
import jakarta.json.stream.JsonParser.Event;
import java.math.BigDecimal;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.text.ParsePosition;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A number with {@code @JsonbNumberFormat}. Left alone, JSON-B reads "12abc" as 12, and "1,5" as 15. */
final class FormattedNumberSchema implements Schema {
    private static final int MAX_LENGTH = 400;

    private final ScalarSchema plain;
    private final String pattern;
    private final DecimalFormat format;
    private final char separator;
    private final Pattern misplacedSeparator;

    FormattedNumberSchema(ScalarSchema plain, JsonbNumberFormat annotation, Locale locale) {
        this.plain = plain;
        this.pattern = annotation.value();
        DecimalFormatSymbols symbols = DecimalFormatSymbols.getInstance(locale);
        format = new DecimalFormat(pattern, symbols);
        separator = symbols.getGroupingSeparator();
        misplacedSeparator = Pattern.compile(
                "(?<![\\p{L}])\\Q" + separator + "\\E(?=\\d)(?!\\d{" + format.getGroupingSize() + "}(?!\\d))");
    }

    @Override
    public String expected() {
        return plain.expected() + (pattern.isEmpty() ? "" : ", in the format " + pattern);
    }

    @Override
    public boolean primitive() {
        return plain.primitive();
    }

    @Override
    public @Nullable String scalar(Event event, String text) {
        DecimalFormat own = (DecimalFormat) format.clone();
        Object given = event == Event.VALUE_NUMBER ? text : parse(own, text.strip());
        String exact = given == null ? null : plain.scalar(event, given.toString());
        if (exact == null) {
            return null;
        }
        BigDecimal value = JsonScanner.number(exact);
        own.setMinimumFractionDigits(0);
        own.setMaximumFractionDigits(MAX_LENGTH);
        String formatted = own.format(value);
        // JSON-B reads through a long or a double, and stops at the decimal point if the type is whole.
        own.setParseBigDecimal(false);
        own.setParseIntegerOnly(plain.scalar(event, "0.5") == null);
        Number read = own.parse(formatted, new ParsePosition(0));
        if (read == null
                || !Double.isFinite(read.doubleValue())
                || new BigDecimal(read.toString()).compareTo(value) != 0) {
            throw new Mismatch("has more digits than JSON-B reads through @JsonbNumberFormat.");
        }
        return formatted;
    }

    private @Nullable Number parse(DecimalFormat own, String given) {
        // French has had two kinds of no-break space between its groups.
        String text = separator == '\u202F' ? given.replaceAll("(?<=\\d)[ \u00A0](?=\\d)", "\u202F") : given;
        if (text.length() > MAX_LENGTH || misplacedSeparator.matcher(text).find()) {
            return null;
        }
        own.setParseBigDecimal(true);
        ParsePosition position = new ParsePosition(0);
        Number value = own.parse(text, position);
        return position.getIndex() == text.length() ? value : null;
    }
}
