package dev.warren.handler;

import com.rabbitmq.client.AMQP;
import dev.warren.Delivery;
import dev.warren.binding.BodyCodec;
import dev.warren.message.DeliveryContext;
import dev.warren.message.Envelope;
import dev.warren.message.Headers;
import jakarta.enterprise.context.control.ActivateRequestContext;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.lang.reflect.Method;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Calls an application's method with a message: binds the body, validates it, and gives the call a request scope. */
@Singleton
public class HandlerInvoker {
    /** Calls the method, and throws what it threw. */
    public interface Call<X extends Throwable> {
        Outcome with(Object argument) throws X;
    }

    /** Null on a server without Bean Validation. */
    private final @Nullable BodyValidator validator;

    @Inject
    HandlerInvoker(Instance<BodyValidator> validators) {
        this(validators.isResolvable() ? validators.get() : null);
    }

    HandlerInvoker(@Nullable BodyValidator validator) {
        this.validator = validator;
    }

    /**
     * Returns the outcome of the call, also if that threw.
     *
     * @throws dev.warren.message.UnreadableMessage if the body is not a valid value of the parameter's type
     */
    @ActivateRequestContext
    public Outcome invoke(InboundMessage message, Method method, HandlerParameter parameter, Call<?> call) {
        Delivery<Object> delivery = bind(message, method, parameter);
        try {
            return deliver(delivery, parameter, call);
        } catch (Throwable thrown) {
            return outcomeOf(thrown, method);
        }
    }

    @ActivateRequestContext
    public <T> T inRequestScope(Callable<T> work) throws Exception {
        return work.call();
    }

    Delivery<Object> bind(InboundMessage message, Method method, HandlerParameter parameter) {
        Object body = BodyCodec.decode(message.envelope(), parameter.bodyType());
        if (validator != null) {
            validator.validate(body, method);
        }
        return delivery(message, body);
    }

    static <X extends Throwable> Outcome deliver(Delivery<Object> delivery, HandlerParameter parameter, Call<X> call)
            throws X {
        DeliveryContext.set(delivery);
        try {
            return call.with(parameter.shape() == HandlerParameter.Shape.BODY ? delivery.body() : delivery);
        } finally {
            DeliveryContext.set(null);
        }
    }

    Outcome outcomeOf(Throwable thrown, Method method) {
        return FailureRules.outcomeOf(validator == null ? thrown : validator.translate(thrown, method), method);
    }

    private static Delivery<Object> delivery(InboundMessage message, Object body) {
        Envelope envelope = message.envelope();
        AMQP.BasicProperties properties = envelope.properties();
        return new Delivery<>(
                body,
                message.queue(),
                message.id(),
                message.key(),
                message.attempt(),
                envelope.exchange(),
                envelope.routingKey(),
                properties.getContentType(),
                properties.getType(),
                properties.getCorrelationId(),
                Headers.plain(envelope.headers()),
                properties.getReplyTo(),
                properties.getTimestamp() == null
                        ? null
                        : properties.getTimestamp().toInstant(),
                properties.getAppId(),
                properties.getUserId());
    }
}
