package shop;

import dev.warren.Handles;
import dev.warren.Outbox;
import dev.warren.PermanentFailure;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.time.Duration;

/** Takes orders. The row, the timer and the reply commit together, once for each message id. */
@ApplicationScoped
public class Orders {
    @Inject
    OrderRepository orders;

    @Inject
    Outbox outbox;

    @Handles("orders")
    public OrderStatus place(NewOrder placed) {
        Order order = orders.lock(placed.orderId()).orElseGet(() -> create(placed));
        if (order.amountCents() != placed.amountCents()) {
            throw new PermanentFailure("order " + placed.orderId() + " exists, with another amount");
        }
        return order.status();
    }

    private Order create(NewOrder placed) {
        outbox.send(PaymentDue.in(Duration.ofMinutes(30), placed.orderId()));
        return orders.add(new Order(placed));
    }
}
