package dev.warren.publish;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.AMQP;
import dev.warren.OutboundMessage;
import dev.warren.PermanentFailure;
import dev.warren.PublishException;
import dev.warren.PublishStatus;
import dev.warren.binding.BodyCodec;
import dev.warren.config.Durations;
import dev.warren.config.Names;
import dev.warren.config.QueueSettings;
import dev.warren.config.Settings;
import dev.warren.message.DeliveryContext;
import dev.warren.message.Envelope;
import dev.warren.message.Headers;
import dev.warren.message.Ids;
import dev.warren.message.MessageIdentity;
import dev.warren.message.ReplyMessages;
import dev.warren.message.Texts;
import dev.warren.message.UnreadableMessage;
import dev.warren.message.WireForm;
import dev.warren.store.DueTime;
import dev.warren.store.QueueRegistry;
import dev.warren.telemetry.Traces;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Checks a message and gives it its id and properties. Whatever the broker would refuse is refused here, by name. */
@Singleton
public class MessagePreparer {
    /** The client reads at most 32 levels, and the broker may add some. */
    private static final int MAX_HEADER_DEPTH = 16;

    private final Function<String, @Nullable QueueSettings> queues;
    private final BiFunction<String, String, Map<String, String>> traceHeaders;
    private final int maxSize;
    private final String eventsExchange;

    @Inject
    MessagePreparer(QueueRegistry registry, Traces traces, Settings settings) {
        this(registry::settings, traces::create, settings);
    }

    /** For use without a container, and so without traces. The function finds a queue's settings by its name. */
    public MessagePreparer(Function<String, @Nullable QueueSettings> queues, Settings settings) {
        this(queues, (destination, id) -> Map.of(), settings);
    }

    private MessagePreparer(
            Function<String, @Nullable QueueSettings> queues,
            BiFunction<String, String, Map<String, String>> traceHeaders,
            Settings settings) {
        this.queues = queues;
        this.traceHeaders = traceHeaders;
        this.maxSize = settings.maxMessageSize();
        this.eventsExchange = settings.eventsExchange();
    }

    /** Throws {@link PublishException} for a message that cannot be sent as it is. */
    public PreparedMessage prepare(OutboundMessage message) {
        String named = message.isEvent() ? eventsExchange : message.exchange();
        String exchange = named.equals("amq.default") ? "" : named;
        checkAddress(exchange, message.routingKey());
        QueueSettings queue = exchange.isEmpty() ? queues.apply(message.routingKey()) : null;
        Envelope envelope = new Envelope(exchange, message.routingKey(), properties(message, queue), body(message));
        checkSize(envelope);
        String id = requireNonNull(envelope.properties().getMessageId());
        String key = message.key();
        if (queue != null) {
            try {
                id = requireNonNull(MessageIdentity.id(envelope, queue));
                key = queue.ordered() || queue.shape().sharded() ? MessageIdentity.key(envelope, queue) : key;
            } catch (UnreadableMessage e) {
                throw invalid(Texts.clip(String.valueOf(e.getMessage()), 1_000));
            }
        }
        AMQP.BasicProperties.Builder properties = envelope.properties().builder();
        if (Names.fitsShortString(id)) {
            properties.messageId(id);
        }
        Instant dueAt = message.deliverAt();
        if (dueAt != null && dueAt.isAfter(Instant.now().plus(Durations.MAX))) {
            throw invalid("The delivery time is more than 3650 days away.");
        }
        Instant now = Instant.now();
        properties.timestamp(Date.from(dueAt != null && dueAt.isAfter(now) ? dueAt : now));
        DueTime due = dueAt == null ? null : new DueTime(dueAt, message.delay() != null);
        Map<String, String> trace = traceHeaders.apply(exchange.isEmpty() ? message.routingKey() : exchange, id);
        if (!trace.isEmpty()) {
            Map<String, Object> headers = new LinkedHashMap<>(envelope.headers());
            headers.putAll(trace);
            properties.headers(headers);
        }
        return new PreparedMessage(id, key, envelope.withProperties(properties.build()), queue, due);
    }

    /** A handler's value as a reply, with no address. Throws {@link PermanentFailure} if it cannot be sent. */
    public Envelope reply(Object value) {
        OutboundMessage message = value instanceof OutboundMessage given ? given : OutboundMessage.toQueue("", value);
        try {
            Envelope envelope = new Envelope("", "", properties(message, null), body(message));
            checkSize(envelope);
            return ReplyMessages.value(envelope);
        } catch (PublishException e) {
            throw new PermanentFailure("The reply cannot be sent. " + e.getMessage());
        }
    }

