package dev.warren;

import java.util.Optional;

/** Tells an interceptor, or any bean that a handler calls, which message is being handled. Inject it in any scope. */
public interface CurrentDelivery {
    /**
     * The message whose handler method is running on this thread. Empty anywhere else, and in a method that takes a list
     * of deliveries.
     */
    Optional<Delivery<?>> get();
}
