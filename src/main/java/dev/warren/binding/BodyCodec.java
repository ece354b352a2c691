package dev.warren.binding;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.warren.BodyFormat;
import dev.warren.OutboundMessage;
import dev.warren.config.SettingException;
import dev.warren.message.ContentEncoding;
import dev.warren.message.Envelope;
import dev.warren.message.Texts;
import dev.warren.message.UnreadableMessage;
import jakarta.json.bind.Jsonb;
import java.lang.reflect.Type;
import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
    private static volatile Map<String, BodyFormat> formats = Map.of();

    private BodyCodec() {}

    /** Sets what the application has for bodies. */
    public static void use(@Nullable Jsonb jsonb, List<BodyFormat> own) {
        Map<String, BodyFormat> byMediaType = new HashMap<>();
        for (BodyFormat format : own) {
            for (String name : format.mediaTypes()) {
                BodyFormat other = byMediaType.put(mediaType(name), format);
                if (other != null) {
                    throw new SettingException(
                            "Both " + other + " and " + format + " are a BodyFormat for " + name + ".");
                }
            }
        }
        formats = byMediaType;
        ownJsonb = jsonb == null ? null : new StrictJsonb(jsonb);
    }

    /** Why no body can be a value of this type, if none can. The application's own Jsonb or format may build any. */
    public static Optional<String> whyUnbuildable(Type type) {
        return ownJsonb != null || !formats.isEmpty() ? Optional.empty() : Instantiation.problem(JavaType.of(type));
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
        String contentType = requireNonNullElse(envelope.properties().getContentType(), "");
        BodyFormat format = format(contentType);
        if (format == null) {
            return bodyJsonb().read(envelope.text(), type);
        }
        byte[] content = envelope.content();
        JavaType wanted = JavaType.of(type);
        try {
            // Nor must the format be able to change the original.
            Object value = format.read(content == envelope.body() ? content.clone() : content, contentType, type);
            return wanted.boxed().cast(requireNonNull(value, "the format returned null"));
        } catch (Exception | StackOverflowError e) {
            throw new UnreadableMessage("The body cannot be read as " + wanted + " from " + mediaType(contentType)
                    + ": " + Texts.reason(e));
        }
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
        byte[] content = message.body() instanceof String text ? bytesOf(text, message) : write(message);
        return ContentEncoding.of(message.contentEncoding()).compress(content);
    }

    private static byte[] write(OutboundMessage message) {
        String contentType = requireNonNullElse(message.contentType(), "application/json");
        BodyFormat format = format(contentType);
        if (format == null) {
            return bytesOf(bodyJsonb().write(message.body()), message);
        }
        try {
            return requireNonNull(format.write(message.body(), contentType), "the format returned null");
        } catch (Exception e) {
            throw new IllegalArgumentException(
                    "The body cannot be written as " + mediaType(contentType) + ": " + Texts.reason(e), e);
        }
    }

    private static @Nullable BodyFormat format(String contentType) {
        return formats.isEmpty() ? null : formats.get(mediaType(contentType));
    }

    private static String mediaType(String contentType) {
        return Texts.lowerCase(contentType.split(";", 2)[0].strip());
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
