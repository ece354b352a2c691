package dev.warren.console;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warren.message.JsonText;
import dev.warren.message.UnreadableMessage;
import jakarta.json.JsonStructure;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.HexFormat;
import java.util.List;

/**
 * The start of a body, in a form that is fit to read.
 *
 * @param formats those that suit this body, the best first
 * @param shown how many of its bytes the text stands for
 */
record BodyView(String format, List<String> formats, String text, int shown, long size) {
    static final int MAX_TEXT = 64 << 10;

    private static final int MAX_HEX = 4 << 10;
    private static final int HEX_ROW = 16;
    private static final int DEEPEST_INDENT = 20;

    /**
     * A format that does not suit the body, such as none, selects the best one.
     *
     * @param body all of it, or at least its first {@link #MAX_TEXT} bytes
     */
    static BodyView of(byte[] body, long size, String wanted) {
        ByteBuffer start = ByteBuffer.wrap(body, 0, Math.min(body.length, MAX_TEXT));
        CharBuffer decoded = CharBuffer.allocate(start.remaining());
        boolean whole = size <= MAX_TEXT;
        boolean valid = !UTF_8.newDecoder().decode(start, decoded, whole).isError();
        String text = decoded.flip().toString();
        String unmarked = text.replaceFirst("^\uFEFF", "");
        List<String> formats = !valid || text.indexOf('\0') >= 0
                ? List.of("hex")
                : whole && isJson(unmarked) ? List.of("json", "text", "hex") : List.of("text", "hex");
        String format = formats.contains(wanted) ? wanted : formats.get(0);
        int hexBytes = Math.min(body.length, MAX_HEX);
        return switch (format) {
            case "json" -> new BodyView(format, formats, indent(unmarked), body.length, size);
            case "text" -> new BodyView(format, formats, text, start.position(), size);
            default -> new BodyView(format, formats, hex(body, hexBytes), hexBytes, size);
        };
    }

    boolean cut() {
        return shown < size;
    }

    static boolean isJson(String text) {
        try {
            return JsonText.parse(text) instanceof JsonStructure;
        } catch (UnreadableMessage e) {
            return false;
        }
    }

    /** Changes white space alone. A JSON writer would hide a repeated key, and respell numbers and escapes. */
    private static String indent(String json) {
        StringBuilder out = new StringBuilder();
        int depth = 0;
        boolean quoted = false;
        char last = ' ';
        for (int i = 0; i < json.length(); i++) {
            char c = json.charAt(i);
            if (quoted) {
                out.append(c);
                if (c == '\\') {
                    out.append(json.charAt(++i));
                }
                quoted = c != '"';
            } else if (c > ' ') {
                boolean opened = last == '{' || last == '[';
                boolean closes = c == '}' || c == ']';
                depth += (opened ? 1 : 0) - (closes ? 1 : 0);
                if (last == ',' || opened != closes) {
                    out.append('\n').append("  ".repeat(Math.min(depth, DEEPEST_INDENT)));
                }
                out.append(c == ':' ? ": " : String.valueOf(c));
                quoted = c == '"';
                last = c;
            }
        }
        return out.toString();
    }

    private static String hex(byte[] body, int length) {
        StringBuilder out = new StringBuilder();
        for (int from = 0; from < length; from += HEX_ROW) {
            int to = Math.min(length, from + HEX_ROW);
            out.append("%04x  %-47s  %s\n"
                    .formatted(
                            from,
                            HexFormat.ofDelimiter(" ").formatHex(body, from, to),
                            new String(body, from, to - from, ISO_8859_1).replaceAll("[^ -~]", ".")));
        }
        return out.toString();
    }
}
