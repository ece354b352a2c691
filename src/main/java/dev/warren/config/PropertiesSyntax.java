package dev.warren.config;

import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Reads a .properties file as Java does, and refuses each entry that Java would read differently from a person. */
final class PropertiesSyntax {
    private static final Pattern ESCAPE = Pattern.compile("\\\\(u\\p{XDigit}{4}|[ \\t]+$|.|$)");
    private static final Pattern HARMLESS_ESCAPE = Pattern.compile("u.{4}|[\\\\:=#! ]");
    private static final Pattern KEY_AND_SEPARATOR = Pattern.compile("\\s*(?:[^\\s:=\\\\]|\\\\.)*+\\s*[:=]?\\s*");
    private static final Pattern NEXT_SETTING = Pattern.compile("\\s*(%[^.]+\\.)?(warren|mp|otel)\\.\\S+\\s*[=:].*");
    private static final Pattern COMMENT_LINE = Pattern.compile("\\s*[#!].*");
    private static final Pattern TRAILING_COMMENT = Pattern.compile("\\s(#(?!\\d)|(;|//)\\s)");

    /** Marks where two lines were joined. */
    private static final String JOIN = "\0";

    private PropertiesSyntax() {}

    /**
     * Returns the entries that were checked. Errors name a line and never quote a value, which may be a secret.
     *
     * @param file how errors name it
     * @param checked which entries are Warren's, by their first line
     */
    static Map<String, String> read(String file, String text, Predicate<String> checked) {
        Map<String, String> values = new LinkedHashMap<>();
        Entry previous = null;
        for (Entry entry : entries(file, text)) {
            entry.refuseSwallowedSetting();
            boolean ours = checked.test(entry.first());
            if (previous != null) {
                entry.refuseIfPartOf(previous);
            }
            if (ours) {
                entry.check();
                String earlier = values.put(entry.key(), entry.value());
                if (earlier != null && !earlier.equals(entry.value())) {
                    throw entry.problem(0, "sets " + entry.key() + " twice, to different values");
                }
            }
            previous = ours ? entry : null;
        }
        return values;
    }

    private static List<Entry> entries(String file, String text) {
        List<String> lines = text.lines().toList();
        List<Entry> entries = new ArrayList<>();
        for (int start = 0, end = 1; start < lines.size(); start = end++) {
            if (!lines.get(start).isBlank()
                    && !COMMENT_LINE.matcher(lines.get(start)).matches()) {
                while (end < lines.size() && continues(lines.get(end - 1))) {
                    end++;
                }
                entries.add(new Entry(file, start + 1, lines.subList(start, end)));
            }
        }
        return entries;
    }

    private static boolean continues(String line) {
        return line.replace("\\\\", "").endsWith("\\");
    }

    /** One key and its value, on one line or more. */
    private record Entry(String file, int lineNumber, List<String> lines) {
        String first() {
            return lines.get(0);
        }

        String key() {
            return load("\n").getKey();
        }

        String value() {
            return load("\n").getValue();
        }

        void check() {
            String head = head();
            boolean sql = SqlText.isStatementKey(head.replaceAll("[\\s:=]", ""));
            if (!sql && first().matches("\\s*[^\\s:=\\\\]++\\s++[\\w.-][\\w. -]*+=.*")) {
                throw problem(0, "has a space in its key, where Java would end the key");
            }
            // First, since Java cannot read even the key of an entry with a malformed escape.
            IntStream.range(0, lines.size()).forEach(i -> checkEscapes(i, sql));
            boolean mayHaveHash = sql || head.contains(".bindings");
            for (int i = 0; i < lines.size(); i++) {
                String part = i == 0 ? first().substring(head.length()) : lines.get(i);
                if (i > 0 && part.strip().matches("#(?![>-]).*")) {
                    throw problem(i, "is no comment, as the line above ends in a backslash. Move it above the key");
                }
                // The pattern of a binding may be a #, and bindings refuse a comment themselves.
                if (!mayHaveHash && TRAILING_COMMENT.matcher(part).find()) {
                    throw problem(
                            i,
                            "has a comment after the value of " + key() + ", which would become part of the value."
                                    + " Give the comment a line of its own, or write \\# for a # in the value");
                }
            }
            if (sql) {
                checkStatement();
            }
        }

