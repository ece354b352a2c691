package dev.warren.bench.orders;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

/** What a request stores together with its outbox message. */
@Entity
@Table(name = "purchases")
public class Purchase {
    @Id
    @Column(name = "order_id")
    public long orderId;

    public String customer = "";

    public static Purchase of(Order order) {
        Purchase purchase = new Purchase();
        purchase.orderId = order.orderId;
        purchase.customer = order.customer;
        return purchase;
    }
}
