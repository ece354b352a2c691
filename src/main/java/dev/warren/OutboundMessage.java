package dev.warren;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A message to send through {@link Outbox} or {@link Publisher}. Immutable: each {@code with} method returns a copy. */
public final class OutboundMessage {
    /** The default of the setting {@code warren.events.exchange}. */
    public static final String DEFAULT_EVENTS_EXCHANGE = "events";

    private final String exchange;
    private final String routingKey;
    private final Object body;
    private boolean event;
    private Map<String, Object> headers = Map.of();
    private @Nullable String id;
    private @Nullable String key;
    private @Nullable String contentType;
    private @Nullable String contentEncoding;
    private @Nullable String type;
    private @Nullable String correlationId;
    private @Nullable Integer priority;
    private @Nullable Duration ttl;
    private @Nullable Instant deliverAt;
    private boolean delayed;

    private OutboundMessage(String exchange, String routingKey, Object body) {
        this.exchange = requireNonNull(exchange, "exchange");
        this.routingKey = requireNonNull(routingKey, "routingKey");
        this.body = requireNonNull(body, "body");
        this.type = MessageTypes.of(body.getClass()).orElse(null);
    }

    /**
     * A {@code byte[]} body is sent as it is, a {@code String} as text, and anything else as JSON. Text is UTF-8, unless
     * the content type names another charset. Sending throws if the bytes would not say what the body says.
     */
    public static OutboundMessage toQueue(String queue, Object body) {
        return new OutboundMessage("", queue, body);
    }

    /** The body is encoded as {@link #toQueue} describes. */
    public static OutboundMessage toExchange(String exchange, String routingKey, Object body) {
        return new OutboundMessage(exchange, routingKey, body);
    }

    /**
     * What {@link Outbox#publish} sends, for an event that needs an id, a key or a delay. It goes to the exchange that
     * {@code warren.events.exchange} names, with its {@link MessageType} as the routing key. {@code WarrenClient} does
     * not know that setting, and uses its default.
     *
     * @throws PublishException if the event's class has no type, as text, bytes and collections have not
     */
    public static OutboundMessage event(Object event) {
        String type = MessageTypes.of(event.getClass())
                .filter(name -> !(event instanceof OutboundMessage))
                .orElseThrow(() -> new PublishException(
                        PublishStatus.INVALID,
                        null,
                        "An event must be of a class of the application's, and "
                                + event.getClass().getTypeName() + " is not. Use send for other messages."));
        OutboundMessage message = new OutboundMessage(DEFAULT_EVENTS_EXCHANGE, type, event);
        message.event = true;
        return message;
    }

    /** The id that consumers deduplicate by. Without one, each send gets a new id. A queue's {@code id} setting wins. */
    public OutboundMessage withId(@Nullable String id) {
        OutboundMessage copy = copy();
        copy.id = id;
        return copy;
    }

    /** The sharding and ordering key. It travels in the header {@code warren-key}. */
    public OutboundMessage withKey(@Nullable String key) {
        OutboundMessage copy = copy();
        copy.key = key;
        return copy;
    }

    /** Chooses the {@link BodyFormat}, if the application has one for it. */
    public OutboundMessage withContentType(@Nullable String contentType) {
        OutboundMessage copy = copy();
        copy.contentType = contentType;
        return copy;
    }

    /** {@code gzip} and {@code deflate} compress the body, unless it is a {@code byte[]}, which is sent as it is. */
    public OutboundMessage withContentEncoding(@Nullable String contentEncoding) {
        OutboundMessage copy = copy();
        copy.contentEncoding = contentEncoding;
        return copy;
    }

    /** In place of the {@link MessageType} or simple name of the body's class. */
    public OutboundMessage withType(@Nullable String type) {
        OutboundMessage copy = copy();
        copy.type = type;
        return copy;
    }

    /** Without one, a message that a handler sends has that of the message being handled. */
    public OutboundMessage withCorrelationId(@Nullable String correlationId) {
        OutboundMessage copy = copy();
        copy.correlationId = correlationId;
        return copy;
    }

    /** From 0 to 255; higher goes first, on a queue that has {@code priorities}. */
    public OutboundMessage withPriority(@Nullable Integer priority) {
        OutboundMessage copy = copy();
        copy.priority = priority;
        return copy;
    }

    /** How long the message may wait in its queue before it becomes a dead letter. */
    public OutboundMessage withTtl(@Nullable Duration ttl) {
        OutboundMessage copy = copy();
        copy.ttl = ttl;
        return copy;
    }

    /** Keeps the message in the database until then, by the database's clock. */
    public OutboundMessage withDeliverAt(@Nullable Instant deliverAt) {
        OutboundMessage copy = copy();
        copy.deliverAt = deliverAt;
        copy.delayed = false;
        return copy;
    }

    /** Keeps the message in the database for this long, counted from this call. */
    public OutboundMessage withDelay(Duration delay) {
        OutboundMessage copy = withDeliverAt(Instant.now().plus(delay));
        copy.delayed = true;
        return copy;
    }

    /** The value is text, bytes, a number, a boolean, a date, or a list or map of those. */
    public OutboundMessage withHeader(String name, Object value) {
        Map<String, Object> more = new LinkedHashMap<>(headers);
        more.put(requireNonNull(name, "name"), requireNonNull(value, "value"));
        OutboundMessage copy = copy();
        copy.headers = Collections.unmodifiableMap(more);
        return copy;
    }

    /** Empty for a message to a queue. */
    public String exchange() {
        return exchange;
    }

    /** The queue's name, for a message to a queue. */
    public String routingKey() {
        return routingKey;
    }

    /** Whether it was made by {@link #event}, so that the settings name its exchange. */
    public boolean isEvent() {
        return event;
    }

    public Object body() {
        return body;
    }

    public Map<String, Object> headers() {
        return headers;
    }

    public @Nullable String id() {
        return id;
    }

    public @Nullable String key() {
        return key;
    }

    public @Nullable String contentType() {
        return contentType;
    }

    public @Nullable String contentEncoding() {
        return contentEncoding;
    }

    public @Nullable String type() {
        return type;
    }

    public @Nullable String correlationId() {
        return correlationId;
    }

    public @Nullable Integer priority() {
        return priority;
    }

    public @Nullable Duration ttl() {
        return ttl;
    }

    public @Nullable Instant deliverAt() {
        return deliverAt;
    }

    /** What is left of the time given to {@link #withDelay}, or null. Unlike {@link #deliverAt}, it holds on any clock. */
    public @Nullable Duration delay() {
        if (!delayed) {
            return null;
        }
        Duration left = Duration.between(Instant.now(), requireNonNull(deliverAt));
        return left.isNegative() ? Duration.ZERO : left;
    }

    private OutboundMessage copy() {
        OutboundMessage copy = new OutboundMessage(exchange, routingKey, body);
        copy.headers = headers;
        copy.event = event;
        copy.id = id;
        copy.key = key;
        copy.contentType = contentType;
        copy.contentEncoding = contentEncoding;
        copy.type = type;
        copy.correlationId = correlationId;
        copy.priority = priority;
        copy.ttl = ttl;
        copy.deliverAt = deliverAt;
        copy.delayed = delayed;
        return copy;
    }
}
