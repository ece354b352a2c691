package dev.warren.reactive;

import static java.util.Objects.requireNonNullElse;

import jakarta.annotation.Priority;
import jakarta.enterprise.util.AnnotationLiteral;
import jakarta.interceptor.AroundInvoke;
import jakarta.interceptor.Interceptor;
import jakarta.interceptor.InterceptorBinding;
import jakarta.interceptor.InvocationContext;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a method's failure from the runtime, which would log it with whatever it quotes and, for a method that takes a
 * {@code Message}, cancel the channel for good. It lies outside {@code @Transactional} and all other interceptors.
 */
@Interceptor
@FailureInterceptor.Binding
@Priority(Interceptor.Priority.PLATFORM_BEFORE + 1)
class FailureInterceptor {
    static final Binding BINDING = new BindingLiteral();

    /** Applications do not write it: {@link ChannelExtension} adds it. */
    @InterceptorBinding
    @Retention(RetentionPolicy.RUNTIME)
    @interface Binding {}

    private static final class BindingLiteral extends AnnotationLiteral<Binding> implements Binding {
        private static final long serialVersionUID = 1;
    }

    @AroundInvoke
    @Nullable
    Object recordFailure(InvocationContext call) throws Exception {
        ChannelMessage message = ChannelMessage.current();
        if (message == null || !message.enter(call.getMethod())) {
            return call.proceed();
        }
        try {
            Object result = call.proceed();
            if (result instanceof CompletionStage<?> stage) {
                // The worker's transaction has to stay open until the ack or nack.
                stage.toCompletableFuture().get();
            }
            return result;
        } catch (Throwable e) {
            message.fail(e instanceof ExecutionException ? requireNonNullElse(e.getCause(), e) : e);
            // To the runtime, a processor that returns null has nothing to pass on.
            return CompletionStage.class.isAssignableFrom(call.getMethod().getReturnType())
                    ? CompletableFuture.completedFuture(null)
                    : null;
        } finally {
            message.leave();
        }
    }
}
