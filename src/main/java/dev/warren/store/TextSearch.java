package dev.warren.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Finds text in a held row, in any letter case. Bodies are any bytes, so they are searched in PostgreSQL's escape
 * format, in which a NUL or a byte above 127 is a backslash and three octal digits.
 */
final class TextSearch {
    /** Text that has no escapes, and cannot match from the middle of one. The fast LIKE is exact for it. */
    private static final Pattern PLAIN = Pattern.compile("(?![0-7])[ -~&&[^\\\\]]+");

    /** Makes a match start between two bytes. */
    private static final String WHOLE_BYTES = "^(?:[^\\\\]|\\\\\\\\|\\\\[0-7]{3})*";

    private TextSearch() {}

    static Where of(String text) {
        StringBuilder like = new StringBuilder("%");
        StringBuilder regex = new StringBuilder(WHOLE_BYTES);
        text.codePoints().forEach(letter -> {
            List<String> cases = IntStream.of(
                            letter,
                            Character.toLowerCase(letter),
                            Character.toUpperCase(letter),
                            Character.toLowerCase(Character.toUpperCase(letter)))
                    .mapToObj(TextSearch::quoted)
                    .distinct()
                    .toList();
            like.append(cases.size() == 1 ? cases.get(0) : "%");
            regex.append("(?:").append(String.join("|", cases)).append(')');
        });
        boolean plain = PLAIN.matcher(text).matches();
        List<String> conditions = new ArrayList<>();
        List<Object> values = new ArrayList<>();
        for (String column : List.of("convert_to(error, 'UTF8')", "message_id", "body", "edited_body")) {
            String escaped = "lower(encode(" + column + ", 'escape') collate \"C\")";
            conditions.add(escaped + " like ?" + (plain ? "" : " and " + escaped + " ~ ?"));
            values.addAll(plain ? List.of(like + "%") : List.of(like + "%", regex.toString()));
        }
        return new Where("(" + String.join(" or ", conditions) + ")", values);
    }

    /** A character in the escape format and in lower case, quoted for both LIKE and a regular expression. */
    private static String quoted(int character) {
        StringBuilder escaped = new StringBuilder();
        for (byte b : Character.toString(character).getBytes(UTF_8)) {
            escaped.append(b <= 0 ? "\\%03o".formatted(b & 0xFF) : b == '\\' ? "\\\\" : Character.toString(b));
        }
        return escaped.toString().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "\\\\$0");
    }
}
