package dev.warren.binding;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warren.BodyFormat;
import dev.warren.OutboundMessage;
import dev.warren.message.ContentEncoding;
import dev.warren.message.Envelope;
import dev.warren.message.Texts;
import dev.warren.message.UnreadableMessage;
import jakarta.json.bind.Jsonb;
import java.lang.reflect.Type;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes bodies for every handler and sender: {@code byte[]} as it is, {@code String} as text, and the rest in
 * the application's format for the content type, or else as JSON.
 */
public final class BodyCodec {
    /** Made at first use, on an application's thread, where JSON-B finds CDI for the adapters that it creates. */
    private static final class Default {
        static final StrictJsonb JSONB = new StrictJsonb(null);
    }

    // Each application has its own copy of this class.
    private static volatile @Nullable StrictJsonb ownJsonb;
    private static volatile BodyFormats formats = new BodyFormats(List.of());

    private BodyCodec() {}

    /** Sets what the application has for bodies. */
    public static void use(@Nullable Jsonb jsonb, List<BodyFormat> own) {
        formats = new BodyFormats(own);
        ownJsonb = jsonb == null ? null : new StrictJsonb(jsonb);
    }

    /** Why no body can be a value of this type, if none can. The application's own Jsonb or format may build any. */
    public static Optional<String> whyUnbuildable(Type type) {
        return ownJsonb != null || !formats.isEmpty() ? Optional.empty() : Instantiation.obstacle(type);
    }

    private static StrictJsonb bodyJsonb() {
        StrictJsonb own = ownJsonb;
        return own == null ? Default.JSONB : own;
    }

    /** Throws {@link UnreadableMessage} unless the whole body is exactly a value of that type. */
    public static Object decode(Envelope envelope, Type type) {
        if (type == byte[].class) {
            // The original is stored if the attempt fails, so the handler must not be able to change it.
            return envelope.payload().clone();
        }
        if (type == String.class) {
            return envelope.text();
        }
        return formats.read(envelope, type).orElseGet(() -> decodeJson(envelope.text(), type));
    }

    /** Like {@link #decode}, for a body that is JSON text. */
    public static Object decodeJson(String json, Type type) {
        return bodyJsonb().read(json, type);
    }

    /** For Warren's own JSON. Throws {@link UnreadableMessage} unless the whole text is exactly a value of that type. */
    public static Object fromJson(String json, Type type) {
        return Default.JSONB.read(json, type);
    }

    /** Throws {@link IllegalArgumentException} if the bytes would not say what the body says. */
    public static byte[] encode(OutboundMessage message) {
        if (message.body() instanceof byte[] bytes) {
            return bytes;
        }
        byte[] content = message.body() instanceof String text
                ? bytesOf(text, message)
                : formats.write(message).orElseGet(() -> bytesOf(bodyJsonb().write(message.body()), message));
        return ContentEncoding.of(message.contentEncoding()).compress(content);
    }

    private static byte[] bytesOf(String text, OutboundMessage message) {
        Charset charset = charset(message);
        if (!Texts.wellFormed(text)) {
            throw new IllegalArgumentException("The body has half of a surrogate pair.");
        }
        if (!charset.equals(UTF_8)
                && !(charset.canEncode() && charset.newEncoder().canEncode(text))) {
            throw new IllegalArgumentException("The body has a character that " + charset + " lacks.");
        }
        return text.getBytes(charset);
    }

    /** For Warren's own JSON. Throws {@link IllegalArgumentException} if the JSON would not say what the value says. */
    public static String toJson(Object value) {
        return Default.JSONB.write(value);
    }

    /** The content type that the sender set, or else that of the body's class. Bytes have none. */
    public static @Nullable String contentType(OutboundMessage message) {
        if (message.contentType() != null || message.body() instanceof byte[]) {
            // A JAX-RS client must name a type, so WarrenClient names the wildcard for none.
            return "*/*".equals(message.contentType()) ? null : message.contentType();
        }
        return message.body() instanceof String
                ? "text/plain; charset=" + charset(message).name()
                : "application/json";
    }

    /** The charset in which a consumer will read the text. */
    private static Charset charset(OutboundMessage message) {
        try {
            return Envelope.charset(message.contentType(), ContentEncoding.of(message.contentEncoding()));
        } catch (UnreadableMessage unknown) {
            return UTF_8;
        }
    }
}
