package shop;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

/** A row of the table {@code orders}. Its entity name differs, as ORDER is a reserved word in queries. */
@Entity(name = "ShopOrder")
@Table(name = "orders")
public class Order {
    public enum State {
        PLACED,
        PAID,
        CANCELLED
    }

    @Id
    private long id;

    @Column(name = "amount_cents")
    private long amountCents;

    @Enumerated(EnumType.STRING)
    private State state = State.PLACED;

    protected Order() {}

    Order(NewOrder placed) {
        id = placed.orderId();
        amountCents = placed.amountCents();
    }

    long amountCents() {
        return amountCents;
    }

    /** Returns false, and changes nothing, if the order is paid or cancelled already. */
    boolean settle(State outcome) {
        if (state != State.PLACED) {
            return false;
        }
        state = outcome;
        return true;
    }

    OrderStatus status() {
        return new OrderStatus(id, state);
    }
}
