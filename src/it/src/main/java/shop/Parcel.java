package shop;

/** What the carrier is asked to collect. */
public record Parcel(long orderId) {}
