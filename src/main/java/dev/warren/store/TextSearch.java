package dev.warren.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds text in a held row, in any letter case. Bodies are any bytes, so they are searched in PostgreSQL's escape
 * format, in which a NUL or a byte above 127 is a backslash and three octal digits.
 */
final class TextSearch {
    /** Text that has no escapes, and cannot match from the middle of one. The fast LIKE is exact for it. */
    private static final Pattern PLAIN = Pattern.compile("(?![0-7])[ -~&&[^\\\\]]+");

    /** Makes a match start between two bytes. */
    private static final String WHOLE_BYTES = "^(?:[^\\\\]|\\\\\\\\|\\\\[0-7]{3})*";

    /** One character or, as group 1, a place where indenting JSON adds or removes white space. */
    private static final Pattern PART = Pattern.compile("(?s)((?<=[{\\[,]|\":)\\s+|\\s+(?=[}\\]]))|.");

    /** No JSON writer escapes these. */
    private static final Pattern NEVER_ESCAPED = Pattern.compile("[ -~&&[^\"\\\\/<>&'+=`]]");

    private TextSearch() {}

    static Where of(String text) {
        StringBuilder like = new StringBuilder("%");
        StringBuilder regex = new StringBuilder(WHOLE_BYTES);
        boolean plain = PLAIN.matcher(text).matches();
        for (MatchResult part : PART.matcher(text).results().toList()) {
            List<String> spellings = part.group(1) != null
                    ? List.of("\\s*")
                    : spellings(part.group().codePointAt(0));
            boolean fixed = part.group(1) == null && spellings.size() == 1;
            plain &= fixed;
            like.append(fixed ? spellings.get(0) : "%");
            // Some writers put a space before a member's colon.
            if (text.startsWith("\":", part.start() - 1)) {
                regex.append("\\s*");
            }
            regex.append("(?:").append(String.join("|", spellings)).append(')');
        }
        List<String> conditions = new ArrayList<>();
        List<Object> values = new ArrayList<>();
        for (String column : List.of("convert_to(error, 'UTF8')", "message_id", "body", "edited_body")) {
            String escaped = "lower(encode(" + column + ", 'escape') collate \"C\")";
            conditions.add(escaped + " like ?" + (plain ? "" : " and " + escaped + " ~ ?"));
            values.addAll(plain ? List.of(like + "%") : List.of(like + "%", regex.toString()));
        }
        return new Where("(" + String.join(" or ", conditions) + ")", values);
    }

    /** The character in each letter case, as it is and as JSON escapes it. */
    private static List<String> spellings(int letter) {
        return IntStream.of(
                        letter,
                        Character.toLowerCase(letter),
                        Character.toUpperCase(letter),
                        Character.toLowerCase(Character.toUpperCase(letter)))
                .mapToObj(Character::toString)
                .flatMap(one -> Stream.concat(
                        Stream.of(one),
                        NEVER_ESCAPED.matcher(Character.toString(letter)).matches() ? Stream.empty() : escapes(one)))
                .map(TextSearch::quoted)
                .distinct()
                .toList();
    }

    private static Stream<String> escapes(String character) {
        String hex =
                character.chars().mapToObj(unit -> "\\u%04x".formatted(unit)).collect(Collectors.joining());
        return "\"\\/".contains(character) ? Stream.of(hex, "\\" + character) : Stream.of(hex);
    }

    /** Text in the escape format and in lower case, quoted for both LIKE and a regular expression. */
    private static String quoted(String text) {
        StringBuilder escaped = new StringBuilder();
        for (byte b : text.getBytes(UTF_8)) {
            escaped.append(b <= 0 ? "\\%03o".formatted(b & 0xFF) : b == '\\' ? "\\\\" : Character.toString(b));
        }
        return escaped.toString().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "\\\\$0");
    }
}
