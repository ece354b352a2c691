package dev.warren.reactive;

import static java.util.Objects.requireNonNullElse;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import org.eclipse.microprofile.reactive.messaging.Acknowledgment;
import org.eclipse.microprofile.reactive.messaging.Message;
import org.eclipse.microprofile.reactive.messaging.Outgoing;
import org.jspecify.annotations.Nullable;

/** An {@code @Incoming} method on its bean, called as the specification says for its shape. */
final class ChannelMethod {
    final Method method;
    private final Object bean;
    private final boolean takesMessage;
    private final boolean acksItself;
    private final boolean sends;

    ChannelMethod(Method method, Object bean) {
        method.setAccessible(true); // its class need not be public
        this.method = method;
        this.bean = bean;
        Acknowledgment acks = method.getAnnotation(Acknowledgment.class);
        takesMessage = method.getParameterTypes()[0] == Message.class;
        acksItself = takesMessage && (acks == null || acks.value() == Acknowledgment.Strategy.MANUAL);
        sends = method.isAnnotationPresent(Outgoing.class);
    }

    /** Returns the message for the method's outgoing channel, if there is one. Throws what the method threw. */
    @Nullable
    Message<?> call(Message<?> message) throws Throwable {
        try {
            Object result = method.invoke(bean, takesMessage ? message : message.getPayload());
            if (result instanceof CompletionStage<?> stage) {
                // The worker's transaction has to stay open until the ack or nack.
                stage.toCompletableFuture().get();
            }
            if (sends && result != null && !(result instanceof Message)) {
                return message.withPayload(result); // its receiver acks it
            }
            if (!acksItself) {
                message.ack().toCompletableFuture().get();
            }
            return sends ? (Message<?>) result : null;
        } catch (InvocationTargetException | ExecutionException e) {
            throw requireNonNullElse(e.getCause(), e);
        }
    }
}
