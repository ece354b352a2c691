create table ops_open (batch text primary key);
create table ops_row (seq bigserial, batch text not null references ops_open, n int not null check (n >= 0));
