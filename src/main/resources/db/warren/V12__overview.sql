-- What any instance said last of the queue, from which the next one to start takes its ages.
alter table warren.queue add last_report jsonb;

create index audit_of_cancellations on warren.audit using hash (detail) where action = 'cancel';

-- Like dead_count, for the messages that are scheduled, retrying (or sent) and parked. An outbox message that is due at
-- once is left out, as it is gone a moment later and the trigger would slow it down.
create table warren.pending_count (
    queue  text collate "C" not null,
    state  text             not null,
    change bigint           not null
);
create index pending_count_by_queue on warren.pending_count (queue, state);

create function warren.count_pending() returns trigger language plpgsql as $$
begin
    if old.state in ('retrying', 'sent', 'parked') or old.state = 'scheduled' and old.due_at > old.created_at then
        insert into warren.pending_count values (old.queue, replace(old.state, 'sent', 'retrying'), -1);
    end if;
    if new.state in ('retrying', 'sent', 'parked') or new.state = 'scheduled' and new.due_at > new.created_at then
        insert into warren.pending_count values (new.queue, replace(new.state, 'sent', 'retrying'), 1);
    end if;
    return null;
end $$;
create trigger pending_inserted after insert on warren.held
    for each row when (new.state <> 'dead' and (new.state <> 'scheduled' or new.due_at > new.created_at))
    execute function warren.count_pending();
create trigger pending_updated after update of state, queue, due_at on warren.held
    for each row when (replace(old.state, 'sent', 'retrying') <> replace(new.state, 'sent', 'retrying') or old.queue <> new.queue
                       or new.state = 'scheduled' and (old.due_at > old.created_at) <> (new.due_at > new.created_at))
    execute function warren.count_pending();
create trigger pending_deleted after delete on warren.held
    for each row when (old.state in ('retrying', 'sent', 'parked') or old.state = 'scheduled' and old.due_at > old.created_at)
    execute function warren.count_pending();

insert into warren.pending_count
select queue, replace(state, 'sent', 'retrying'), count(*) from warren.held
where state in ('retrying', 'sent', 'parked') or state = 'scheduled' and due_at > created_at
group by 1, 2;
