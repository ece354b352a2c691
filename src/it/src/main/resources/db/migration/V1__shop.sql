create table orders (
    id bigint primary key,
    email text not null,
    amount_cents bigint not null,
    state text not null
);

create table payments (
    reference text not null,
    order_id bigint not null references orders
);
