package dev.warren.config;

import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the parts of an {@code sql} setting that its source's own syntax can change without a trace. */
final class SqlText {
    private static final Pattern QUOTED_OR_COMMENT = Pattern.compile("""
            (?<![\\w\\p{L}])[eE]'[^'\\\\]*+(?:\\\\.[^'\\\\]*+)*+' | '[^']*' | "[^"]*" | (?<!\\w)(\\$\\w*\\$).*?\\1 | /\\*.*?\\*/ | --[^\\r\\n]*
            """, Pattern.DOTALL | Pattern.COMMENTS);

    private SqlText() {}

    static boolean isStatementKey(String key) {
        return key.endsWith(".sql");
    }

    static Stream<String> lineComments(String sql) {
        return tokens(sql).filter(token -> token.startsWith("--"));
    }

    /** The strings in which PostgreSQL takes a backslash as itself. */
    static Stream<String> plainStrings(String sql) {
        return tokens(sql).filter(token -> token.startsWith("'") || token.startsWith("$"));
    }

    private static Stream<String> tokens(String sql) {
        return QUOTED_OR_COMMENT.matcher(sql).results().map(MatchResult::group);
    }
}
