package dev.warren.bench.orders;

import dev.warren.Handles;
import dev.warren.OutboundMessage;
import dev.warren.Outbox;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import java.time.Duration;

@Singleton
public class TimerHandlers {
    @PersistenceContext
    EntityManager entities;

    @Inject
    Outbox outbox;

    @Handles(value = "timers-set", groupCommit = true)
    public void set(Order order) {
        entities.persist(order);
        outbox.send(OutboundMessage.toQueue("jpa", order)
                .withId("due-" + order.orderId)
                .withDelay(Duration.ofDays(1)));
    }

    @Handles(value = "timers-cancel", groupCommit = true)
    public void cancel(Order order) {
        entities.persist(order);
        outbox.cancel("jpa", "due-" + order.orderId);
    }
}
