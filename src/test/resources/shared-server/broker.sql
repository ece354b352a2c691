create table arrival (seq bigserial, queue text, n int check (n >= 0));
