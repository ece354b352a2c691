package dev.warren.handler.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads as much of PostgreSQL's lexical structure as it takes to tell a {@code :name} from text that looks like one. */
final class StatementScanner {
    private static final String LETTER = "A-Za-z_\\x{80}-\\x{10FFFF}";
    private static final Pattern TOKEN = Pattern.compile(
            String.join(
                    "|",
                    "(?<blank>\\s++|--[^\\r\\n]*+)",
                    "(?<comment>/\\*)",
                    "(?<quoted>[eE]'(?:[^'\\\\]++|\\\\.|'')*+'|'[^']*+'|\"[^\"]*+\"" + "|(?<tag>\\$(?:[" + LETTER + "]["
                            + LETTER + "0-9]*+)?\\$).*?\\k<tag>)",
                    "(?<unclosed>[eE]?'|\"|\\$(?!\\d))",
                    "(?<word>[" + LETTER + "][" + LETTER + "0-9$]*+|\\d++)",
                    ":(?<field>[\\p{L}_][\\p{L}\\p{M}\\p{N}_]*+)",
                    ":\"(?<quotedField>[^\"]++)\"",
                    "::|."),
            Pattern.DOTALL);
    private static final Pattern COMMENT_EDGE = Pattern.compile("/\\*|\\*/");

    private final StringBuilder jdbc = new StringBuilder();
    private final StringBuilder outline = new StringBuilder();
    private final List<String> fields = new ArrayList<>();
    private int brackets;
    private boolean afterOperand;
    private boolean ended;

    StatementScanner(String sql) {
        Matcher token = TOKEN.matcher(sql);
        int at = 0;
        while (token.region(at, sql.length()).lookingAt()) {
            if (token.group("comment") != null) {
                at = endOfComment(sql, at);
                blank(" ");
            } else if (token.group("blank") != null) {
                at = token.end();
                blank(token.group().startsWith("--") ? "" : token.group());
            } else {
                at = code(token);
            }
        }
    }

    /** Without comments and the closing semicolon. */
    String jdbc() {
        return jdbc.toString().strip();
    }

    /** In lower case, with single spaces, and with nothing of what was quoted. */
    String outline() {
        return outline.toString().replaceAll(" +", " ").strip().toLowerCase(Locale.ROOT);
    }

    List<String> fields() {
        return List.copyOf(fields);
    }

    private void blank(String space) {
        emit(space, " ", false);
    }

    /** Takes a token, and returns where the next one starts. */
    private int code(Matcher token) {
        String text = token.group();
        String field = token.group("field") != null ? token.group("field") : token.group("quotedField");
        if (text.equals(";")) {
            ended = true;
        } else if (ended) {
            throw new IllegalArgumentException("it has several (join them with WITH, or call a function)");
        } else if (token.group("unclosed") != null) {
            throw new IllegalArgumentException("the quote " + text + " is never closed");
        } else if (text.equals("$")) {
            throw new IllegalArgumentException("it has a numbered parameter, where :name is needed");
        } else if (field != null && brackets > 0 && afterOperand) {
            // The colon of a slice, as in tags[1:n].
            emit(":", ":", false);
            return token.start() + 1;
        } else if (field != null) {
            fields.add(field);
            emit(" ? ", "?", true);
        } else if (token.group("quoted") != null) {
            emit(text, " '' ", true);
        } else {
            brackets += text.equals("[") ? 1 : text.equals("]") ? -1 : 0;
            // A question mark is a jsonb operator, which the driver wants doubled.
            emit(text.equals("?") ? "??" : text, text, token.group("word") != null || ")]".contains(text));
        }
        return token.end();
    }

    private void emit(String forDriver, String forOutline, boolean operand) {
        jdbc.append(forDriver);
        outline.append(forOutline);
        afterOperand = operand;
    }

    /** Block comments nest. */
    private static int endOfComment(String sql, int start) {
        Matcher edge = COMMENT_EDGE.matcher(sql).region(start, sql.length());
        int depth = 0;
        while (edge.find()) {
            depth += edge.group().equals("/*") ? 1 : -1;
            if (depth == 0) {
                return edge.end();
            }
        }
        throw new IllegalArgumentException("a comment is never closed");
    }
}
