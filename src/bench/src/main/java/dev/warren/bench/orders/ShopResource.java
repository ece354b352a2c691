package dev.warren.bench.orders;

import dev.warren.Outbox;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.transaction.Transactional;
import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.Application;
import jakarta.ws.rs.core.Response;
import java.util.Set;

/** An application's own endpoint, which stores a purchase and sends its order in one transaction. */
@Path("purchases/{queue}")
@ApplicationScoped
public class ShopResource {
    @ApplicationPath("shop")
    public static class Shop extends Application {
        @Override
        public Set<Class<?>> getClasses() {
            return Set.of(ShopResource.class);
        }
    }

    @PersistenceContext
    EntityManager entities;

    @Inject
    Outbox outbox;

    @POST
    @Transactional
    public Response purchase(@PathParam("queue") String queue, Order order) {
        entities.persist(Purchase.of(order));
        outbox.send(queue, order);
        return Response.accepted().build();
    }
}
