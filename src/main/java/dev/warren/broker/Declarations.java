package dev.warren.broker;

import static dev.warren.broker.BrokerErrors.rethrowUnless;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.BuiltinExchangeType;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.DefaultConsumer;
import com.rabbitmq.client.ShutdownSignalException;
import dev.warren.config.QueueSettings;
import dev.warren.message.Headers;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Declares and inspects on one long-lived channel, which it replaces whenever the broker closes it over a refusal. */
@Singleton
public class Declarations {
    /** Ready messages and consumers. */
    public record Depth(long ready, int consumers) {}

    private interface Call<T> {
        T on(Channel channel) throws IOException;
    }

    private final BrokerConnection connection;
    private final ConnectionProducer connections;
    private @Nullable Channel channel;

    @Inject
    Declarations(@Consuming BrokerConnection connection, ConnectionProducer connections) {
        this.connection = connection;
        this.connections = connections;
    }

    /** Empty if there is no such queue. */
    public Optional<Depth> depth(String queue) throws IOException {
        try {
            AMQP.Queue.DeclareOk found = call(open -> open.queueDeclarePassive(queue));
            return Optional.of(new Depth(Integer.toUnsignedLong(found.getMessageCount()), found.getConsumerCount()));
        } catch (IOException e) {
            rethrowUnless(AMQP.NOT_FOUND, e);
            return Optional.empty();
        }
    }

    /** The arguments with which Warren declares this queue on this broker. */
    public Map<String, Object> arguments(QueueSettings queue) {
        return BrokerLayout.arguments(queue, version().honoursLazyQueues());
    }

    BrokerVersion version() {
        return connection.version();
    }

    /** Returns the broker's description of the difference, if the queue exists with other arguments. It is left as it is. */
    Optional<String> queue(String name, boolean exclusive, boolean autoDelete, Map<String, Object> arguments)
            throws IOException {
        try {
            call(open -> open.queueDeclare(name, true, exclusive, autoDelete, arguments));
            return Optional.empty();
        } catch (IOException e) {
            rethrowUnless(AMQP.PRECONDITION_FAILED, e);
            if (depth(name).isEmpty()) {
                throw e;
            }
            String difference = BrokerErrors.describe(e);
            Set<String> optional = BrokerLayout.optionalArguments(name);
            Map<String, Object> required = new TreeMap<>(arguments);
            return optional.stream().anyMatch(difference::contains)
                            && required.keySet().removeAll(optional)
                    ? queue(name, exclusive, autoDelete, required)
                    : Optional.of(difference);
        }
    }

    /** On a connection of its own, since a broker without the plugin answers by closing the connection. */
    void hashExchangeIfMissing(String name) throws IOException {
        if (exchangeExists(name)) {
            return;
        }
        BrokerConnection separate = connections.create("declare");
        try {
            separate.open();
            separate.createChannel().exchangeDeclare(name, "x-consistent-hash", true);
        } catch (IOException e) {
            if (BrokerErrors.describe(e).contains("x-consistent-hash")) {
                throw new IOException(
                        "shards needs a plugin; on each node run: rabbitmq-plugins enable rabbitmq_consistent_hash_exchange");
            }
            throw e;
        } finally {
            separate.close();
        }
    }

    void bind(String queue, String exchange, String pattern) throws IOException {
        call(open -> open.queueBind(queue, exchange, pattern));
    }

    /**
     * Declares the exchange only if it is missing; one that exists is used whatever its type. The binding comes first,
     * since asking for an exchange can need more permission than binding to it.
     */
    void bind(String queue, String exchange, String pattern, BuiltinExchangeType typeIfMissing) throws IOException {
        try {
            bind(queue, exchange, pattern);
        } catch (IOException e) {
            rethrowUnless(AMQP.NOT_FOUND, e);
            call(open -> open.exchangeDeclare(exchange, typeIfMissing, true));
            bind(queue, exchange, pattern);
        }
    }

    /** Binds the queue to {@link BrokerLayout#REPLAY}, and returns the broker's refusal if there is one. */
    public Optional<String> bindForReplay(String queue) throws IOException {
        try {
            call(open -> open.exchangeDeclare(BrokerLayout.REPLAY, BuiltinExchangeType.HEADERS, true));
            call(open -> open.queueBind(queue, BrokerLayout.REPLAY, "", Map.of(Headers.REPLAY_TO, queue)));
            return Optional.empty();
        } catch (IOException e) {
            if (BrokerErrors.channelCode(e) == 0) {
                throw e;
            }
            return Optional.of(BrokerErrors.describe(e));
        }
    }

    /** AMQP does not tell a queue's type, but only a stream accepts this consumer. */
    boolean isStream(String queue) throws IOException {
        Channel probe = connection.createChannel();
        try {
            probe.basicQos(1);
            probe.basicConsume(queue, false, Map.of("x-stream-offset", "next"), new DefaultConsumer(probe));
            return true;
        } catch (IOException | ShutdownSignalException e) {
            rethrowUnless(AMQP.PRECONDITION_FAILED, new IOException(e));
            return false;
        } finally {
            BrokerErrors.closeQuietly(probe);
        }
    }

    /** Succeeds too if the binding, its queue or its exchange does not exist. */
    void unbind(String queue, String exchange, String pattern) throws IOException {
        call(open -> open.queueUnbind(queue, exchange, pattern));
    }

    private boolean exchangeExists(String name) throws IOException {
        try {
            call(open -> open.exchangeDeclarePassive(name));
            return true;
        } catch (IOException e) {
            rethrowUnless(AMQP.NOT_FOUND, e);
            return false;
        }
    }

    private synchronized <T> T call(Call<T> call) throws IOException {
        Channel open = channel != null && channel.isOpen() ? channel : connection.createChannel();
        channel = null;
        try {
            T result = call.on(open);
            channel = open;
            return result;
        } catch (IOException | ShutdownSignalException e) {
            // After a time-out the channel is still open, and the late reply would pass for the next call's.
            BrokerErrors.closeQuietly(open);
            throw new IOException(e);
        }
    }
}
