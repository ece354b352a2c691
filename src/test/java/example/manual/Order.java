package example.manual;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

/** A row, and the JSON that a customer sends. */
@Entity(name = "Purchase")
@Table(name = "purchases")
public class Order {
    @Id
    public long id;

    public String email;

    @Column(name = "amount_cents")
    public long amountCents;

    String state = "placed";

    void moveTo(String next) {
        state = next;
    }
}
