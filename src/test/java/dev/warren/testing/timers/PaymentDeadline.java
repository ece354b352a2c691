package dev.warren.testing.timers;

import static jakarta.persistence.LockModeType.PESSIMISTIC_WRITE;

import dev.warren.Handles;
import dev.warren.OutboundMessage;
import dev.warren.Outbox;
import dev.warren.testing.timers.Purchase.State;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import java.time.Duration;

/** The manual's example: an order is cancelled unless it is paid in 30 minutes. */
@ApplicationScoped
public class PaymentDeadline {
    public record OrderEvent(long orderId) {}

    @PersistenceContext
    EntityManager em;

    @Inject
    Outbox outbox;

    @Handles("orders-placed")
    public void place(OrderEvent order) {
        em.persist(new Purchase(order.orderId()));
        outbox.send(OutboundMessage.toQueue("orders-unpaid", order)
                .withId("due-" + order.orderId())
                .withDelay(Duration.ofMinutes(30)));
    }

    @Handles("orders-paid")
    public void pay(OrderEvent order) {
        Purchase purchase = em.find(Purchase.class, order.orderId(), PESSIMISTIC_WRITE);
        if (purchase == null) {
            throw new IllegalStateException("The order has not arrived yet"); // is retried
        } else if (purchase.isOpen()) {
            purchase.setState(State.PAID);
            outbox.cancel("orders-unpaid", "due-" + order.orderId());
        } else {
            outbox.send("refunds", order);
        }
    }

    @Handles("orders-unpaid")
    public void expire(OrderEvent order) {
        Purchase purchase = em.find(Purchase.class, order.orderId(), PESSIMISTIC_WRITE);
        if (purchase.isOpen()) {
            purchase.setState(State.CANCELLED);
        }
    }
}
