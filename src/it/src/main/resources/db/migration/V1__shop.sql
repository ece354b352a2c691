create table orders (
    id bigint primary key,
    amount_cents bigint not null,
    state text not null
);
