package dev.warren.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** The driver's own connection, on which it is a plain AMQP producer. */
final class Broker {
    private static final int MOST_UNCONFIRMED_BYTES = 32 << 20;
    private static final String DIRECT_REPLY_TO = "amq.rabbitmq.reply-to";

    private final boolean randomIds;
    private final Connection connection;
    private final Channel channel;
    private final BlockingQueue<byte[]> replies = new LinkedBlockingQueue<>();

    Broker(boolean randomIds) throws Exception {
        this.randomIds = randomIds;
        ConnectionFactory factory = new ConnectionFactory();
        factory.setUri(System.getenv("WARREN_BROKER_URI"));
        connection = factory.newConnection();
        channel = connection.createChannel();
        channel.confirmSelect();
        channel.basicConsume(DIRECT_REPLY_TO, true, (tag, reply) -> replies.add(reply.getBody()), tag -> {});
    }

    String version() {
        return String.valueOf(connection.getServerProperties().get("version"));
    }

    void declareQuorum(String queue) throws IOException {
        channel.queueDeclare(queue, true, false, false, Map.of("x-queue-type", "quorum"));
    }

    /** Throws if it does not, which closes the channel that asked. */
    boolean exists(String queue) throws Exception {
        Channel spare = connection.createChannel();
        spare.queueDeclarePassive(queue);
        spare.close();
        return true;
    }

    void delete(String queue) throws IOException {
        channel.queueDelete(queue);
    }

    void purge(String queue) throws IOException {
        channel.queuePurge(queue);
    }

    long ready(String queue) throws IOException {
        return channel.messageCount(queue);
    }

    long consumers(String queue) throws IOException {
        return channel.consumerCount(queue);
    }

    /** Publishes messages 1 to {@code count} as fast as the broker takes them, and returns when all are confirmed. */
    void fill(String queue, int count, IntFunction<String> body) throws Exception {
        fill(queue, null, count, body);
    }

    void fill(String queue, @Nullable String type, int count, IntFunction<String> body) throws Exception {
        long unconfirmed = 0;
        for (int number = 1; number <= count; number++) {
            String json = body.apply(number);
            publish(queue, type, json);
            unconfirmed += json.length();
            if (unconfirmed > MOST_UNCONFIRMED_BYTES) {
                awaitConfirms();
                unconfirmed = 0;
            }
        }
        awaitConfirms();
    }

    void publish(String queue, String json) throws IOException {
        publish(queue, null, json);
    }

    private void publish(String queue, @Nullable String type, String json) throws IOException {
        channel.basicPublish("", queue, properties().type(type).build(), json.getBytes(UTF_8));
    }

    /** Returns the reply. */
    String request(String queue, String json) throws Exception {
        channel.basicPublish("", queue, properties().replyTo(DIRECT_REPLY_TO).build(), json.getBytes(UTF_8));
        return new String(requireNonNull(replies.poll(30, TimeUnit.SECONDS), "No reply came"), UTF_8);
    }

    private AMQP.BasicProperties.Builder properties() {
        return new AMQP.BasicProperties.Builder()
                .deliveryMode(2)
                .contentType("application/json")
                .messageId(newId().toString());
    }

    void publishGzip(String queue, String json) throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(body)) {
            out.write(json.getBytes(UTF_8));
        }
        channel.basicPublish("", queue, properties().contentEncoding("gzip").build(), body.toByteArray());
    }

    void awaitConfirms() throws Exception {
        if (!channel.waitForConfirms(Duration.ofMinutes(3).toMillis())) {
            throw new IllegalStateException("The broker refused a message");
        }
    }

    private UUID newId() {
        Random random = ThreadLocalRandom.current();
        long high = randomIds ? random.nextLong() : System.currentTimeMillis() << 16 | 0x7000 | random.nextInt(0x1000);
        return new UUID(high, random.nextLong());
    }
}
