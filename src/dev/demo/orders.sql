set client_min_messages = warning;

-- No unique key, so that a message handled twice would show as two rows.
create table if not exists orders (
    order_id     bigint not null,
    customer     text,
    amount_cents bigint,
    note         text
);
