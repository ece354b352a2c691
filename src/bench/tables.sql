-- No unique key, so that a message handled twice shows as two rows.
create table orders (
    order_id     bigint      not null,
    customer     text        not null,
    amount_cents bigint      not null check (amount_cents > 0),
    note         text        not null,
    written_at   timestamptz not null default clock_timestamp()
);

create table peer_inbox (
    message_id   text collate "C" primary key,
    processed_at timestamptz not null default now(),
    reply        bytea
);

create table purchases (
    order_id   bigint      not null,
    customer   text        not null,
    written_at timestamptz not null default clock_timestamp()
);

-- What the consumer that does nothing has seen.
create unlogged table arrivals (
    order_id   bigint      not null,
    written_at timestamptz not null
);
