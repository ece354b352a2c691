package dev.warren.bench.peers;

import static java.util.Objects.requireNonNull;

import dev.warren.bench.orders.Order;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.springframework.amqp.core.BatchMessageListener;
import org.springframework.amqp.core.Message;
import org.springframework.amqp.rabbit.connection.ConnectionFactory;
import org.springframework.amqp.rabbit.listener.SimpleMessageListenerContainer;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.json.JsonMapper;

/** Spring AMQP and JPA. The container acks when the listener returns, which is after the commit. */
@Component
class SpringListeners {
    private final ConnectionFactory broker;
    private final TransactionTemplate transactions;
    private final JdbcTemplate jdbc;
    private final ObjectReader orders;

    @PersistenceContext
    EntityManager entities;

    SpringListeners(ConnectionFactory broker, TransactionTemplate transactions, JdbcTemplate jdbc, JsonMapper json) {
        this.broker = broker;
        this.transactions = transactions;
        this.jdbc = jdbc;
        this.orders = json.readerFor(Order.class);
    }

    AutoCloseable consume(String queue) {
        SimpleMessageListenerContainer container = new SimpleMessageListenerContainer(broker);
        container.setQueueNames(queue);
        if (queue.equals("spring-batch")) {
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
            container.setMessageListener(this::place);
        }
        container.afterPropertiesSet();
        container.start();
        return container::destroy;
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
