package dev.warren.bench.orders;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import org.eclipse.microprofile.reactive.messaging.Incoming;

/** The work of {@link OrderHandlers}, through Reactive Messaging. */
@ApplicationScoped
public class ChannelHandlers {
    @PersistenceContext
    EntityManager entities;

    @Incoming("channel")
    public void placeAlone(Order order) {
        entities.persist(order);
    }

    @Incoming("channel-group")
    public void placeInGroup(Order order) {
        entities.persist(order);
    }
}
