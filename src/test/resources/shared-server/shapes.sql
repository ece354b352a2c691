create table shaped (seq bigserial, queue text, order_id bigint, at timestamptz default clock_timestamp());
create table ledger (seq bigserial, account int, n int, cents int check (cents > 0));
