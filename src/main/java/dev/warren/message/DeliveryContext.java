package dev.warren.message;

import dev.warren.CurrentDelivery;
import dev.warren.Delivery;
import dev.warren.OutboundMessage;
import dev.warren.config.Names;
import jakarta.inject.Singleton;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The delivery that each thread is handling. */
@Singleton
public class DeliveryContext implements CurrentDelivery {
    private static final ThreadLocal<@Nullable Delivery<?>> CURRENT = new ThreadLocal<>();

    /** Null ends the delivery. */
    public static void set(@Nullable Delivery<?> delivery) {
        CURRENT.set(delivery);
    }

    /** The message's own correlation id, or else that of the delivery whose handler sends it. */
    public static @Nullable String correlationId(OutboundMessage message) {
        Delivery<?> delivery = CURRENT.get();
        if (message.correlationId() != null || delivery == null) {
            return message.correlationId();
        }
        // Bytes that were not UTF-8 grow when they are decoded, and the handler's send must not fail for that.
        String inherited = delivery.correlationId();
        return inherited != null && Names.fitsShortString(inherited) ? inherited : null;
    }

    @Override
    public Optional<Delivery<?>> get() {
        return Optional.ofNullable(CURRENT.get());
    }
}
