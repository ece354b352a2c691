package shop;

/** The reply to a {@link NewOrder}. */
public record OrderStatus(long orderId, Order.State state) {}
