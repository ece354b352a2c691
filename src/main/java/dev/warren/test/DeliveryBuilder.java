package dev.warren.test;

import static java.util.Objects.requireNonNullElse;

import dev.warren.Delivery;
import dev.warren.MessageTypes;
import dev.warren.OutboundMessage;
import dev.warren.binding.BodyCodec;
import dev.warren.message.Ids;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds a {@link Delivery}: by default the first attempt at a message with a new id, on the queue {@code test}. */
public final class DeliveryBuilder<T> {
    private final T body;
    private final Map<String, @Nullable Object> headers = new LinkedHashMap<>();
    private String queue = "test";
    private String id = Ids.next().toString();
    private int attempt = 1;
    private String exchange = "";
    private @Nullable String routingKey;
    private @Nullable String key;
    private @Nullable String contentType;
    private @Nullable String type;
    private @Nullable String correlationId;
    private @Nullable String replyTo;
    private @Nullable Instant timestamp;
    private @Nullable String appId;
    private @Nullable String userId;

    private DeliveryBuilder(T body) {
        this.body = body;
        contentType = BodyCodec.contentType(OutboundMessage.toQueue(queue, body));
        type = MessageTypes.of(body.getClass()).orElse(null);
    }

    /** The type and the content type are those with which Warren would send the body. */
    public static <T> DeliveryBuilder<T> of(T body) {
        return new DeliveryBuilder<>(body);
    }

    public DeliveryBuilder<T> queue(String queue) {
        this.queue = queue;
        return this;
    }

    public DeliveryBuilder<T> id(String id) {
        this.id = id;
        return this;
    }

    public DeliveryBuilder<T> attempt(int attempt) {
        this.attempt = attempt;
        return this;
    }

    public DeliveryBuilder<T> key(String key) {
        this.key = key;
        return this;
    }

    public DeliveryBuilder<T> contentType(String contentType) {
        this.contentType = contentType;
        return this;
    }

    public DeliveryBuilder<T> type(String type) {
        this.type = type;
        return this;
    }

    public DeliveryBuilder<T> correlationId(String correlationId) {
        this.correlationId = correlationId;
        return this;
    }

    public DeliveryBuilder<T> replyTo(String replyTo) {
        this.replyTo = replyTo;
        return this;
    }

    public DeliveryBuilder<T> timestamp(Instant timestamp) {
        this.timestamp = timestamp;
        return this;
    }

    public DeliveryBuilder<T> appId(String appId) {
        this.appId = appId;
        return this;
    }

    public DeliveryBuilder<T> userId(String userId) {
        this.userId = userId;
        return this;
    }

    public DeliveryBuilder<T> exchange(String exchange, String routingKey) {
        this.exchange = exchange;
        this.routingKey = routingKey;
        return this;
    }

    public DeliveryBuilder<T> header(String name, @Nullable Object value) {
        headers.put(name, value);
        return this;
    }

    public Delivery<T> build() {
        return new Delivery<>(
                body,
                queue,
                id,
                key,
                attempt,
                exchange,
                requireNonNullElse(routingKey, queue),
                contentType,
                type,
                correlationId,
                Collections.unmodifiableMap(new LinkedHashMap<>(headers)),
                replyTo,
                timestamp,
                appId,
                userId);
    }
}
