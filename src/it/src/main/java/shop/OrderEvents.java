package shop;

import dev.warren.Handles;
import dev.warren.Outbox;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;

/** Two types on one queue. An order is shipped when it is paid, and cancelled if it is not paid in time. */
@ApplicationScoped
public class OrderEvents {
    static final String QUEUE = "order-events";

    @Inject
    OrderRepository orders;

    @Inject
    Outbox outbox;

    @Handles(QUEUE)
    public void on(OrderPaid paid) {
        outbox.cancel(QUEUE, PaymentDue.messageId(paid.orderId()));
        outbox.send(Parcels.QUEUE, new Parcel(paid.orderId()));
    }

    /** The timer may be on its way already when it is cancelled, so the row decides. */
    @Handles(QUEUE)
    public void on(PaymentDue due) {
        orders.lock(due.orderId()).orElseThrow().settle(Order.State.CANCELLED);
    }
}
