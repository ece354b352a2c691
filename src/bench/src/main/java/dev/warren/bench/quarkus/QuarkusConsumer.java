package dev.warren.bench.quarkus;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.warren.bench.orders.Order;
import dev.warren.bench.peers.Commands;
import io.smallrye.reactive.messaging.annotations.Blocking;
import io.smallrye.reactive.messaging.rabbitmq.IncomingRabbitMQMetadata;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Startup;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.transaction.Transactional;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.util.concurrent.CountDownLatch;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.hibernate.Session;

/** SmallRye's RabbitMQ connector and JPA. The connector acks when the method returns, which is after the commit. */
@Singleton
public class QuarkusConsumer {
    private static final ObjectReader ORDERS = new ObjectMapper().readerFor(Order.class);

    private final Session session;

    /** The connector cannot cancel its subscription and take it up again, so the workers wait here between runs. */
    private volatile CountDownLatch started = new CountDownLatch(1);

    @Inject
    QuarkusConsumer(Session session) {
        this.session = session;
    }

    void obeyCommands(@Observes Startup startup) {
        new Thread(() -> Commands.obey(queues -> {
                    started.countDown();
                    return () -> started = new CountDownLatch(1);
                }))
                .start();
    }

    @Incoming("orders")
    @Blocking(value = "orders", ordered = false)
    public void receive(byte[] body, IncomingRabbitMQMetadata metadata) throws IOException, InterruptedException {
        started.await();
        place(metadata.getMessageId().orElseThrow(), ORDERS.readValue(body));
    }

    /** Quarkus also intercepts a bean's calls to itself. */
    @Transactional
    void place(String id, Order order) {
        boolean claimed = session.doReturningWork(connection -> {
            try (PreparedStatement claim =
                    connection.prepareStatement("insert into peer_inbox values (?) on conflict do nothing")) {
                claim.setString(1, id);
                return claim.executeUpdate() == 1;
            }
        });
        if (claimed) {
            session.persist(order);
        }
    }
}
