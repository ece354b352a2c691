create table stock (item text primary key, count int not null check (count >= 0));
