package dev.warren.handler.webhook;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.warren.message.ContentEncoding;
import dev.warren.message.JsonText;
import dev.warren.message.UnreadableMessage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns AMQP's content type and content encoding, which are free text, into HTTP headers that are true of the body. */
final class ContentHeaders {
    private static final String JSON = "application/json";
    private static final String BYTES = "application/octet-stream";
    private static final int SAMPLE_BYTES = 16 << 10;

    private static final Pattern MEDIA_TYPE = Pattern.compile("[!-~&&[^/]]+/[ -~]+");
    private static final Pattern JSON_TYPE = Pattern.compile("(?i)[^;]*[/+]json\\s*(;|$)");
    private static final Pattern FORM_TYPE = Pattern.compile("(?i)application/x-www-form-urlencoded");
    private static final Pattern FORM_START = Pattern.compile("[^\\s={\"<]+=|$");
    private static final Pattern JSON_START = Pattern.compile("\\s*[{\\[\"]");
    private static final Pattern NOT_TEXT = Pattern.compile("[\\x00-\\x08\\x0E-\\x1A]");

    private ContentHeaders() {}

    static Map<String, String> of(@Nullable String contentType, @Nullable String contentEncoding, byte[] body) {
        ContentEncoding given = ContentEncoding.of(contentEncoding);
        Charset named = given.charset();
        List<String> codings =
                given.codings().stream().filter(name -> isCoding(name, body)).toList();
        String type =
                type(requireNonNullElse(contentType, "").strip(), codings, requireNonNullElse(named, UTF_8), body);
        if (named != null
                && !type.toLowerCase(Locale.ROOT).contains("charset=")
                && !(named.equals(UTF_8) && JSON_TYPE.matcher(type).lookingAt())) {
            type += "; charset=" + named.name();
        }
        return codings.isEmpty()
                ? Map.of("Content-Type", type)
                : Map.of("Content-Type", type, "Content-Encoding", String.join(", ", codings));
    }

    /** A receiver may refuse an encoding that it does not know, so a word that is plainly none is left out. */
    private static boolean isCoding(String name, byte[] body) {
        return ContentEncoding.KNOWN_CODINGS.contains(name)
                || text(start(body), UTF_8).isEmpty();
    }

    /** The given type, unless there is none or it is the form type that {@code curl -d} puts on any body. */
    private static String type(String given, List<String> codings, Charset charset, byte[] body) {
        boolean wellFormed = MEDIA_TYPE.matcher(given).matches();
        boolean form = wellFormed && FORM_TYPE.matcher(given).lookingAt();
        if (wellFormed && !form) {
            return given;
        }
        byte[] sample = sample(body, codings).orElse(null);
        if (sample == null) {
            return form ? given : JSON;
        }
        if (form && FORM_START.matcher(new String(sample, ISO_8859_1)).lookingAt()) {
            return given;
        }
        return text(sample, charset)
                .map(text -> isJson(text, sample.length < SAMPLE_BYTES) ? JSON : "text/plain; charset=" + charset)
                .orElse(BYTES);
    }

    /** The start of the content. Empty if Java cannot decode it. */
    private static Optional<byte[]> sample(byte[] body, List<String> codings) {
        if (codings.isEmpty()) {
            return Optional.of(start(body));
        }
        try (InputStream content = new ContentEncoding(codings, null).expand(body)) {
            return Optional.of(content.readNBytes(SAMPLE_BYTES));
        } catch (IOException otherCoding) {
            return Optional.empty();
        }
    }

    private static byte[] start(byte[] body) {
        return Arrays.copyOf(body, Math.min(body.length, SAMPLE_BYTES));
    }

    /** Empty if the sample is not text. A full one may end inside a character. */
    private static Optional<String> text(byte[] sample, Charset charset) {
        CharBuffer text = CharBuffer.allocate(sample.length);
        boolean valid = !charset.newDecoder()
                .decode(ByteBuffer.wrap(sample), text, sample.length < SAMPLE_BYTES)
                .isError();
        return Optional.of(text.flip().toString().replace("\uFEFF", ""))
                .filter(decoded -> valid && !NOT_TEXT.matcher(decoded).find());
    }

    private static boolean isJson(String text, boolean whole) {
        if (!whole) {
            return JSON_START.matcher(text).lookingAt();
        }
        try {
            JsonText.parse(text);
            return true;
        } catch (UnreadableMessage e) {
            return false;
        }
    }
}
