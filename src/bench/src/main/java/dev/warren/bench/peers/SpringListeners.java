package dev.warren.bench.peers;

import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.AMQP;
import dev.warren.bench.orders.Order;
import dev.warren.bench.orders.Receipt;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.springframework.amqp.core.BatchMessageListener;
import org.springframework.amqp.core.Message;
import org.springframework.amqp.rabbit.connection.ConnectionFactory;
import org.springframework.amqp.rabbit.listener.AbstractMessageListenerContainer;
import org.springframework.amqp.rabbit.listener.DirectMessageListenerContainer;
import org.springframework.amqp.rabbit.listener.SimpleMessageListenerContainer;
import org.springframework.amqp.rabbit.listener.api.ChannelAwareMessageListener;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.json.JsonMapper;

/** Spring AMQP and JPA. The container acks when the listener returns, which is after the commit. */
@Component
class SpringListeners {
    private final ConnectionFactory broker;
    private final TransactionTemplate transactions;
    private final JdbcTemplate jdbc;
    private final ObjectReader orders;
    private final ObjectWriter receipts;

    @PersistenceContext
    EntityManager entities;

    SpringListeners(ConnectionFactory broker, TransactionTemplate transactions, JdbcTemplate jdbc, JsonMapper json) {
        this.broker = broker;
        this.transactions = transactions;
        this.jdbc = jdbc;
        this.orders = json.readerFor(Order.class);
        this.receipts = json.writerFor(Receipt.class);
    }

    /** The containers start and stop together, as each waits for its consumers. */
    AutoCloseable consume(List<String> queues) throws InterruptedException {
        List<AbstractMessageListenerContainer> containers =
                queues.stream().map(this::container).toList();
        containers.forEach(AbstractMessageListenerContainer::afterPropertiesSet);
        inParallel(containers, AbstractMessageListenerContainer::start);
        return () -> inParallel(containers, AbstractMessageListenerContainer::destroy);
    }

    private static <T> void inParallel(List<T> items, Consumer<T> action) throws InterruptedException {
        List<Thread> threads = items.stream()
                .map(item -> new Thread(() -> action.accept(item)))
                .toList();
        threads.forEach(Thread::start);
        for (Thread thread : threads) {
            thread.join();
        }
    }

    private AbstractMessageListenerContainer container(String queue) {
        if (queue.startsWith("reply")) {
            return responder(queue);
        }
        SimpleMessageListenerContainer container = new SimpleMessageListenerContainer(broker);
        container.setQueueNames(queue);
        if (queue.startsWith("spring-batch")) {
            container.setConcurrentConsumers(4);
            container.setConsumerBatchEnabled(true);
            container.setBatchSize(Commands.BATCH);
            container.setPrefetchCount(2 * Commands.BATCH);
            // The last batch is not full, and by default would wait a second for more.
            container.setReceiveTimeout(20);
            container.setMessageListener((BatchMessageListener) this::placeAll);
        } else {
            container.setConcurrentConsumers(8);
            container.setPrefetchCount(250);
            if (queue.startsWith("spring-tuned")) {
                // Each message still has its own call and transaction, but several share an ack, as they do in Warren.
                container.setBatchSize(50);
                container.setReceiveTimeout(100);
            }
            container.setMessageListener(this::place);
        }
        return container;
    }

    /** The direct container calls the listener on the client's own thread, which saves each request a hand-over. */
    private DirectMessageListenerContainer responder(String queue) {
        DirectMessageListenerContainer container = new DirectMessageListenerContainer(broker);
        container.setQueueNames(queue);
        container.setConsumersPerQueue(8);
        container.setPrefetchCount(250);
        container.setMessageListener((ChannelAwareMessageListener) (request, channel) -> requireNonNull(channel)
                .basicPublish(
                        "",
                        request.getMessageProperties().getReplyTo(),
                        new AMQP.BasicProperties.Builder()
                                .contentType("application/json")
                                .correlationId(id(request))
                                .build(),
                        transactions.execute(status -> placeAndReply(request))));
        return container;
    }

    /** The reply is stored with the id, so that a repeat gets it too. */
    private byte[] placeAndReply(Message request) {
        String id = id(request);
        if (jdbc.update("insert into peer_inbox values (?) on conflict do nothing", id) == 0) {
            return requireNonNull(
                    jdbc.queryForObject("select reply from peer_inbox where message_id = ?", byte[].class, id));
        }
        Order order = orders.readValue(request.getBody());
        entities.persist(order);
        byte[] reply = receipts.writeValueAsBytes(new Receipt(order.orderId));
        // Unlike an update, an upsert uses the index even if its plan was made while the table was empty.
        jdbc.update("""
                insert into peer_inbox (message_id, reply) values (?, ?)
                on conflict (message_id) do update set reply = excluded.reply
                """, id, reply);
        return reply;
    }

    private void place(Message message) {
        transactions.executeWithoutResult(status -> {
            if (jdbc.update("insert into peer_inbox values (?) on conflict do nothing", id(message)) == 1) {
                entities.persist(orders.readValue(message.getBody()));
            }
        });
    }

    private void placeAll(List<Message> messages) {
        String[] ids = messages.stream().map(SpringListeners::id).toArray(String[]::new);
        transactions.executeWithoutResult(status -> {
            Set<String> claimed = new HashSet<>(jdbc.queryForList(
                    "insert into peer_inbox select unnest(?::text[]) on conflict do nothing returning message_id",
                    String.class,
                    (Object) ids));
            for (Message message : messages) {
                if (claimed.remove(id(message))) {
                    entities.persist(orders.readValue(message.getBody()));
                }
            }
        });
    }

    private static String id(Message message) {
        return requireNonNull(message.getMessageProperties().getMessageId());
    }
}
