package dev.warren.handler.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads as much of PostgreSQL's lexical structure as it takes to tell a {@code :name} from text that looks like one. */
final class StatementScanner {
    private static final String LETTER = "A-Za-z_\\x{80}-\\x{10FFFF}";
    private static final String FIELD = "(?:[\\p{L}_][\\p{L}\\p{M}\\p{N}_]*+|\"[^\"]++\")";
    private static final Pattern TOKEN = Pattern.compile(
            String.join(
                    "|",
                    "(?<blank>\\s++|--[^\\r\\n]*+)",
                    "(?<comment>/\\*)",
                    "(?<string>[eE]'(?:[^'\\\\]++|\\\\.|'')*+'|'[^']*+'|(?<tag>\\$(?:[" + LETTER + "][" + LETTER
                            + "0-9]*+)?\\$).*?\\k<tag>)",
                    "(?<quotedName>(?:\"[^\"]*+\")++)",
                    "(?<unclosed>[eE]?'|\"|\\$(?!\\d))",
                    "(?i:array\\s*\\(\\s*select\\s+jsonb?_array_elements_text\\s*\\(\\s*:(?<textArray>" + FIELD
                            + ")(?:::jsonb?)?\\s*\\)\\s*\\))",
                    "(?<word>[" + LETTER + "][" + LETTER + "0-9$]*+|\\d++)",
                    ":(?<field>" + FIELD + ")",
                    "::|."),
            Pattern.DOTALL);
    private static final Pattern COMMENT_EDGE = Pattern.compile("/\\*|\\*/");
    private static final Pattern CAPITALS = Pattern.compile("[A-Z]+");

    /** Anything in a comment that could continue a statement: a symbol, a digit, or the first word of a clause. */
    private static final Pattern MAY_BE_SQL = Pattern.compile("(?i)[^\\p{L}\\s.]|\\b(and|at|between|collate|do|except"
            + "|fetch|for|from|group|having|i?like|in|intersect|is|isnull|join|limit|not|notnull|offset|on|or|order"
            + "|returning|similar|union|using|when|where)\\b");

    /** With a ? for each parameter, and without comments and the closing semicolon. */
    final StringBuilder jdbc = new StringBuilder();

    /** The same with $1, $2 and so on. */
    final StringBuilder numbered = new StringBuilder();

    /** Words are in lower case unless quoted, each string is {@code ''}, and parameters are numbered. */
    final List<String> tokens = new ArrayList<>();

    final List<String> fields = new ArrayList<>();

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
                blank(token.group().startsWith("--") ? lineComment(token.group(), sql) : token.group());
            } else {
                at = code(token);
            }
        }
    }

    /** A properties file joins continued lines, and so may the environment. The comment then hides the later lines. */
    private String lineComment(String comment, String sql) {
        if (!ended
                && sql.indexOf('\n') < 0
                && MAY_BE_SQL.matcher(comment.substring(2)).find()) {
            throw new IllegalArgumentException(
                    "it is on one line, so its -- comment hides all that follows" + " (write /* */, or use sql-file)");
        }
        return "";
    }

    private void blank(String space) {
        jdbc.append(space);
        numbered.append(space);
        afterOperand = false;
    }

    /** Takes a token, and returns where the next one starts. */
    private int code(Matcher token) {
        String text = token.group();
        if (text.equals(";")) {
            ended = true;
        } else if (ended) {
            throw new IllegalArgumentException("it has several (join them with WITH, or call a function)");
        } else if (token.group("unclosed") != null) {
            throw new IllegalArgumentException("the quote " + text + " is never closed");
        } else if (text.equals("$")) {
            throw new IllegalArgumentException("it has a numbered parameter, where :name is needed");
        } else if (token.group("field") != null && brackets > 0 && afterOperand) {
            // The colon of a slice, as in tags[1:n].
            emit(":", ":", false);
            return token.start() + 1;
        } else if (token.group("field") != null) {
            parameter(token.group("field"));
        } else if (token.group("textArray") != null) {
            // This usual way to turn a JSON array into a text[] would store null as an empty array.
            parameter(token.group("textArray"));
            List.of("::", "text", "[", "]").forEach(part -> emit(part, part, true));
        } else if (token.group("string") != null) {
            emit(text, "''", true);
        } else if (token.group("quotedName") != null) {
            emit(text, text, true);
        } else {
            brackets += text.equals("[") ? 1 : text.equals("]") ? -1 : 0;
            // A question mark is a jsonb operator, which the driver wants doubled. PostgreSQL folds only ASCII letters.
            emit(
                    text.equals("?") ? "??" : text,
                    CAPITALS.matcher(text).replaceAll(found -> found.group().toLowerCase(Locale.ROOT)),
                    token.group("word") != null || ")]".contains(text));
        }
        return token.end();
    }

    private void parameter(String field) {
        fields.add(field.replace("\"", ""));
        jdbc.append(" ? ");
        numbered.append(" $").append(fields.size()).append(' ');
        tokens.add("$" + fields.size());
        afterOperand = true;
    }

    private void emit(String forDriver, String token, boolean operand) {
        jdbc.append(forDriver);
        numbered.append(forDriver);
        tokens.add(token);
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
