create table orders (order_id bigint not null, customer text, amount_cents bigint check (amount_cents > 0), note text);
create table tasks (order_id bigint not null);
