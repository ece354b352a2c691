package example.variants;

import dev.warren.Delivery;
import dev.warren.Handles;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;

/** A handler that writes through JPA. */
@ApplicationScoped
public class Handling {
    @PersistenceContext(unitName = "main")
    EntityManager em;

    @Handles("variant")
    public void handle(Delivery<String> delivery) {
        em.createNativeQuery("insert into probe.note values (?1, ?2)")
                .setParameter(1, delivery.id())
                .setParameter(2, delivery.body())
                .executeUpdate();
    }
}
