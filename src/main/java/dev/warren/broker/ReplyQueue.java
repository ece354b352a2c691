package dev.warren.broker;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ShutdownSignalException;
import dev.warren.PublishException;
import dev.warren.PublishStatus;
import dev.warren.message.Envelope;
import dev.warren.message.Ids;
import dev.warren.message.Requester;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The exclusive queue on which this instance receives the replies to its own requests, declared for the first of them.
 * Direct reply-to would need every request to be published on the one channel that consumes.
 */
@Singleton
public class ReplyQueue {
    private static final int MAX_WAITING = 10_000;

    private final BrokerConnection connection;
    private final Map<String, CompletableFuture<Optional<Envelope>>> waiting = new ConcurrentHashMap<>();
    private volatile @Nullable String name;

    @Inject
    ReplyQueue(@Consuming BrokerConnection connection) {
        this.connection = connection;
    }

    /**
     * Has {@code reply} completed with the reply that carries this token or correlation id; or as empty, if the time
     * runs out or the queue is lost.
     *
     * @return the request's {@code reply_to}
     */
    public String expect(String key, CompletableFuture<Optional<Envelope>> reply, Duration timeout) {
        if (waiting.size() >= MAX_WAITING) {
            throw new PublishException(
                    PublishStatus.NOT_SENT, null, MAX_WAITING + " requests are waiting for their replies already.");
        }
        if (waiting.putIfAbsent(key, reply) != null) {
            throw new PublishException(
                    PublishStatus.INVALID, null, "Another request with this correlation id is waiting for its reply.");
        }
        var unused = reply.completeOnTimeout(
                        Optional.empty(), TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS)
                .whenComplete((result, failure) -> waiting.remove(key, reply));
        try {
            return declare();
        } catch (IOException e) {
            reply.complete(Optional.empty());
            throw new PublishException(
                    PublishStatus.NOT_SENT,
                    null,
                    connection
                            .problem()
                            .orElse("The queue for replies cannot be declared: " + BrokerErrors.describe(e)));
        }
    }

    /** Ends every wait. The next request declares a new queue. */
    public void release() {
        name = null;
        waiting.values().forEach(reply -> reply.complete(Optional.empty()));
    }

    private synchronized String declare() throws IOException {
        String current = name;
        if (current != null) {
            return current;
        }
        // A new name each time, as the broker may not have noticed yet that the last one's connection is dead.
        String queue = BrokerLayout.REPLIES + Ids.next();
        Channel channel = connection.createChannel();
        try {
            channel.queueDeclare(queue, false, true, true, Map.of("x-queue-type", "classic"));
            name = queue;
            channel.basicConsume(
                    queue,
                    true,
                    (tag, delivery) -> receive(new Envelope("", queue, delivery.getProperties(), delivery.getBody())),
                    tag -> lost(queue),
                    (tag, signal) -> lost(queue));
            return queue;
        } catch (IOException | ShutdownSignalException e) {
            name = null;
            BrokerErrors.closeQuietly(channel);
            throw new IOException(e);
        }
    }

    private void lost(String queue) {
        if (queue.equals(name)) {
            release();
        }
    }

    private void receive(Envelope reply) {
        Optional.ofNullable(reply.header(Requester.TOKEN))
                .or(() -> Optional.ofNullable(reply.properties().getCorrelationId()))
                .map(waiting::remove)
                .ifPresent(requester -> requester.complete(Optional.of(reply)));
    }
}
