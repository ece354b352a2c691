package dev.warren.handler.sql;

import static java.math.BigDecimal.ONE;
import static java.math.BigDecimal.ZERO;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Converts ISO 8601 (P1DT2H), words (1 day 2 hours) or a clock time (26:00:00) for the type interval. */
final class Intervals {
    private static final int MAX_LENGTH = 200;
    private static final String AMOUNT = "([+-]?\\d++(?:\\.\\d++)?)";
    private static final Pattern ISO = Pattern.compile(
            "(?i)([+-]?)P(?=.*\\d)(?:#Y)?(?:#M)?(?:#W)?(?:#D)?(?:T(?:#H)?(?:#M)?(?:#S)?)?".replace("#", AMOUNT));
    private static final String[] ISO_UNITS = {"y", "mon", "w", "d", "h", "m", "s"};

    /** A lone capital M may stand for months or for minutes. */
    private static final Pattern PART =
            Pattern.compile("\\G" + AMOUNT + "(?::([0-5]\\d):([0-5]\\d(?:\\.\\d++)?)| *+(?!M\\b)([a-zA-Z]++))[, ]*+");

    private BigDecimal months = ZERO;
    private BigDecimal days = ZERO;
    private BigDecimal seconds = ZERO;

    private Intervals() {}

    static String convert(JsonField value, SqlType type) {
        String text = value.text().strip();
        if (!value.isString() || text.isEmpty() || text.length() > MAX_LENGTH) {
            throw unreadable();
        }
        Intervals sum = new Intervals();
        Matcher iso = ISO.matcher(text);
        if (iso.matches()) {
            for (int i = 0; i < ISO_UNITS.length; i++) {
                if (iso.group(i + 2) != null) {
                    sum.add(new BigDecimal(iso.group(i + 2)), ISO_UNITS[i]);
                }
            }
            return sum.write(iso.group(1).equals("-"), type);
        }
        boolean ago = text.endsWith(" ago");
        sum.addParts(ago ? text.substring(0, text.length() - " ago".length()) : text);
        return sum.write(ago, type);
    }

    private void addParts(String text) {
        Matcher part = PART.matcher(text);
        int end = 0;
        for (; part.find(); end = part.end()) {
            if (text.startsWith("-") && Character.isDigit(part.group(1).charAt(0))) {
                throw new InvalidValueException("is ambiguous, as its minus may apply to the first part or to all");
            }
            if (part.group(4) != null) {
                add(new BigDecimal(part.group(1)), part.group(4).toLowerCase(Locale.ROOT));
            } else {
                String sign = part.group(1).startsWith("-") ? "-" : "";
                add(new BigDecimal(part.group(1)), "h");
                add(new BigDecimal(sign + part.group(2)), "m");
                add(new BigDecimal(sign + part.group(3)), "s");
            }
        }
        if (end < text.length()) {
            throw unreadable();
        }
    }

    private void add(BigDecimal amount, String unit) {
        switch (unit) {
            case "y", "yr", "yrs", "year", "years" -> add(times(amount, 12), "mon");
            case "mon", "mons", "month", "months" -> months = months.add(amount);
            case "w", "week", "weeks" -> add(times(amount, 7), "d");
            case "d", "day", "days" -> {
                days = days.add(amount.setScale(0, RoundingMode.DOWN));
                add(times(amount.remainder(ONE), 24), "h");
            }
            case "h", "hr", "hrs", "hour", "hours" -> add(times(amount, 60), "m");
            case "m", "min", "mins", "minute", "minutes" -> add(times(amount, 60), "s");
            case "s", "sec", "secs", "second", "seconds" -> seconds = seconds.add(amount);
            case "ms", "millisecond", "milliseconds" -> add(amount.movePointLeft(3), "s");
            case "us", "microsecond", "microseconds" -> add(amount.movePointLeft(6), "s");
            default -> throw unreadable();
        }
    }

    private String write(boolean negated, SqlType type) {
        BigDecimal time = seconds.setScale(6, RoundingMode.DOWN).stripTrailingZeros();
        // The label ends in the smallest field that the type keeps, as in "interval day to minute".
        boolean fits = switch (type.label().substring(type.label().lastIndexOf(' ') + 1)) {
            case "year" -> isMultiple(months, 12) && days.signum() == 0 && time.signum() == 0;
            case "month" -> days.signum() == 0 && time.signum() == 0;
            case "day" -> time.signum() == 0;
            case "hour" -> isMultiple(time, 3600);
            case "minute" -> isMultiple(time, 60);
            default -> type.size() < 0 || time.scale() <= type.size();
        };
        if (!fits || !isMultiple(months, 1)) {
            throw new InvalidValueException("would be rounded by " + type.label());
        }
        return months.toBigInteger() + " months " + days.toBigInteger() + " days " + time.toPlainString() + " seconds"
                + (negated ? " ago" : "");
    }

    private static BigDecimal times(BigDecimal amount, int factor) {
        return amount.multiply(BigDecimal.valueOf(factor));
    }

    private static boolean isMultiple(BigDecimal amount, int of) {
        return amount.remainder(BigDecimal.valueOf(of)).signum() == 0;
    }

    private static InvalidValueException unreadable() {
        return new InvalidValueException("is not an interval such as PT90M, 90 minutes or 01:30:00");
    }
}
