package dev.warren.store;

import dev.warren.message.Texts;
import java.util.regex.Pattern;

/** Reduces an error to its cause, by which dead letters are grouped. */
final class ErrorGrouping {
    private static final int MAX_READ = 2_000;
    private static final int MAX_LENGTH = 300;
    private static final String MASK = "#";

    /** Numbers that name a cause: a status or error code, a database object, a class. */
    private static final String SIGNIFICANT = String.join(
            "|",
            "\\bSQLSTATE \\w{5}\\b",
            "\\b(?i:HTTP(?:/[\\d.]++)?|status(?: code)?:?) [1-5]\\d\\d\\b",
            "(?<=\\()[45]\\d\\d(?= )(?: [45]\\.\\d{1,3}\\.\\d{1,3}\\b)?",
            "\\b(?:constraint|column|relation|table|field) \"[^\"]{1,100}+\"",
            "(?<![\\w.$])[\\w.$]++(?<=Exception|Error)");

    /** What differs between two errors with one cause: addresses, quoted values, hex ids, and words with a digit. */
    private static final String PARTICULAR = String.join(
            "|",
            "(?<![\\p{L}\\w.+-])[\\p{L}\\w.+-]++@[\\p{L}\\w-]++(?:\\.[\\p{L}\\w-]++)*+",
            "(?<==\\()[^)]++(?=\\))",
            "(?<=: )\".*\"(?=$| \\(SQLSTATE)",
            "(?<![\\w-])(?=[A-Za-z_-]*+\\p{N})[\\w\\p{N}-]++",
            "(?<![\\w-])(?:[\\w-]*[_-])?\\p{XDigit}{6,}+(?![\\w-])");

    private static final Pattern PARTS = Pattern.compile("(" + SIGNIFICANT + ")|" + PARTICULAR);
    /** A decimal, a time or a list of ids is one particular, however many parts it has. */
    private static final Pattern RUN = Pattern.compile("\\+?#(?:[-+.,:/ ]{0,2}+#)*+");

    private ErrorGrouping() {}

    static String of(String error) {
        String line = Texts.clip(error, MAX_READ).strip().lines().findFirst().orElse("");
        String masked = PARTS.matcher(line).replaceAll(part -> part.group(1) == null ? MASK : "$1");
        // Cut last, or the length of an id would decide where.
        return Texts.clip(RUN.matcher(masked).replaceAll(MASK), MAX_LENGTH);
    }
}
