package example.manual;

import dev.warren.OutboundMessage;
import dev.warren.client.UnconfirmedException;
import dev.warren.client.WarrenClient;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import org.eclipse.microprofile.rest.client.inject.RestClient;

/** Asks the warehouse, which has a Warren of its own, for more of an article. */
@Path("restocks")
@ApplicationScoped
public class Warehouse {
    @Inject
    @RestClient
    WarrenClient warren;

    @POST
    public String restock(String article) {
        OutboundMessage message = OutboundMessage.toQueue("restock", article);
        try {
            return warren.publish(message);
        } catch (UnconfirmedException e) {
            return warren.publish(message.withId(e.id())); // takes effect once, even if both arrive
        }
    }
}
