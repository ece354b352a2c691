package dev.warren.binding;

import dev.warren.message.JsonScanner;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The schemas of numbers, which fit only if no digit is lost. */
final class NumberSchemas {
    /** A short text such as 1e999999999 would take gigabytes once something prints or stores it. */
    private static final int MAX_EXPONENT = 100_000;

    private static final int MAX_BIG_INTEGER_DIGITS = 1_100;

    static final ScalarSchema LONG = whole(Long.MIN_VALUE, Long.MAX_VALUE);

    private static final ScalarSchema INT = whole(Integer.MIN_VALUE, Integer.MAX_VALUE);
    private static final ScalarSchema DOUBLE = floating("double", 15, Double::valueOf);
    private static final ScalarSchema DECIMAL = new ScalarSchema("a number", NumberSchemas::decimal);

    static final Map<Class<?>, ScalarSchema> BY_TYPE = Map.ofEntries(
            Map.entry(Byte.class, whole(Byte.MIN_VALUE, Byte.MAX_VALUE)),
            Map.entry(Short.class, whole(Short.MIN_VALUE, Short.MAX_VALUE)),
            Map.entry(Integer.class, INT),
            Map.entry(OptionalInt.class, INT),
            Map.entry(Long.class, LONG),
            Map.entry(OptionalLong.class, LONG),
            Map.entry(BigInteger.class, new ScalarSchema("a whole number", NumberSchemas::bigInteger)),
            Map.entry(Float.class, floating("float", 6, Float::valueOf)),
            Map.entry(Double.class, DOUBLE),
            Map.entry(OptionalDouble.class, DOUBLE),
            Map.entry(BigDecimal.class, DECIMAL),
            Map.entry(Number.class, DECIMAL));

    private NumberSchemas() {}

    static boolean isUsualSize(String text) {
        try {
            return JsonScanner.isShortInteger(text) || decimal(text) != null;
        } catch (NumberFormatException e) {
            return false;
        }
    }

    private static ScalarSchema whole(long min, long max) {
        return new ScalarSchema("a whole number from " + min + " to " + max, text -> {
            long value = JsonScanner.isShortInteger(text)
                    ? Long.parseLong(text)
                    : JsonScanner.number(text.strip()).longValueExact();
            return value >= min && value <= max ? value : null;
        });
    }

    private static @Nullable BigDecimal decimal(String text) {
        BigDecimal value = JsonScanner.number(text.strip());
        return Math.abs((long) value.scale()) <= MAX_EXPONENT ? value : null;
    }

    private static @Nullable BigInteger bigInteger(String text) {
        BigDecimal value = decimal(text);
        return value == null || Math.abs(value.precision() - value.scale()) > MAX_BIG_INTEGER_DIGITS
                ? null
                : value.toBigIntegerExact();
    }

    /**
     * No binary fraction is 0.1, so a number fits if the nearest one keeps all of its digits.
     *
     * @param safeDigits how many digits always come back
     */
    private static ScalarSchema floating(String name, int safeDigits, Function<String, Number> parser) {
        return new ScalarSchema("a number that a " + name + " holds without rounding", given -> {
            String text = given.strip();
            BigDecimal wanted = JsonScanner.number(text).stripTrailingZeros();
            if (wanted.precision() <= safeDigits && Math.abs((long) wanted.scale()) <= 30) {
                return text;
            }
            Number nearest = parser.apply(text);
            if (Double.isInfinite(nearest.doubleValue()) || nearest.doubleValue() == 0) {
                return null;
            }
            BigDecimal error =
                    new BigDecimal(nearest.doubleValue()).subtract(wanted).abs();
            boolean fits = error.add(error).compareTo(wanted.ulp()) <= 0
                    || new BigDecimal(nearest.toString()).compareTo(wanted) == 0;
            return fits ? text : null;
        });
    }
}
