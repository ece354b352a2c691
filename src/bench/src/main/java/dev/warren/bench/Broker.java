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
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.zip.GZIPOutputStream;

/** The driver's own connections, on which it is a plain AMQP producer. */
final class Broker {
    private static final int MOST_UNCONFIRMED_BYTES = 32 << 20;
    private static final String DIRECT_REPLY_TO = "amq.rabbitmq.reply-to";

    private interface Count {
        long of(String queue) throws IOException;
    }

    private final boolean randomIds;
    private final Connection connection;
    private final Channel channel;
    private final Channel bulkChannel;
    private final BlockingQueue<byte[]> replies = new LinkedBlockingQueue<>();

    Broker(boolean randomIds) throws Exception {
        this.randomIds = randomIds;
        ConnectionFactory factory = new ConnectionFactory();
        factory.setUri(System.getenv("WARREN_BROKER_URI"));
        connection = factory.newConnection();
        channel = connection.createChannel();
        channel.confirmSelect();
        channel.basicConsume(DIRECT_REPLY_TO, true, (tag, reply) -> replies.add(reply.getBody()), tag -> {});
        // With Nagle's algorithm, many messages share a packet.
        factory.setSocketConfigurator(socket -> socket.setTcpNoDelay(false));
        bulkChannel = factory.newConnection().createChannel();
        bulkChannel.confirmSelect();
    }

    String version() {
        return String.valueOf(connection.getServerProperties().get("version"));
    }

    /** Spring Modulith needs the binding, as it cannot send to the default exchange. */
    void declareQuorum(List<String> queues) throws IOException {
        for (String queue : queues) {
            channel.queueDeclare(queue, true, false, false, Map.of("x-queue-type", "quorum"));
            channel.queueBind(queue, "amq.direct", queue);
        }
    }

    /** Throws if it does not, which closes the channel that asked. */
    boolean exists(String queue) throws Exception {
        Channel spare = connection.createChannel();
        spare.queueDeclarePassive(queue);
        spare.close();
        return true;
    }

    void delete(List<String> queues) throws IOException {
        sum(queues, queue -> channel.queueDelete(queue).getMessageCount());
    }

    void purge(List<String> queues) throws IOException {
        sum(queues, queue -> channel.queuePurge(queue).getMessageCount());
    }

    long ready(List<String> queues) throws IOException {
        return sum(queues, channel::messageCount);
    }

    long consumers(List<String> queues) throws IOException {
        return sum(queues, channel::consumerCount);
    }

    private static long sum(List<String> queues, Count count) throws IOException {
        long sum = 0;
        for (String queue : queues) {
            sum += count.of(queue);
        }
        return sum;
    }

    /** Publishes the backlog as fast as the broker takes it, and returns when all of it is confirmed. */
    void fill(Contender contender, Backlog backlog, IntFunction<String> json) throws Exception {
        long unconfirmed = 0;
        for (int number = 1; number <= backlog.size(); number++) {
            byte[] body = json.apply(number).getBytes(UTF_8);
            AMQP.BasicProperties.Builder properties = properties().type(backlog.type());
            if (backlog.keys() > 0) {
                properties.headers(Map.of("warren-key", "key-" + backlog.key(number)));
            }
            if (backlog.gzip()) {
                properties.contentEncoding("gzip");
                body = gzip(body);
            }
            bulkChannel.basicPublish("", contender.queueFor(number), properties.build(), body);
            unconfirmed += body.length;
            if (unconfirmed > MOST_UNCONFIRMED_BYTES) {
                awaitConfirms();
                unconfirmed = 0;
            }
        }
        awaitConfirms();
    }

    void publish(String queue, String json) throws IOException {
        channel.basicPublish("", queue, properties().build(), json.getBytes(UTF_8));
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

    private static byte[] gzip(byte[] body) throws IOException {
        ByteArrayOutputStream compressed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(compressed)) {
            out.write(body);
        }
        return compressed.toByteArray();
    }

    void awaitConfirms() throws Exception {
        long patience = Duration.ofMinutes(3).toMillis();
        if (!channel.waitForConfirms(patience) || !bulkChannel.waitForConfirms(patience)) {
            throw new IllegalStateException("The broker refused a message");
        }
    }

    private UUID newId() {
        Random random = ThreadLocalRandom.current();
        long high = randomIds ? random.nextLong() : System.currentTimeMillis() << 16 | 0x7000 | random.nextInt(0x1000);
        return new UUID(high, random.nextLong());
    }
}
