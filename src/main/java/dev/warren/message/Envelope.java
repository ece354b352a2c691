package dev.warren.message;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.rabbitmq.client.AMQP;
import dev.warren.config.ValueSource;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An AMQP message: where it was sent, its properties and its exact bytes. */
public final class Envelope {
    private static final Pattern CHARSET = Pattern.compile("(?i);\\s*charset\\s*=\\s*\"?([^\\s\";]+)");

    /** An id is also read on threads that no budget limits, such as HTTP's. So one large body is expanded at a time. */
    private static final Object ONE_LARGE_EXPANSION = new Object();

    private static final int LARGE_EXPANSION = 256 << 10;

    private record Scalar(String pointer, @Nullable String value) {}

    private final String exchange;
    private final String routingKey;
    private final AMQP.BasicProperties properties;
    private final byte[] body;

    // Computed at first use. They are immutable, so a race only computes one twice.
    private @Nullable ContentEncoding encoding;
    private @Nullable Expansion expansion;
    private @Nullable Scalar lastScalar;

    public Envelope(String exchange, String routingKey, AMQP.BasicProperties properties, byte[] body) {
        this.exchange = exchange;
        this.routingKey = routingKey;
        this.properties = properties;
        this.body = body;
    }

    public String exchange() {
        return exchange;
    }

    public String routingKey() {
        return routingKey;
    }

    public AMQP.BasicProperties properties() {
        return properties;
    }

    /** The bytes as the broker delivered them, which are what is stored, hashed and sent to the broker again. */
    public byte[] body() {
        return body;
    }

    /**
     * The bytes that the producer meant, still compressed if they were, which are what a handler passes on. Do not change the array.
     *
     * @throws UnreadableMessage if the body is an AMQP 1.0 value other than a string or binary
     */
    public byte[] payload() {
        return Amqp10Body.TYPE.equals(properties.getType()) ? Amqp10Body.unwrap(body) : body;
    }

    /**
     * The payload, expanded if it is compressed. Do not change the array.
     *
     * @throws UnreadableMessage if it is corrupt or expands beyond the limit, or its content encoding is unknown
     */
    public byte[] content() {
        if (encoding().isCompressed()) {
            return expansion().read(encoding(), payload());
        }
        if (!encoding().codings().isEmpty()) {
            throw new UnreadableMessage("The content encoding \"" + properties.getContentEncoding()
                    + "\" is not one that Warren can read. Use gzip or deflate, a charset, or none.");
        }
        return payload();
    }

    /** The size of the content if it is compressed, and otherwise 0. */
    public int expandedBytes() {
        return encoding().isCompressed() ? expansion().size() : 0;
    }

    /** The hash of the content if it is compressed, since gzip writes the time into each copy. */
    long contentHash(long bodyHash) {
        return encoding().isCompressed() && expansion().error() == null
                ? expansion().hash()
                : bodyHash;
    }

    private ContentEncoding encoding() {
        ContentEncoding known = encoding;
        if (known == null) {
            known = ContentEncoding.of(properties.getContentEncoding());
            encoding = known;
        }
        return known;
    }

    private Expansion expansion() {
        Expansion known = expansion;
        if (known == null) {
            try {
                known = Expansion.measure(encoding(), payload());
            } catch (UnreadableMessage e) {
                known = new Expansion(0, 0, e.getMessage());
            }
            expansion = known;
        }
        return known;
    }

    /** An estimate of the heap that it takes while it is held. */
    public long heapBytes() {
        return 768 + body.length + Headers.heapBytes(properties.getHeaders());
    }

    public Envelope withRoute(String exchange, String routingKey) {
        return new Envelope(exchange, routingKey, properties, body);
    }

    public Envelope withProperties(AMQP.BasicProperties properties) {
        return new Envelope(exchange, routingKey, properties, body);
    }

    /** A copy with one header set or, for a null value, removed. */
    public Envelope withHeader(String name, @Nullable Object value) {
        Map<String, Object> headers = new LinkedHashMap<>(headers());
        headers.compute(name, (same, old) -> value);
        return withProperties(properties.builder().headers(headers).build());
    }

    Envelope withoutHeaders(Predicate<String> unwanted) {
        Map<String, Object> headers = new LinkedHashMap<>(headers());
        headers.keySet().removeIf(unwanted);
        return withProperties(properties.builder().headers(headers).build());
    }

    /** The headers with the client's own types. See {@link Headers#plain} for ones that are fit to show. */
    public Map<String, Object> headers() {
        return requireNonNullElse(properties.getHeaders(), Map.of());
    }

    /** A header as text, whatever type the producer gave it. HTTP loses letter case, so any case matches. */
    public @Nullable String header(String name) {
        Map<String, Object> headers = headers();
        Object value = headers.get(name);
        if (value == null) {
            for (Map.Entry<String, Object> header : headers.entrySet()) {
                if (header.getKey().equalsIgnoreCase(name)) {
                    return Headers.text(header.getValue());
                }
            }
        }
        return Headers.text(value);
    }

    /**
     * The content as text in its {@link #charset}, without a byte order mark.
     *
     * @throws UnreadableMessage if the charset is unknown or the bytes are not valid in it
     */
    public String text() {
        Charset charset = charset(properties.getContentType(), encoding());
        try {
            String text = Texts.decode(content(), charset);
            return text.startsWith("\uFEFF") ? text.substring(1) : text;
        } catch (CharacterCodingException e) {
            throw new UnreadableMessage(
                    "The body is not valid " + charset + ". Send UTF-8, or name the charset in the content type.");
        }
    }

    /**
     * The id, key or type that a setting points to, or null if it is absent or empty.
     *
     * @throws UnreadableMessage if the source is the body, and that is not JSON
     */
    public @Nullable String value(ValueSource source) {
        String value = switch (source.kind()) {
            case MESSAGE_ID -> intactMessageId();
            case TYPE -> properties.getType();
            case HEADER -> header(source.path());
            case BODY -> scalarAt(source.path());
        };
        return value == null || value.isEmpty() ? null : value;
    }

    /** The last is remembered, as an ordered queue asks for the key at several steps. */
    private @Nullable String scalarAt(String pointer) {
        Scalar known = lastScalar;
        if (known == null || !known.pointer().equals(pointer)) {
            synchronized (expandedBytes() < LARGE_EXPANSION ? this : ONE_LARGE_EXPANSION) {
                known = new Scalar(pointer, JsonText.scalarAt(text(), pointer));
            }
            lastScalar = known;
        }
        return known.value();
    }

    /** The client replaces bytes that are not UTF-8, so that different ids would look the same. Better to have none. */
    private @Nullable String intactMessageId() {
        String id = properties.getMessageId();
        return id == null || id.indexOf('\uFFFD') >= 0 ? null : id;
    }

    /**
     * The charset that the content type or the content encoding names, or else UTF-8.
     *
     * @throws UnreadableMessage if it is unknown
     */
    public static Charset charset(@Nullable String contentType, ContentEncoding encoding) {
        Matcher named = CHARSET.matcher(requireNonNullElse(contentType, ""));
        try {
            return named.find() ? Charset.forName(named.group(1)) : requireNonNullElse(encoding.charset(), UTF_8);
        } catch (IllegalArgumentException e) {
            throw new UnreadableMessage(
                    "The charset \"" + named.group(1) + "\" is not one that Warren can read. Send UTF-8.");
        }
    }
}
