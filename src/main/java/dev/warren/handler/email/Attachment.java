package dev.warren.handler.email;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warren.message.Texts;
import jakarta.json.JsonValue;
import jakarta.mail.internet.ContentType;
import jakarta.mail.internet.ParseException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.Writer;
import java.util.Base64;
import java.util.regex.Pattern;

/** A file in a mail. */
record Attachment(String filename, String contentType, byte[] bytes) {
    private static final String ANY_BYTES = "application/octet-stream";
    private static final int MAX_PARAMETER = 255;
    private static final Pattern SPACE = Pattern.compile("\\s+");

    static Attachment read(JsonValue value) {
        JsonFields fields = new JsonFields("attachments[]", value).only("filename", "contentType", "base64");
        String filename = fields.line("filename");
        if (filename.isEmpty() || filename.getBytes(UTF_8).length > MAX_PARAMETER) {
            throw JsonFields.wrong(fields.path("filename"), "must have 1 to " + MAX_PARAMETER + " bytes");
        }
        byte[] bytes = bytes(fields);
        return new Attachment(filename, contentType(fields, bytes), bytes);
    }

    private static String contentType(JsonFields fields, byte[] bytes) {
        String given = fields.line("contentType");
        try {
            if (!JsonFields.printableAscii(given) || given.length() > MAX_PARAMETER) {
                throw new ParseException();
            }
            ContentType type = new ContentType(given.isEmpty() ? ANY_BYTES : given);
            if (type.match("text/*") && type.getParameter("charset") == null && isUtf8BeyondAscii(bytes)) {
                // Text that names no charset is read as ASCII.
                type.setParameter("charset", "UTF-8");
            }
            // MIME does not let these be encoded, and without that their bytes would not arrive unchanged.
            return type.match("multipart/*") || type.match("message/*") ? ANY_BYTES : type.toString();
        } catch (ParseException e) {
            throw JsonFields.wrong(fields.path("contentType"), "must be a media type, such as application/pdf");
        }
    }

    private static boolean isUtf8BeyondAscii(byte[] bytes) {
        try (Reader text = new InputStreamReader(new ByteArrayInputStream(bytes), UTF_8.newDecoder())) {
            return text.transferTo(Writer.nullWriter()) < bytes.length;
        } catch (IOException malformed) {
            return false;
        }
    }

    private static byte[] bytes(JsonFields fields) {
        String base64 = fields.text("base64").orElseThrow(() -> JsonFields.wrong(fields.path("base64"), "is missing"));
        try {
            // The MIME decoder would take line breaks too, but it also silently skips anything else.
            return Base64.getDecoder().decode(SPACE.matcher(base64).replaceAll(""));
        } catch (IllegalArgumentException e) {
            throw JsonFields.wrong(fields.path("base64"), "is not Base64: " + Texts.reason(e));
        }
    }
}
