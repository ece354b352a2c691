create table console_orders (order_id bigint not null);
create table console_bodies (n integer not null);
