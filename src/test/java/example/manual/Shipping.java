package example.manual;

import com.rabbitmq.client.Channel;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import java.io.IOException;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.eclipse.microprofile.reactive.messaging.Outgoing;

/** Ships paid orders, through Reactive Messaging. */
@ApplicationScoped
public class Shipping {
    /** What the label printer reads. */
    public record Label(long orderId, String email) {}

    @PersistenceContext
    EntityManager em;

    @Inject
    Channel channel;

    @Incoming("shipments")
    @Outgoing("labels")
    public Label ship(Payment payment) {
        Order order = em.find(Order.class, payment.orderId());
        order.moveTo("shipped");
        return new Label(order.id, order.email);
    }

    @Incoming("deliveries")
    public void delivered(Label label) {
        em.find(Order.class, label.orderId()).moveTo("delivered");
    }

    public long labelsWaiting() throws IOException {
        return channel.messageCount("labels");
    }
}
