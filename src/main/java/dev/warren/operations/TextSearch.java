package dev.warren.operations;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds text in a held row. Bodies are any bytes, so the database folds only ASCII letters, which is fast. Other letters
 * are looked for as typed, in lower case, in upper case and capitalised.
 */
final class TextSearch {
    private static final List<String> BYTES = List.of("message_id", "body", "edited_body");
    private static final Pattern ASCII_CAPITAL = Pattern.compile("[A-Z]");
    private static final Pattern WORD_START = Pattern.compile("(?<!\\p{L})\\p{L}");
    /** Any other text could also be found from the middle of an escape such as \303, and needs a second, slower test. */
    private static final Pattern SAFE_START = Pattern.compile("[\\p{Print}&&[^0-7\\\\]]");

    private TextSearch() {}

    static Where of(String text) {
        List<String> conditions = new ArrayList<>();
        List<Object> values = new ArrayList<>();
        for (String spelling : spellings(text)) {
            conditions.add("strpos(lower(error collate \"C\"), ?) > 0");
            values.add(spelling.replace('\0', '\u2400'));
            byte[] bytes = spelling.getBytes(UTF_8);
            for (String column : BYTES) {
                String escaped = "lower(encode(" + column + ", 'escape') collate \"C\")";
                String condition = "strpos(" + escaped + ", encode(?, 'escape')) > 0";
                values.add(bytes);
                if (!SAFE_START.matcher(spelling).lookingAt()) {
                    condition += " and position(? in decode(" + escaped + ", 'escape')) > 0";
                    values.add(bytes);
                }
                conditions.add(condition);
            }
        }
        return new Where("(" + String.join(" or ", conditions) + ")", values);
    }

    private static List<String> spellings(String text) {
        String lower = map(text, Character::toLowerCase);
        return Stream.of(
                        text,
                        lower,
                        map(text, Character::toUpperCase),
                        WORD_START.matcher(lower).replaceAll(first -> map(first.group(), Character::toUpperCase)))
                .map(spelling -> ASCII_CAPITAL
                        .matcher(spelling)
                        .replaceAll(capital -> map(capital.group(), Character::toLowerCase)))
                .distinct()
                .toList();
    }

    /** Letter by letter, so that ß does not become SS. */
    private static String map(String text, IntUnaryOperator letter) {
        int[] mapped = text.codePoints().map(letter).toArray();
        return new String(mapped, 0, mapped.length);
    }
}
