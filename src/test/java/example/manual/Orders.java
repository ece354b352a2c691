package example.manual;

import dev.warren.Handles;
import dev.warren.Outbox;
import dev.warren.PermanentFailure;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;

/** Takes orders, from the queue {@code purchases} and from {@link Calls}. */
@ApplicationScoped
public class Orders {
    @PersistenceContext
    EntityManager em;

    @Inject
    Outbox outbox;

    @Handles(value = "purchases", groupCommit = true)
    public void place(Order order) {
        if (order.amountCents <= 0) {
            throw new PermanentFailure("amount must be positive");
        }
        em.persist(order);
        outbox.send("email", Receipt.of(order)); // leaves only if this transaction commits
    }
}
