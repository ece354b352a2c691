package dev.warren.broker;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.MessageProperties;
import com.rabbitmq.client.ShutdownSignalException;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the text of the alert about the database, as the one message of a queue. An exclusive queue beside it is its lock.
 * For one thread.
 */
@Singleton
public class AlertQueue {
    private static final String PREFIX = "warren.alerts.";
    private static final long TIMEOUT_MILLIS = 5_000;
    private static final Map<String, Object> ARGUMENTS = Map.of(
            "x-queue-type",
            "quorum",
            "x-expires",
            Duration.ofDays(7).toMillis(),
            "x-delivery-limit",
            Integer.MAX_VALUE);

    private final BrokerConnection consuming;
    private final BrokerConnection publishing;
    private final Declarations declarations;
    private @Nullable Channel lock;
    private String text = "";
    private @Nullable String failure;

    @Inject
    AlertQueue(
            @Consuming BrokerConnection consuming, @Publishing BrokerConnection publishing, Declarations declarations) {
        this.consuming = consuming;
        this.publishing = publishing;
        this.declarations = declarations;
    }

    /** Why this instance cannot consume or publish at all. */
    public Optional<String> brokerProblem() {
        return consuming.problem().or(publishing::problem);
    }

    /** Why it cannot use this queue. */
    public Optional<String> problem() {
        return brokerProblem().or(() -> Optional.ofNullable(failure));
    }

    /** The text, or nothing if the lock cannot be had. If it is empty and not {@code wanted}, no lock is kept. */
    public Optional<String> acquire(String name, boolean wanted) {
        if (brokerProblem().isPresent()) {
            return Optional.empty();
        }
        try {
            boolean locked = lock != null && lock.isOpen();
            if (!wanted && (locked ? text.isEmpty() : stored(name) == 0)) {
                unlock();
            } else if (!locked) {
                lockAndRead(name);
            }
            failure = null;
            return Optional.of(text);
        } catch (IOException | ShutdownSignalException | TimeoutException | InterruptedException e) {
            if (BrokerErrors.channelCode(e) != AMQP.RESOURCE_LOCKED) {
                throw failed(e);
            }
            failure = null;
            return Optional.empty();
        }
    }

    public void save(String name, String newText) {
        try {
            write(name, newText);
        } catch (IOException | ShutdownSignalException | TimeoutException | InterruptedException e) {
            throw failed(e);
        }
    }

    private long stored(String name) throws IOException {
        declarations.queue(PREFIX + name, false, false, ARGUMENTS);
        return declarations.depth(PREFIX + name).map(Declarations.Depth::ready).orElse(0L);
    }

    private void lockAndRead(String name) throws IOException, TimeoutException, InterruptedException {
        Channel channel = consuming.createChannel();
        lock = channel;
        String lockName = PREFIX + name + ".lock";
        channel.queueDeclare(lockName, false, true, true, Map.of("x-queue-type", "classic"));
        // With a consumer, the queue is deleted as soon as this channel closes.
        channel.basicQos(1);
        channel.basicConsume(lockName, (tag, nothing) -> {}, tag -> {});
        text = "";
        if (stored(name) > 0) {
            BlockingQueue<byte[]> received = new LinkedBlockingQueue<>();
            String consumer =
                    channel.basicConsume(PREFIX + name, true, (tag, one) -> received.add(one.getBody()), tag -> {});
            byte[] body = received.poll(TIMEOUT_MILLIS, TimeUnit.MILLISECONDS);
            if (body == null) {
                throw new TimeoutException("its message did not arrive");
            }
            channel.basicCancel(consumer);
            write(name, new String(body, UTF_8));
        }
    }

    private void write(String name, String newText) throws IOException, TimeoutException, InterruptedException {
        if (lock == null || !lock.isOpen()) {
            throw new IOException("its lock was lost");
        }
        lock.queuePurge(PREFIX + name);
        if (!newText.isEmpty()) {
            try (Channel channel = publishing.createChannel()) {
                channel.confirmSelect();
                channel.basicPublish("", PREFIX + name, MessageProperties.PERSISTENT_BASIC, newText.getBytes(UTF_8));
                channel.waitForConfirmsOrDie(TIMEOUT_MILLIS);
            }
        }
        text = newText;
    }

    private IllegalStateException failed(Exception e) {
        unlock();
        if (e instanceof InterruptedException) {
            Thread.currentThread().interrupt();
        }
        failure = "The broker does not keep the queue for alerts: " + BrokerErrors.describe(e);
        return new IllegalStateException(failure);
    }

    private void unlock() {
        Optional.ofNullable(lock).ifPresent(BrokerErrors::closeQuietly);
        lock = null;
        text = "";
    }
}
