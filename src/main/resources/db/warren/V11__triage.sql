alter table warren.held
    add dead_letter_queue text collate "C", -- another application's, if the row was taken from one
    add message_type      text collate "C"; -- of a dead letter; null until it has been read, and empty if it has none
create index held_type_unread on warren.held (died_at) where message_type is null and state in ('dead', 'discarded');
create index held_dead_by_type on warren.held (message_type, died_at, id) where state = 'dead' and message_type <> '';
create index held_discarded on warren.held (died_at, id) where state = 'discarded';

-- The message-type setting with which the types of a queue's dead letters were read.
create table warren.type_source (
    queue  text collate "C" primary key,
    source text not null
);

create table warren.cause_note (
    cause_group bigint primary key,
    text        text        not null,
    actor       text        not null,
    at          timestamptz not null default now()
);

-- The replay of another application's dead letter has no known outcome unless it comes back, so it stays with its job.
alter table warren.job_count add forwarded bigint not null default 0;
create or replace function warren.count_replayed() returns trigger language plpgsql as $$
declare
    forwarded boolean := new.state = 'forwarded' and new.dead_letter_queue is not null;
    processed boolean := new.state in ('processed', 'forwarded') and not forwarded;
begin
    insert into warren.job_count
    values (old.job_id, processed::int, (new.state = 'dead')::int, forwarded::int - (old.state = 'forwarded')::int);
    if processed or new.state = 'dead' then
        new.job_id := null;
    end if;
    return new;
end $$;
create trigger replay_came_back before update of state on warren.held
    for each row when (old.job_id is not null and old.state = 'forwarded') execute function warren.count_replayed();
