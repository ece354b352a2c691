package shop;

import static dev.warren.test.HandlerResult.Outcome.DEAD_LETTER;
import static dev.warren.test.HandlerResult.Outcome.OUTAGE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.warren.OutboundMessage;
import dev.warren.test.HandlerResult;
import dev.warren.test.HandlerTester;
import dev.warren.test.RecordingOutbox;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The handlers, through Warren's binding, validation and dispatch, with no server. */
class OrdersTest {
    private static class OrdersInMemory extends OrderRepository {
        private final Map<Long, Order> rows = new HashMap<>();

        @Override
        public Order add(Order order) {
            rows.put(order.status().orderId(), order);
            return order;
        }

        @Override
        public Optional<Order> lock(long id) {
            return Optional.ofNullable(rows.get(id));
        }
    }

    private final RecordingOutbox outbox = new RecordingOutbox();
    private HandlerTester tester;

    @BeforeEach
    @SuppressWarnings("UnnecessaryAssignment") // there is no container to inject the fields
    void createBeans() {
        Orders orders = new Orders();
        OrderEvents events = new OrderEvents();
        Parcels parcels = new Parcels();
        orders.orders = events.orders = new OrdersInMemory();
        orders.outbox = events.outbox = outbox;
        parcels.carrier = Optional.empty();
        tester = HandlerTester.of(orders, events, parcels);
    }

    @Test
    void anOrderIsAnsweredAndGetsATimer() {
        assertEquals(new OrderStatus(1, Order.State.PLACED), place(1250).reply(OrderStatus.class));
        assertEquals(List.of(new PaymentDue(1)), outbox.bodies(PaymentDue.class));
    }

    @Test
    void aNegativeAmountIsADeadLetter() {
        HandlerResult result = place(-5);

        assertEquals(DEAD_LETTER, result.outcome());
        assertTrue(result.error().contains("amountCents"), result.error());
    }

    @Test
    void paymentReplacesTheTimerWithAParcel() {
        place(1250);

        tester.deliver("order-events", "order.paid", "{\"orderId\": 1}");

        assertEquals(List.of(), outbox.bodies(PaymentDue.class));
        assertEquals(List.of(new Parcel(1)), outbox.bodies(Parcel.class));
    }

    @Test
    void aParcelWaitsForTheCarrier() {
        assertEquals(
                OUTAGE,
                tester.deliver(OutboundMessage.toQueue("parcels", new Parcel(1)))
                        .outcome());
    }

    private HandlerResult place(long amountCents) {
        return tester.deliver("orders", "{\"orderId\": 1, \"amountCents\": " + amountCents + "}");
    }
}
