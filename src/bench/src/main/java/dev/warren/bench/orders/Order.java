package dev.warren.bench.orders;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

@Entity(name = "BenchOrder")
@Table(name = "orders")
public class Order {
    @Id
    @Column(name = "order_id")
    public long orderId;

    public String customer = "";

    @Column(name = "amount_cents")
    public long amountCents;

    public String note = "";
}
