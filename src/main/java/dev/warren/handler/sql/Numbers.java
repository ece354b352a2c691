package dev.warren.handler.sql;

import dev.warren.message.JsonScanner;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Converts a JSON number, or a string that holds one, for a numeric type. Refuses what the type would round. */
final class Numbers {
    /** The JSON parser's limit. The time that it takes to read a number grows with the square of its length. */
    private static final int MAX_LENGTH = 1100;

    /** No type of PostgreSQL's holds more digits on either side of the point. */
    private static final int MAX_SCALE = 131_072;

    private static final int BIGINT_DIGITS = 19;

    private static final Pattern NOT_FINITE = Pattern.compile("(?i)\\s*(nan|[+-]?inf(inity)?)\\s*");
    private static final Pattern MONEY_DECIMALS = Pattern.compile("1(\\D+)(5\\d*)");

    private Numbers() {}

    /** Without an exponent, unless that would take more than the limit. */
    static String plain(JsonField number) {
        if (number.text().indexOf('e') < 0 && number.text().indexOf('E') < 0) {
            return number.text();
        }
        BigDecimal parsed = parse(number);
        return Math.abs(parsed.scale()) > MAX_LENGTH ? parsed.toString() : parsed.toPlainString();
    }

    static String integer(JsonField value, SqlType type) {
        return value.isNumber() && JsonScanner.isShortInteger(value.text())
                ? value.text()
                : exact(parse(value), BIGINT_DIGITS, 0, type.label()).toPlainString();
    }

    static String decimal(JsonField value, SqlType type) {
        if (isNotFinite(value)) {
            return value.text();
        }
        BigDecimal number = parse(value);
        return (type.size() < 0 ? number : exact(number, type.size() - type.scale(), type.scale(), type.label()))
                .toString();
    }

    /** The database reads money in its own locale, where a point may separate thousands. The sample is its 1.5. */
    static String money(JsonField value, String sample) {
        Matcher decimals = MONEY_DECIMALS.matcher(sample);
        int scale = decimals.find() ? decimals.group(2).length() : 0;
        String text = exact(parse(value), BIGINT_DIGITS, scale, "money").toPlainString();
        return scale == 0 ? text : text.replace(".", decimals.group(1));
    }

    /** Accepts 0.1, which reads back as it was sent, although no binary fraction equals it. */
    static String floatingPoint(JsonField value, SqlType type) {
        if (isNotFinite(value)) {
            return value.text();
        }
        BigDecimal number = parse(value).stripTrailingZeros();
        boolean real = type.name().equals("float4");
        double nearest = real ? number.floatValue() : number.doubleValue();
        if (Double.isInfinite(nearest)) {
            throw new InvalidValueException("is out of range for " + type.label());
        }
        BigDecimal stored = new BigDecimal(nearest);
        int digits = number.precision();
        // A real reads back with as few digits as identify it. 15 or more are those of a real that was sent as a
        // double.
        boolean readsBackShorter = real
                && digits > 7
                && digits < 15
                && stored.round(new MathContext(digits - 1)).floatValue() == nearest;
        if (stored.compareTo(number) != 0
                && (readsBackShorter || stored.round(new MathContext(digits)).compareTo(number) != 0)) {
            throw rounded(type.label());
        }
        return value.text().strip();
    }

    private static BigDecimal exact(BigDecimal number, int wholeDigits, int scale, String type) {
        BigDecimal shortest = number.scale() > scale ? number.stripTrailingZeros() : number;
        if (number.signum() != 0 && shortest.scale() > scale) {
            throw rounded(type);
        }
        if (number.signum() != 0 && shortest.precision() - shortest.scale() > wholeDigits) {
            throw new InvalidValueException("is out of range for " + type);
        }
        return shortest;
    }

    private static InvalidValueException rounded(String type) {
        return new InvalidValueException("would be rounded by " + type);
    }

    private static boolean isNotFinite(JsonField value) {
        return value.isString() && NOT_FINITE.matcher(value.text()).matches();
    }

    private static BigDecimal parse(JsonField value) {
        if (value.text().length() > MAX_LENGTH) {
            throw new InvalidValueException("is not a number of at most 1,100 characters");
        }
        try {
            BigDecimal number = new BigDecimal(value.text().strip());
            if (number.scale() > MAX_SCALE || number.scale() < -MAX_SCALE) {
                throw new InvalidValueException("is out of range for any number in PostgreSQL");
            }
            return number;
        } catch (NumberFormatException e) {
            throw new InvalidValueException("is not a number such as -1234.5");
        }
    }
}
