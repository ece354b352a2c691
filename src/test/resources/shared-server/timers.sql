create table purchase (id bigint primary key, state text not null);