    private static void checkAddress(String exchange, String routingKey) {
        String name = exchange.isEmpty() ? routingKey : exchange;
        String what = exchange.isEmpty() ? "queue name" : "exchange name";
        checkShort(what, name);
        checkShort("routing key", routingKey);
        if (name.isEmpty() || name.chars().anyMatch(Character::isISOControl)) {
            throw invalid("The " + what + " must not be empty or have a control character.");
        }
        if (Names.reserved(name)) {
            throw new PublishException(
                    PublishStatus.RESERVED, null, "Names that begin with \"warren.\" are Warren's own.");
        }
    }

    private AMQP.BasicProperties properties(OutboundMessage message, @Nullable QueueSettings queue) {
        String id = message.id();
        if (id != null
                && (id.isEmpty()
                        || id.indexOf('\uFFFD') >= 0
                        || !UTF_8.newEncoder().canEncode(id))) {
            throw invalid("The message id must be valid text, and not empty.");
        }
        Integer priority = message.priority();
        if (priority != null && (priority < 0 || priority > 255)) {
            throw invalid("The priority must be from 0 to 255.");
        }
        Duration ttl = message.ttl();
        if (ttl != null && (ttl.isNegative() || ttl.compareTo(Durations.MAX) > 0)) {
            throw invalid("The TTL must be from 0 to 3650 days.");
        }
        if (ttl != null && queue != null && queue.ordered()) {
            throw invalid("The queue " + queue.name()
                    + " is ordered, so it takes no TTL: later messages would overtake an expired one.");
        }
        return new AMQP.BasicProperties.Builder()
                .deliveryMode(2)
                .messageId(id == null ? Ids.next().toString() : checkShort("message id", id))
                .contentType(checkShort("content type", BodyCodec.contentType(message)))
                .contentEncoding(checkShort("content encoding", message.contentEncoding()))
                .type(checkShort("type", message.type()))
                .correlationId(checkShort("correlation id", DeliveryContext.correlationId(message)))
                .priority(priority)
                .expiration(ttl == null ? null : Long.toString(ttl.toMillis()))
                .headers(headers(message, queue))
                .build();
    }

    private @Nullable Map<String, Object> headers(OutboundMessage message, @Nullable QueueSettings queue) {
        Map<String, Object> headers = new LinkedHashMap<>(message.headers());
        headers.forEach((name, value) -> {
            checkShort("name of a header", name);
            if (Headers.reserved(name)) {
                throw invalid("The header " + name + " is the broker's or Warren's own, and cannot be set.");
            }
            checkDepth(name, value, MAX_HEADER_DEPTH);
        });
        String key = message.key();
        if (key != null) {
            if (key.isEmpty() || !UTF_8.newEncoder().canEncode(key)) {
                throw invalid("The key must be valid text, and not empty.");
            }
            headers.put(queue == null ? Headers.KEY : MessageIdentity.keyHeader(queue), key);
        }
        return headers.isEmpty() ? null : headers;
    }

    private static void checkDepth(String name, @Nullable Object value, int levelsLeft) {
        if (levelsLeft < 0) {
            throw invalid("The header " + name + " is nested more than " + MAX_HEADER_DEPTH + " deep.");
        }
        Collection<?> inner = value instanceof Map<?, ?> table
                ? table.values()
                : value instanceof List<?> list
                        ? list
                        : value instanceof Object[] array ? Arrays.asList(array) : List.of();
        inner.forEach(item -> checkDepth(name, item, levelsLeft - 1));
    }

    private void checkSize(Envelope envelope) {
        if (envelope.body().length > maxSize) {
            throw new PublishException(
                    PublishStatus.TOO_LARGE,
                    null,
                    "The body has " + envelope.body().length + " bytes, and the limit is " + maxSize
                            + " (warren.publish.max-size).");
        }
        try {
            if (!envelope.headers().isEmpty() && WireForm.encode(envelope.properties()).length > Headers.MAX_BYTES) {
                throw new PublishException(
                        PublishStatus.TOO_LARGE,
                        null,
                        "The headers are larger than the limit of " + Headers.MAX_BYTES + " bytes.");
            }
        } catch (IllegalArgumentException | ClassCastException e) {
            throw invalid("A header has a value that AMQP cannot carry: " + Texts.reason(e));
        }
    }

    private static byte[] body(OutboundMessage message) {
        try {
            return BodyCodec.encode(message);
        } catch (IllegalArgumentException e) {
            throw invalid(String.valueOf(e.getMessage()));
        }
    }

    private static @Nullable String checkShort(String what, @Nullable String value) {
        if (value != null && !Names.fitsShortString(value)) {
            throw invalid("The " + what + " is longer than the limit of " + Names.SHORT_STRING + " bytes.");
        }
        return value;
    }

    private static PublishException invalid(String detail) {
        return new PublishException(PublishStatus.INVALID, null, detail);
    }
}
