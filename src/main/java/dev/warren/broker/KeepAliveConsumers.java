package dev.warren.broker;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ShutdownSignalException;
import dev.warren.telemetry.FailureLog;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.logging.Logger;

/**
 * Keeps quorum queues from expiring, which only a consumer can do. Each takes one message and never acks it. They have
 * a connection of their own, since that message may be one that the client cannot decode.
 */
final class KeepAliveConsumers {
    private final BrokerConnection connection;
    private final Map<String, Channel> channels = new HashMap<>();
    private final Set<String> cancelled = ConcurrentHashMap.newKeySet();
    private final FailureLog failures = new FailureLog(Logger.getLogger(KeepAliveConsumers.class.getName()));

    KeepAliveConsumers(BrokerConnection connection) {
        this.connection = connection;
    }

    /** Consumes these queues and no others. */
    void consume(Set<String> queues) {
        Map.copyOf(channels).forEach((queue, channel) -> {
            if (cancelled.remove(queue) || !channel.isOpen() || !queues.contains(queue)) {
                BrokerErrors.closeQuietly(channel);
                channels.remove(queue);
            }
        });
        if (queues.isEmpty()) {
            close();
        } else if (connection.open()) {
            queues.stream().filter(queue -> !channels.containsKey(queue)).forEach(this::subscribe);
        }
    }

    void close() {
        if (connection.isOpen()) {
            connection.close();
        }
    }

    private void subscribe(String queue) {
        try {
            Channel channel = connection.createChannel();
            channels.put(queue, channel);
            channel.basicQos(1);
            channel.basicConsume(queue, false, (tag, delivery) -> {}, tag -> cancelled.add(queue));
        } catch (IOException | ShutdownSignalException e) {
            cancelled.add(queue);
            failures.log("Queue " + queue, "it cannot be kept from expiring: " + BrokerErrors.describe(e), null);
        }
    }
}
