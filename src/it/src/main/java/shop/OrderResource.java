package shop;

import dev.warren.Outbox;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.transaction.Transactional;
import jakarta.ws.rs.ClientErrorException;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;

/** Shows an order, and takes its payment. */
@Path("orders/{id}")
@Produces(MediaType.APPLICATION_JSON)
@ApplicationScoped
@Transactional
public class OrderResource {
    @Inject
    OrderRepository orders;

    @Inject
    Outbox outbox;

    @GET
    public OrderStatus status(@PathParam("id") long id) {
        return orders.lock(id).orElseThrow(NotFoundException::new).status();
    }

    @POST
    @Path("payment")
    public OrderStatus pay(@PathParam("id") long id) {
        Order order = orders.lock(id).orElseThrow(NotFoundException::new);
        if (!order.settle(Order.State.PAID)) {
            throw new ClientErrorException(Response.Status.CONFLICT);
        }
        outbox.publish(new OrderPaid(id)); // leaves only if this transaction commits
        return order.status();
    }
}
