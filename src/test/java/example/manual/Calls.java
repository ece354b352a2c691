package example.manual;

import dev.warren.PermanentFailure;
import jakarta.annotation.Resource;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Inject;
import jakarta.transaction.Transactional;
import jakarta.ws.rs.BadRequestException;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import javax.sql.DataSource;

/** Lets the tests call the manual's examples. */
@Path("/")
@ApplicationScoped
public class Calls {
    @Produces
    @Resource(lookup = "jdbc/shop")
    DataSource dataSource;

    @Inject
    Orders orders;

    @Inject
    PageViews pageViews;

    @Inject
    Shipping shipping;

    @POST
    @Path("purchases")
    @Consumes(MediaType.APPLICATION_JSON)
    @Transactional
    public Response place(Order order) {
        try {
            orders.place(order);
        } catch (PermanentFailure refused) {
            throw new BadRequestException(refused);
        }
        return Response.status(Response.Status.CREATED).build();
    }

    @POST
    @Path("page-views")
    public String viewed(String page) {
        return pageViews.record(page);
    }

    @GET
    @Path("labels/waiting")
    public String labelsWaiting() throws IOException {
        return Long.toString(shipping.labelsWaiting());
    }
}
