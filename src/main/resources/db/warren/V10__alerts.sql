-- The alerts of one kind that are open or not yet delivered, as JSON. Only the holder of that kind's lease writes it.
create table warren.alert (
    kind  text primary key,
    state text not null
);
