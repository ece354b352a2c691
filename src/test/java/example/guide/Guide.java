package example.guide;

import dev.warren.CurrentDelivery;
import dev.warren.Delivery;
import dev.warren.Handles;
import dev.warren.MessageType;
import dev.warren.OutboundMessage;
import dev.warren.Outbox;
import dev.warren.PermanentFailure;
import dev.warren.Publisher;
import dev.warren.RetryLater;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.validation.constraints.Positive;
import java.io.IOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The examples of docs/java.md, which the build compiles. */
public final class Guide {
    private Guide() {}

    @MessageType("order.placed")
    public record OrderPlaced(@Positive long orderId, long amountCents) {}

    @MessageType("order.paid")
    public record OrderPaid(long orderId) {}

    @MessageType("order.released")
    public record OrderReleased(long orderId) {}

    public record Receipt(long orderId) {}

    public record Reading(String sensor, double value) {}

    public static class Order {
        boolean paid;

        Order(OrderPlaced placed) {
            paid = placed.amountCents() == 0;
        }
    }

    public static class CardDeclined extends Exception {
        private static final long serialVersionUID = 1;
    }

    interface Bank {
        boolean isReviewing(long orderId) throws ConnectException;

        void charge(String idempotencyKey, long amountCents) throws ConnectException, CardDeclined;
    }

    @ApplicationScoped
    public static class Orders {
        @PersistenceContext
        EntityManager em;

        @Inject
        Outbox outbox;

        @Handles("orders")
        public void place(OrderPlaced placed) {
            if (placed.amountCents() < 0) {
                throw new PermanentFailure("the amount is negative");
            }
            em.persist(new Order(placed));
            outbox.send("receipts", new Receipt(placed.orderId())); // leaves only if this transaction commits
        }
    }

    @ApplicationScoped
    public static class Others {
        @PersistenceContext
        EntityManager em;

        @Inject
        Outbox outbox;

        @Inject
        Publisher publisher;

        @Inject
        Bank bank;

        @Inject
        com.rabbitmq.client.Channel channel;

        @Handles("order-events")
        public void on(OrderPlaced placed) {
            em.persist(new Order(placed));
        }

        @Handles("order-events")
        public void on(OrderPaid paid) {
            em.find(Order.class, paid.orderId()).paid = true;
            outbox.publish(new OrderReleased(paid.orderId()));
        }

        @Handles(value = "charges", permanent = CardDeclined.class, outage = ConnectException.class)
        public void charge(Delivery<OrderPlaced> order) throws ConnectException, CardDeclined {
            if (bank.isReviewing(order.body().orderId())) {
                throw new RetryLater(Duration.ofMinutes(10), "the bank is reviewing the order");
            }
            bank.charge(order.id(), order.body().amountCents());
        }

        @Handles("readings")
        public void store(List<Delivery<Reading>> readings) {
            readings.forEach(reading -> em.persist(reading.body()));
        }

        @Inject
        CurrentDelivery current;

        public Optional<Object> tenant() {
            return current.get().map(delivery -> delivery.headers().get("tenant"));
        }

        public String record(String page) {
            return publisher.send(OutboundMessage.toQueue("page-views", page).withType("viewed"));
        }

        public long labelsWaiting() throws IOException {
            return channel.messageCount("labels");
        }
    }
}
