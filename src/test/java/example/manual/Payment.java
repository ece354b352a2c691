package example.manual;

/** What the payment provider reports. */
public record Payment(long orderId) {}
