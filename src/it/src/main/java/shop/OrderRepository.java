package shop;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.EntityManager;
import jakarta.persistence.LockModeType;
import jakarta.persistence.PersistenceContext;
import java.util.Optional;

/** Stores orders, in the caller's transaction. */
@ApplicationScoped
public class OrderRepository {
    @PersistenceContext
    EntityManager em;

    public Order add(Order order) {
        em.persist(order);
        return order;
    }

    /** Locks the row until the transaction ends, so that a payment and its timer take turns. */
    public Optional<Order> lock(long id) {
        return Optional.ofNullable(em.find(Order.class, id, LockModeType.PESSIMISTIC_WRITE));
    }
}
