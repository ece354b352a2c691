package dev.warren.bench.orders;

import dev.warren.Delivery;
import dev.warren.Handles;
import dev.warren.MessageType;
import dev.warren.Outbox;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import java.util.List;

/** The work of {@link OrderHandlers}, reached by type, in lists, and through an event. */
@Singleton
public class TypedHandlers {
    public record Cancellation(long orderId) {}

    @MessageType("order.placed")
    public record Placed(Order order) {}

    @PersistenceContext
    EntityManager entities;

    private final Outbox outbox;

    @Inject
    TypedHandlers(Outbox outbox) {
        this.outbox = outbox;
    }

    @Handles(value = "jpa-types", groupCommit = true)
    public void place(Order order) {
        entities.persist(order);
    }

    /** A second method, so that each message's type has to choose. */
    @Handles(value = "jpa-types", groupCommit = true)
    public void cancel(Cancellation cancellation) {
        entities.remove(entities.find(Order.class, cancellation.orderId()));
    }

    @Handles("jpa-list")
    public void placeAll(List<Delivery<Order>> orders) {
        orders.forEach(order -> entities.persist(order.body()));
    }

    @Handles(value = "event-publish", groupCommit = true)
    public void publish(Order order) {
        outbox.publish(new Placed(order));
    }

    @Handles(value = "event-send", groupCommit = true)
    public void send(Order order) {
        outbox.send("subscriber", new Placed(order));
    }

    @Handles(value = "subscriber", groupCommit = true)
    public void onPlaced(Placed placed) {
        entities.persist(placed.order());
    }
}
