package dev.warren.reactive;

import static java.util.Objects.requireNonNullElse;

import jakarta.annotation.Priority;
import jakarta.interceptor.AroundInvoke;
import jakarta.interceptor.Interceptor;
import jakarta.interceptor.InvocationContext;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a method's failure from the runtime, which would log it with whatever it quotes and, for a method that takes a
 * {@code Message}, cancel the channel for good. It lies outside {@code @Transactional} and all other interceptors.
 */
@Interceptor
@Guarded
@Priority(Interceptor.Priority.PLATFORM_BEFORE + 1)
public class Guard {
    @AroundInvoke
    @Nullable
    Object guard(InvocationContext call) throws Exception {
        ChannelMessage passage = ChannelMessage.current();
        if (passage == null || !passage.enter(call.getMethod())) {
            return call.proceed();
        }
        try {
            Object result = call.proceed();
            if (result instanceof CompletionStage<?> stage) {
                // The worker's transaction has to stay open until the verdict.
                stage.toCompletableFuture().get();
            }
            return result;
        } catch (Throwable e) {
            passage.fail(e instanceof ExecutionException ? requireNonNullElse(e.getCause(), e) : e);
            // To the runtime, a processor that gives null has nothing to pass on.
            return CompletionStage.class.isAssignableFrom(call.getMethod().getReturnType())
                    ? CompletableFuture.completedFuture(null)
                    : null;
        } finally {
            passage.leave();
        }
    }
}
