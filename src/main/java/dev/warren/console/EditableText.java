package dev.warren.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.rabbitmq.client.AMQP;
import dev.warren.message.ContentEncoding;
import dev.warren.message.Envelope;
import dev.warren.message.UnreadableMessage;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A body as a text area can hold it. Browsers rewrite line endings and drop some characters, so only a body that comes
 * back as the same bytes is offered for editing, and its line ending and byte order mark are put back afterwards.
 */
record EditableText(String text, String lineEnding, boolean byteOrderMark) {
    static final int LARGEST = 256 << 10;
    static final String WHY_NOT = "A text field would change this body: it is over 256 KiB, is not UTF-8 text, or mixes"
            + " line endings. Download it, change the file and upload that.";

    private static final String BOM = "\uFEFF";
    private static final Pattern LINE_ENDING = Pattern.compile("\r\n?|\n");
    private static final Pattern OTHER_CHARSET = Pattern.compile("(?i)charset\\s*+=\\s*+\"?+(?!utf-?8)");

    /** Empty for a body that is large, not UTF-8, or has a NUL or mixed line endings. */
    static Optional<EditableText> of(byte[] body, @Nullable String contentType, @Nullable String contentEncoding) {
        if (body.length > LARGEST
                || OTHER_CHARSET.matcher(requireNonNullElse(contentType, "")).find()
                || !requireNonNullElse(contentEncoding, "").matches("(?i)\\s*(utf-?8|identity)?\\s*")) {
            return Optional.empty();
        }
        String whole = new String(body, UTF_8);
        boolean marked = whole.startsWith(BOM);
        EditableText editable = new EditableText(
                withLineEnding(marked ? whole.substring(1) : whole, "\n"),
                whole.contains("\r\n") ? "\r\n" : "\n",
                marked);
        return whole.indexOf('\0') < 0 && Arrays.equals(editable.bytesOf(editable.text()), body)
                ? Optional.of(editable)
                : Optional.empty();
    }

    /** The same for what a compressed body holds. */
    static Optional<EditableText> ofCompressed(
            byte[] body, @Nullable String contentType, @Nullable String contentEncoding) {
        AMQP.BasicProperties properties = new AMQP.BasicProperties.Builder()
                .contentEncoding(contentEncoding)
                .build();
        Charset charset = requireNonNullElse(ContentEncoding.of(contentEncoding).charset(), UTF_8);
        try {
            return body.length > LARGEST
                    ? Optional.empty()
                    : of(new Envelope("", "", properties, body).content(), contentType, charset.name());
        } catch (UnreadableMessage e) {
            return Optional.empty();
        }
    }

    static String withLineEnding(String typed, String ending) {
        return LINE_ENDING.matcher(typed).replaceAll(ending);
    }

    byte[] bytesOf(String typed) {
        return ((byteOrderMark ? BOM : "") + withLineEnding(typed, lineEnding)).getBytes(UTF_8);
    }
}
