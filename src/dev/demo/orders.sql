set client_min_messages = warning;

-- No unique key, so that a message handled twice would show as two rows.
create table if not exists public.orders (
    order_id     bigint not null,
    customer     text,
    amount_cents bigint,
    note         text
);

-- Under version 0.1.0, the second run made another table of this name in Warren's schema.
do $$
begin
    if to_regclass('warren.orders') is not null then
        insert into public.orders select * from warren.orders;
        drop table warren.orders;
    end if;
end $$;