        private void checkEscapes(int index, boolean sql) {
            Matcher escape = ESCAPE.matcher(lines.get(index));
            while (escape.find()) {
                String escaped = escape.group(1);
                if (escaped.isBlank()
                        && !escaped.isEmpty()
                        && escape.end() == lines.get(index).length()) {
                    throw problem(index, "has a space after its last backslash, so it does not continue on the next");
                }
                boolean harmless = escaped.isEmpty()
                        ? isContinuation(index)
                        : HARMLESS_ESCAPE.matcher(escaped).matches() || (sql && "tnrf".contains(escaped));
                if (!harmless) {
                    throw problem(
                            index,
                            "has a backslash in column " + (escape.start() + 1) + " that would be lost. Write \\\\ for"
                                    + " a backslash" + (sql ? ", or put the statement in a file (sql-file)" : ""));
                }
            }
        }

        /** With no line to go on to, a backslash that follows a word is that word's last character. */
        private boolean isContinuation(int index) {
            return (index + 1 < lines.size() && !lines.get(index + 1).isBlank())
                    || lines.get(index).matches(".*[\\s,;]\\\\");
        }

        private void checkStatement() {
            String sql = load("\n" + JOIN).getValue();
            if (SqlText.lineComments(sql)
                    .anyMatch(comment -> comment.matches(".*" + JOIN + ".*[^\\s" + JOIN + "].*"))) {
                throw problem(
                        0,
                        "has a -- comment in " + key() + " that would hide the rest of the statement, as its lines are"
                                + " joined into one. Write /* ... */, or put the statement in a file (sql-file)");
            }
            if (SqlText.plainStrings(sql).anyMatch(string -> string.matches("(?s).*[\\t\\n\\r\\f].*"))) {
                throw problem(
                        0,
                        "has \\t, \\n, \\r or \\f in a string in " + key() + ". Write \\\\ for a backslash, or"
                                + " E'\\n' for the control character, or put the statement in a file (sql-file)");
            }
        }

        void refuseSwallowedSetting() {
            for (int i = 1; i < lines.size(); i++) {
                if (NEXT_SETTING.matcher(lines.get(i)).matches() && lines.get(i).contains("warren.")) {
                    throw problem(i - 1, "ends in a backslash, so the setting below would become part of its value");
                }
            }
        }

        /** Java would take the first word of such a line for a key. */
        void refuseIfPartOf(Entry above) {
            String head = head();
            boolean continuing = indentation() > above.indentation() || !head.matches(".*[=:]\\s*");
            if (continuing && !head.contains(".") && !head.contains("/")) {
                throw problem(
                        0,
                        "is no key=value. If it is part of " + above.key()
                                + ", each of that value's lines but the last must end in a backslash");
            }
        }

        SettingException problem(int index, String what) {
            return new SettingException("Line " + (lineNumber + index) + " of " + file + " " + what + ".");
        }

        private String head() {
            Matcher head = KEY_AND_SEPARATOR.matcher(first());
            return head.lookingAt() ? head.group() : "";
        }

        private int indentation() {
            return first().length() - first().stripLeading().length();
        }

        private Map.Entry<String, String> load(String lineEnd) {
            Properties properties = new Properties();
            try {
                properties.load(new StringReader(
                        lines.stream().map(String::stripLeading).collect(Collectors.joining(lineEnd))));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            String key = properties.stringPropertyNames().stream().findFirst().orElse("");
            return Map.entry(key, properties.getProperty(key, "").strip());
        }
    }
}
