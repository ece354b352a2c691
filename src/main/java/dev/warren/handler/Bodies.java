package dev.warren.handler;

import dev.warren.Delivery;
import dev.warren.message.Envelope;
import dev.warren.message.Headers;
import dev.warren.message.JsonText;
import dev.warren.message.UnreadableMessage;
import jakarta.json.JsonValue;
import jakarta.json.bind.JsonbException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;

/** Turns a message into the type that application code asks for. */
public final class Bodies {
    private Bodies() {}

    /**
     * Gives {@code String}, {@code byte[]}, what JSON-B reads, or a {@link Delivery} of one of those.
     *
     * @throws UnreadableMessage if the body is no such thing
     */
    public static Object read(InboundMessage job, Type type) {
        if (type instanceof ParameterizedType generic && generic.getRawType() == Delivery.class) {
            return delivery(job, read(job, generic.getActualTypeArguments()[0]));
        }
        Envelope envelope = job.envelope();
        if (type == byte[].class) {
            // The original is stored if the attempt fails, so the handler must not be able to change it.
            return envelope.payload().clone();
        }
        if (type == String.class) {
            return envelope.text();
        }
        // JSON-B alone would stop reading after the first value.
        if (envelope.json().getValueType() == JsonValue.ValueType.NULL) {
            throw new UnreadableMessage("The body is JSON null, not a " + type.getTypeName() + ".");
        }
        try {
            return JsonText.binding().fromJson(envelope.text(), type);
        } catch (JsonbException e) {
            throw new UnreadableMessage("The body cannot be read as " + type.getTypeName() + ": " + e.getMessage());
        }
    }

    public static <T> Delivery<T> delivery(InboundMessage job, T body) {
        Envelope envelope = job.envelope();
        return new Delivery<>(
                body,
                job.queue(),
                job.id(),
                job.key(),
                job.attempt(),
                envelope.exchange(),
                envelope.routingKey(),
                envelope.properties().getContentType(),
                envelope.properties().getType(),
                envelope.properties().getCorrelationId(),
                Headers.plain(envelope.headers()));
    }
}
