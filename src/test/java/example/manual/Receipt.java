package example.manual;

import java.math.BigDecimal;

/** A message for the built-in {@code email} handler. */
public record Receipt(String to, String subject, String text) {
    static Receipt of(Order order) {
        return new Receipt(
                order.email,
                "Your order " + order.id,
                "Thank you. It comes to " + BigDecimal.valueOf(order.amountCents, 2) + ".");
    }
}
