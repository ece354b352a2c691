create table shaped (seq bigserial, queue text, order_id bigint, at timestamptz default clock_timestamp());
create function kept_statements() returns text language sql as $$
    select string_agg(statement, ' ') from pg_prepared_statements where not from_sql
$$;
create table ledger (seq bigserial, account int, n int, cents int check (cents > 0), kept text default kept_statements());
