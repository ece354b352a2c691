package dev.warren.bench.peers;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.DefaultConsumer;
import com.rabbitmq.client.Envelope;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.stream.LongStream;

/** The most that the broker gives a consumer that acks. It only notes each order's number and time of arrival. */
final class NoOpConsumer extends DefaultConsumer implements AutoCloseable {
    /** That of the four consumers of a peer that batches. */
    private static final int PREFETCH = 4 * 2 * Commands.BATCH;

    private static final int NUMBER_OFFSET = "{\"orderId\":".length();

    private final List<String> queues;
    private final LongStream.Builder numbers = LongStream.builder();
    private final LongStream.Builder micros = LongStream.builder();
    private final Semaphore cancelled = new Semaphore(0);
    private long lastTag;

    NoOpConsumer(Connection broker, List<String> queues) throws IOException {
        super(broker.createChannel());
        this.queues = queues;
        getChannel().basicQos(PREFETCH);
        for (String queue : queues) {
            getChannel().basicConsume(queue, false, queue, this);
        }
    }

    @Override
    public void handleDelivery(String tag, Envelope envelope, AMQP.BasicProperties properties, byte[] body)
            throws IOException {
        long number = 0;
        for (int i = NUMBER_OFFSET; body[i] != ','; i++) {
            number = 10 * number + body[i] - '0';
        }
        numbers.add(number);
        micros.add(System.nanoTime() / 1000);
        lastTag = envelope.getDeliveryTag();
        if (lastTag % Commands.BATCH == 0) {
            getChannel().basicAck(lastTag, true);
        }
    }

    /** Comes after the consumer's last delivery. */
    @Override
    public void handleCancelOk(String tag) {
        cancelled.release();
    }

    @Override
    public void close() throws IOException, SQLException, TimeoutException {
        try (Channel channel = getChannel();
                java.sql.Connection database = PlainClientPeer.connectToDatabase();
                PreparedStatement insert = database.prepareStatement("""
                        insert into arrivals
                        select number, to_timestamp(micros / 1e6) from unnest(?::bigint[], ?::bigint[]) as t (number, micros)
                        """)) {
            for (String queue : queues) {
                channel.basicCancel(queue);
            }
            cancelled.acquireUninterruptibly(queues.size());
            if (lastTag % Commands.BATCH != 0) {
                channel.basicAck(lastTag, true);
            }
            insert.setObject(1, numbers.build().toArray());
            insert.setObject(2, micros.build().toArray());
            insert.executeUpdate();
        }
    }
}
