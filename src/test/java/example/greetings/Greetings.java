package example.greetings;

import dev.warren.Handles;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;

@ApplicationScoped
public class Greetings {
    public record Greeting(String name) {}

    @PersistenceContext
    EntityManager em;

    @Handles("greetings")
    public void store(Greeting greeting) {
        em.createNativeQuery("insert into greetings values (?1)")
                .setParameter(1, greeting.name())
                .executeUpdate();
    }
}
