package dev.warren.binding;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.warren.BodyFormat;
import dev.warren.OutboundMessage;
import dev.warren.config.SettingException;
import dev.warren.message.Envelope;
import dev.warren.message.Texts;
import dev.warren.message.UnreadableMessage;
import java.lang.invoke.MethodType;
import java.lang.reflect.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The application's formats. Each method returns nothing for a content type that none of them has. */
final class BodyFormats {
    private final Map<String, BodyFormat> byMediaType = new HashMap<>();

    BodyFormats(List<BodyFormat> formats) {
        for (BodyFormat format : formats) {
            for (String name : format.mediaTypes()) {
                BodyFormat other = byMediaType.put(mediaType(name), format);
                if (other != null) {
                    throw new SettingException(
                            "Both " + other + " and " + format + " are a BodyFormat for " + name + ".");
                }
            }
        }
    }

    boolean isEmpty() {
        return byMediaType.isEmpty();
    }

    Optional<Object> read(Envelope envelope, Type type) {
        String contentType = requireNonNullElse(envelope.properties().getContentType(), "");
        return find(contentType).map(format -> {
            byte[] content = envelope.content();
            JavaType wanted = JavaType.of(type);
            try {
                // The original is stored if the attempt fails, so the format must not be able to change it.
                Object value = format.read(content == envelope.body() ? content.clone() : content, contentType, type);
                return MethodType.methodType(wanted.raw())
                        .wrap()
                        .returnType()
                        .cast(requireNonNull(value, "the format returned null"));
            } catch (Exception | StackOverflowError e) {
                throw new UnreadableMessage("The body cannot be read as " + wanted + " from " + mediaType(contentType)
                        + ": " + Texts.reason(e));
            }
        });
    }

    Optional<byte[]> write(OutboundMessage message) {
        String contentType = requireNonNullElse(message.contentType(), "application/json");
        return find(contentType).map(format -> {
            try {
                return requireNonNull(format.write(message.body(), contentType), "the format returned null");
            } catch (Exception e) {
                throw new IllegalArgumentException(
                        "The body cannot be written as " + mediaType(contentType) + ": " + Texts.reason(e), e);
            }
        });
    }

    private Optional<BodyFormat> find(String contentType) {
        return isEmpty() ? Optional.empty() : Optional.ofNullable(byMediaType.get(mediaType(contentType)));
    }

    private static String mediaType(String contentType) {
        return contentType.split(";", 2)[0].strip().toLowerCase(Locale.ROOT);
    }
}
