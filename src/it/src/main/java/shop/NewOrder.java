package shop;

import jakarta.validation.constraints.Positive;

/** What the queue {@code orders} takes. A body that breaks a constraint is a dead letter. */
public record NewOrder(@Positive long orderId, @Positive long amountCents) {}
