package dev.warren.bench.orders;

import dev.warren.Handles;
import jakarta.inject.Singleton;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;

@Singleton
public class OrderHandlers {
    @PersistenceContext
    EntityManager entities;

    @Handles("jpa")
    public void placeAlone(Order order) {
        entities.persist(order);
    }

    @Handles("reply")
    public Receipt placeAndReply(Order order) {
        entities.persist(order);
        return new Receipt(order.orderId);
    }

    @Handles(value = "jpa-group", groupCommit = true)
    public void placeInGroup(Order order) {
        entities.persist(order);
    }
}
