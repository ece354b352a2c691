package dev.warren.config;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a message's id, key or type is found.
 *
 * @param path the header's name or the JSON Pointer; empty for an AMQP property
 */
public record ValueSource(Kind kind, String path) {
    public enum Kind {
        MESSAGE_ID,
        TYPE,
        HEADER,
        BODY
    }

    public static final ValueSource MESSAGE_ID = new ValueSource(Kind.MESSAGE_ID, "");
    public static final ValueSource TYPE = new ValueSource(Kind.TYPE, "");
    public static final ValueSource KEY_HEADER = new ValueSource(Kind.HEADER, "warren-key");

    static final String FORMAT = "message_id, header:NAME, or a JSON Pointer such as /order_id";
    static final String TYPE_FORMAT = "type, header:NAME, or a JSON Pointer such as /type";

    private static final Pattern HEADER = Pattern.compile("(?i)header\\s*:\\s*(\\S.{0,199})");
    private static final Pattern BAD_ESCAPE = Pattern.compile("~(?![01])");

    static Optional<ValueSource> parse(String text) {
        Matcher header = HEADER.matcher(text);
        if (header.matches()) {
            return Optional.of(new ValueSource(Kind.HEADER, header.group(1)));
        }
        if (text.startsWith("/") && !BAD_ESCAPE.matcher(text).find()) {
            return Optional.of(new ValueSource(Kind.BODY, text));
        }
        return text.equalsIgnoreCase("message_id") ? Optional.of(MESSAGE_ID) : Optional.empty();
    }

    public static Optional<ValueSource> parseType(String text) {
        return text.equalsIgnoreCase("type")
                ? Optional.of(TYPE)
                : parse(text).filter(found -> !found.equals(MESSAGE_ID));
    }

    /** As it is written in the settings. */
    @Override
    public String toString() {
        return switch (kind) {
            case MESSAGE_ID -> "message_id";
            case TYPE -> "type";
            case HEADER -> "header:" + path;
            case BODY -> path;
        };
    }
}
