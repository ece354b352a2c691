package shop;

import dev.warren.MessageType;

/** An event. It reaches every queue that handles its type, in any application on the broker. */
@MessageType("order.paid")
public record OrderPaid(long orderId) {}
