package shop;

import dev.warren.MessageType;
import dev.warren.OutboundMessage;
import java.time.Duration;

/** A timer: the time to pay for an order is up. */
@MessageType("order.payment-due")
public record PaymentDue(long orderId) {
    static OutboundMessage in(Duration delay, long orderId) {
        return OutboundMessage.toQueue(OrderEvents.QUEUE, new PaymentDue(orderId))
                .withId(messageId(orderId))
                .withDelay(delay);
    }

    static String messageId(long orderId) {
        return "payment-due-" + orderId;
    }
}
