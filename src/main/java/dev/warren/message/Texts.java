package dev.warren.message;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.EOFException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes untrusted text safe for a log line or a text column. */
public final class Texts {
    private static final Pattern LINE_BREAKS = Pattern.compile("[\\p{Cc}\\u2028\\u2029]+");

    /** Liberty appends this to a JDBC driver's message. */
    private static final Pattern SQL_CODES = Pattern.compile(" ?DSRA0010E: SQL State = \\w*, Error Code = [\\d,-]+");

    private Texts() {}

    /** At most about {@code most} characters, with no NUL, which PostgreSQL refuses in text. */
    public static String clip(String text, int most) {
        if (text.length() <= most) {
            return text.replace('\0', '\u2400');
        }
        int end = Character.isHighSurrogate(text.charAt(most - 1)) ? most - 1 : most;
        return text.substring(0, end).replace('\0', '\u2400') + "…";
    }

    /** For text of any length. The time that {@link String#toLowerCase} takes for İ or Σ grows with its square. */
    public static String lowerCase(String text) {
        StringBuilder lower = new StringBuilder(text.length());
        text.codePoints().forEach(letter -> lower.appendCodePoint(Character.toLowerCase(letter)));
        return lower.toString();
    }

    /** Short, and on one line, so that it cannot pass for another log entry. */
    public static String forLog(String text) {
        return LINE_BREAKS.matcher(clip(text, 300)).replaceAll(" ");
    }

    /** Whether it can be written as UTF-8. A JSON escape can make half of a surrogate pair, which would become "?". */
    public static boolean wellFormed(String text) {
        // The encoder is slow, and this is asked of each field of each message.
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                return UTF_8.newEncoder().canEncode(text);
            }
        }
        return true;
    }

    /** Refuses bytes that are not valid in the charset, where {@code new String} would replace them. */
    public static String decode(byte[] bytes, Charset charset) throws CharacterCodingException {
        // A decoder copies the text twice, so it only tells a replaced byte from a U+FFFD that was sent.
        String text = new String(bytes, charset);
        return text.indexOf('\uFFFD') < 0
                ? text
                : charset.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    }

    /** An exception and its causes, outermost first. The list is bounded, as causes can form a loop. */
    public static List<Throwable> causes(Throwable thrown) {
        return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
                .limit(20)
                .toList();
    }

    public static Throwable rootCause(Throwable thrown) {
        List<Throwable> causes = causes(thrown);
        return causes.get(causes.size() - 1);
    }

    /** What the innermost cause says, which is usually the reason. */
    public static String reason(Throwable thrown) {
        Throwable root = rootCause(thrown);
        if (root instanceof EOFException && root.getMessage() == null) {
            return "the other side closed the connection";
        }
        return forLog(withoutSqlCodes(
                requireNonNullElse(root.getMessage(), root.getClass().getSimpleName())));
    }

    public static String withoutSqlCodes(String message) {
        return SQL_CODES.matcher(message).replaceAll("");
    }
}
