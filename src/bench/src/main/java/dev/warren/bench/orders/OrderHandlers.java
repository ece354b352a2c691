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

    @Handles("slow-ordered")
    public void placeSlowlyInOrder(Order order) throws InterruptedException {
        placeSlowly(order);
    }

    @Handles("slow-unordered")
    public void placeSlowlyInAnyOrder(Order order) throws InterruptedException {
        placeSlowly(order);
    }

    private void placeSlowly(Order order) throws InterruptedException {
        Thread.sleep(50);
        entities.persist(order);
    }
}
