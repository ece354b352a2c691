package dev.warren.broker;

import static java.util.Objects.requireNonNullElse;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ShutdownSignalException;
import dev.warren.PublishException;
import dev.warren.PublishStatus;
import dev.warren.config.Settings;
import jakarta.enterprise.context.RequestScoped;
import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The CDI producer of per-thread channels, for {@code @Inject Channel}. Each request or message gets its own, which only
 * its thread may use: opened at its first use, in confirm mode, on the publishing connection. Nothing done on it is a part of a transaction.
 */
@Singleton
class ChannelProducer {
    private static final Logger LOG = Logger.getLogger(ChannelProducer.class.getName());
    private static final int MAX_CHANNELS = 32;

    private final BrokerConnection connection;
    private final Duration timeout;
    private final Semaphore permits = new Semaphore(MAX_CHANNELS, true);

    @Inject
    ChannelProducer(@Publishing BrokerConnection connection, Settings settings) {
        this.connection = connection;
        this.timeout = settings.publishTimeout();
    }

    @Produces
    @RequestScoped
    Channel produce() {
        connection.problem().ifPresent(problem -> {
            throw refused(problem);
        });
        takePermit();
        try {
            Channel channel = connection.createChannel();
            channel.confirmSelect();
            return (Channel) Proxy.newProxyInstance(
                    Channel.class.getClassLoader(),
                    new Class<?>[] {Channel.class},
                    new ThreadBoundChannel(channel, Thread.currentThread()));
        } catch (IOException | ShutdownSignalException e) {
            permits.release();
            throw refused("No channel to the broker could be opened: " + BrokerErrors.describe(e));
        }
    }

    void dispose(@Disposes Channel injected) {
        Channel channel = ((ThreadBoundChannel) Proxy.getInvocationHandler(injected)).channel();
        try {
            // What the broker has not confirmed may be lost with the channel.
            if (channel.isOpen() && !channel.waitForConfirms(timeout.toMillis())) {
                LOG.warning("The broker refused a message that was published on an injected Channel.");
            }
        } catch (TimeoutException | ShutdownSignalException e) {
            LOG.warning("The broker did not confirm all that was published on an injected Channel.");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            close(channel);
        }
    }

    private void close(Channel channel) {
        try {
            BrokerErrors.closeQuietly(channel);
        } finally {
            permits.release();
        }
    }

    private void takePermit() {
        try {
            if (!permits.tryAcquire(timeout.toNanos(), TimeUnit.NANOSECONDS)) {
                throw refused("All " + MAX_CHANNELS + " injectable channels are in use.");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw refused("The wait for a channel was interrupted.");
        }
    }

    private static PublishException refused(String why) {
        return new PublishException(PublishStatus.NOT_SENT, null, why);
    }

    private record ThreadBoundChannel(Channel channel, Thread owner) implements InvocationHandler {
        @Override
        public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments) throws Throwable {
            if (method.getDeclaringClass() != Object.class
                    && !Thread.currentThread().equals(owner)) {
                throw new IllegalStateException("This Channel belongs to the thread " + owner.getName() + ".");
            }
            // Deliveries would be handled on the thread that reads every publisher's confirms.
            if (method.getName().equals("basicConsume")) {
                throw new UnsupportedOperationException(
                        "An injected Channel is on the publishing connection. Consume with @Handles or @Incoming.");
            }
            try {
                return method.invoke(channel, arguments);
            } catch (InvocationTargetException e) {
                throw requireNonNullElse(e.getCause(), e);
            }
        }
    }
}
