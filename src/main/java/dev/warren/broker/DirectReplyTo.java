package dev.warren.broker;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.ShutdownSignalException;
import dev.warren.message.Texts;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Asks the broker about the requesters that use its direct reply-to. A publish says nothing of them: it is confirmed at
 * once, and returned either always or never, depending on the broker's version.
 */
@Singleton
public class DirectReplyTo {
    private static final long REMEMBER_NANOS = Duration.ofSeconds(1).toNanos();

    public enum Presence {
        PRESENT,
        /** Or the address is malformed. */
        GONE,
        /** The address is an ordinary queue's, or the broker cannot be asked. */
        UNKNOWN
    }

    private final BrokerConnection consuming;
    private final BrokerConnection own;
    private final Declarations broker;
    private final Map<String, Presence> known = new ConcurrentHashMap<>();
    private volatile long forgetAt = System.nanoTime();

    @Inject
    DirectReplyTo(@Consuming BrokerConnection consuming, ConnectionProducer connections) {
        this.consuming = consuming;
        // RabbitMQ closes the connection that asks about a malformed address, and any producer can send one.
        own = connections.create("reply-to");
        broker = new Declarations(own, connections);
    }

    /** Asks about an address once a second at most. */
    public Presence requesterAt(String replyTo) {
        if (!replyTo.startsWith("amq.rabbitmq.reply-to.")) {
            return Presence.UNKNOWN;
        }
        if (System.nanoTime() - forgetAt > 0) {
            forgetAt = System.nanoTime() + REMEMBER_NANOS;
            known.clear();
        }
        return known.computeIfAbsent(replyTo, this::ask);
    }

    public void close() {
        own.close();
    }

    private synchronized Presence ask(String address) {
        try {
            if (!consuming.isOpen() || !own.open()) {
                return Presence.UNKNOWN;
            }
            return broker.depth(address).isPresent() ? Presence.PRESENT : Presence.GONE;
        } catch (IOException e) {
            return brokeTheConnection(e) ? Presence.GONE : Presence.UNKNOWN;
        }
    }

    private static boolean brokeTheConnection(IOException e) {
        for (Throwable cause : Texts.causes(e)) {
            if (cause instanceof ShutdownSignalException signal
                    && signal.getReason() instanceof AMQP.Connection.Close close) {
                return close.getReplyCode() == AMQP.INTERNAL_ERROR;
            }
        }
        return false;
    }
}
