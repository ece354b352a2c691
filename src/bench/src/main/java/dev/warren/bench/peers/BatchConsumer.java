package dev.warren.bench.peers;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Delivery;
import dev.warren.bench.orders.Order;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.json.JsonMapper;

/** The RabbitMQ client and JDBC alone, as the limit: one round trip and one ack a batch, and no failure handling. */
final class BatchConsumer {
    private static final int THREADS = 4;
    private static final ObjectReader ORDERS = new JsonMapper().readerFor(Order.class);
    private static final String CLAIM_AND_INSERT = """
            with batch as (
                select * from unnest(?::text[], ?::bigint[], ?::text[], ?::bigint[], ?::text[])
                    as batch (message_id, order_id, customer, amount_cents, note)),
            claimed as (
                insert into peer_inbox select message_id from batch on conflict do nothing returning message_id)
            insert into orders select order_id, customer, amount_cents, note from batch
            where message_id in (select message_id from claimed)
            """;

    private BatchConsumer() {}

    static AutoCloseable start(com.rabbitmq.client.Connection broker, List<String> queues) {
        ExecutorService threads = Executors.newFixedThreadPool(THREADS);
        for (int i = 0; i < THREADS; i++) {
            threads.execute(() -> consume(broker, queues));
        }
        return () -> {
            threads.shutdownNow();
            threads.awaitTermination(1, TimeUnit.MINUTES);
        };
    }

    private static void consume(com.rabbitmq.client.Connection broker, List<String> queues) {
        try (Channel channel = broker.createChannel();
                Connection database = PlainClientPeer.connectToDatabase();
                PreparedStatement insert = database.prepareStatement(CLAIM_AND_INSERT)) {
            BlockingQueue<Delivery> prefetched = new LinkedBlockingQueue<>();
            channel.basicQos(2 * Commands.BATCH);
            for (String queue : queues) {
                channel.basicConsume(queue, false, (tag, delivery) -> prefetched.add(delivery), tag -> {});
            }
            while (true) {
                List<Delivery> batch = new ArrayList<>(List.of(prefetched.take()));
                prefetched.drainTo(batch, Commands.BATCH - 1);
                store(insert, batch);
                channel.basicAck(batch.get(batch.size() - 1).getEnvelope().getDeliveryTag(), true);
            }
        } catch (InterruptedException stopped) {
            // The driver has ended the run.
        } catch (IOException | SQLException | TimeoutException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void store(PreparedStatement insert, List<Delivery> batch) throws SQLException {
        Map<String, Order> byId = new LinkedHashMap<>();
        batch.forEach(one -> byId.putIfAbsent(one.getProperties().getMessageId(), ORDERS.readValue(one.getBody())));
        Collection<Order> orders = byId.values();
        insert.setObject(1, byId.keySet().toArray(String[]::new));
        insert.setObject(2, orders.stream().mapToLong(order -> order.orderId).toArray());
        insert.setObject(3, orders.stream().map(order -> order.customer).toArray(String[]::new));
        insert.setObject(
                4, orders.stream().mapToLong(order -> order.amountCents).toArray());
        insert.setObject(5, orders.stream().map(order -> order.note).toArray(String[]::new));
        insert.executeUpdate();
    }
}
