package dev.warren.handler;

import jakarta.enterprise.context.control.ActivateRequestContext;
import jakarta.inject.Singleton;
import java.util.concurrent.Callable;

/** Gives application code a request scope of its own for each message. */
@Singleton
public class RequestScope {
    @ActivateRequestContext
    public <T> T call(Callable<T> work) throws Exception {
        return work.call();
    }
}
