package dev.warren.handler;

import dev.warren.Delivery;
import dev.warren.binding.BodyCodec;
import dev.warren.message.Envelope;
import dev.warren.message.Headers;
import jakarta.enterprise.context.control.ActivateRequestContext;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;

/** Calls an application's method with a message: binds the body, validates it, and gives the call a request scope. */
@Singleton
public class HandlerInvoker {
    /** Calls the method, and throws what it threw. */
    public interface Call {
        Outcome with(Object argument) throws Throwable;
    }

    /** Null on a server without Bean Validation. */
    private final @Nullable BodyValidator validator;

    @Inject
    HandlerInvoker(Instance<BodyValidator> validators) {
        validator = validators.isResolvable() ? validators.get() : null;
    }

    /**
     * Returns the outcome of the call, also if that threw.
     *
     * @param type {@code String}, {@code byte[]}, what JSON-B reads, or a {@link Delivery} of one of those
     * @throws dev.warren.message.UnreadableMessage if the body is not a valid value of that type
     */
    @ActivateRequestContext
    public Outcome invoke(InboundMessage message, Method method, Type type, Call call) {
        Type bodyType = type instanceof ParameterizedType generic && generic.getRawType() == Delivery.class
                ? generic.getActualTypeArguments()[0]
                : type;
        Object body = BodyCodec.decode(message.envelope(), bodyType);
        if (validator != null) {
            validator.validate(body, method);
        }
        try {
            return call.with(bodyType.equals(type) ? body : delivery(message, body));
        } catch (Throwable thrown) {
            return Outcome.thrown(validator == null ? thrown : validator.translate(thrown, method));
        }
    }

    private static Delivery<Object> delivery(InboundMessage message, Object body) {
        Envelope envelope = message.envelope();
        return new Delivery<>(
                body,
                message.queue(),
                message.id(),
                message.key(),
                message.attempt(),
                envelope.exchange(),
                envelope.routingKey(),
                envelope.properties().getContentType(),
                envelope.properties().getType(),
                envelope.properties().getCorrelationId(),
                Headers.plain(envelope.headers()));
    }
}
