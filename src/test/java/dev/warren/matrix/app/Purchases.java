package dev.warren.matrix.app;

import dev.warren.Delivery;
import dev.warren.Handles;
import dev.warren.OutboundMessage;
import dev.warren.Outbox;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;

/** Stores each order through JPA, and passes it on through the outbox. */
@ApplicationScoped
public class Purchases {
    public record Order(int cents, boolean failsOnce) {}

    public record Entry(String id, String queue) {}

    @PersistenceContext
    EntityManager entities;

    @Inject
    Outbox outbox;

    @Handles("shop.orders")
    public void place(Delivery<Order> delivery) {
        outbox.send(OutboundMessage.toQueue("shop.hooks", delivery.body()).withId(delivery.id()));
        store(delivery);
    }

    @Handles(value = "shop.ledger", groupCommit = true)
    public void book(Delivery<Order> delivery) {
        entities.createNativeQuery("insert into ledger (account, cents) values (?1, ?2)")
                .setParameter(1, delivery.key())
                .setParameter(2, delivery.body().cents())
                .executeUpdate();
        store(delivery);
    }

    private void store(Delivery<Order> delivery) {
        Purchase purchase = new Purchase();
        purchase.id = delivery.id();
        purchase.cents = delivery.body().cents();
        purchase.platform = "Java " + Runtime.version() + ", "
                + entities.getDelegate().getClass().getPackageName();
        entities.persist(purchase);
        outbox.send(OutboundMessage.toQueue("shop.audit", new Entry(delivery.id(), delivery.queue())));
        if (delivery.body().failsOnce() && delivery.attempt() == 1) {
            entities.flush();
            throw new IllegalStateException("first attempt");
        }
    }
}
