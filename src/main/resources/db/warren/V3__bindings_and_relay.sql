-- The bindings that Warren has made, once for each instance whose settings name them.
create table warren.binding (
    queue      text collate "C" not null,
    exchange   text collate "C" not null,
    pattern    text collate "C" not null,
    instance   uuid             not null,
    started_at timestamptz      not null, -- of that instance
    seen_at    timestamptz      not null default now(),
    primary key (queue, exchange, pattern, instance)
);

-- The registered settings name the bindings that were in use before this table. They have no quoted names yet.
insert into warren.binding (queue, exchange, pattern, instance, started_at)
select name, btrim(split_part(item, ':', 1), E' \t'), btrim(substr(item, strpos(item, ':') + 1), E' \t'),
       coalesce(report.instance, gen_random_uuid()), '-infinity'
from warren.queue
    cross join string_to_table(settings ->> 'bindings', ',') as item
    left join warren.queue_report as report on report.queue = name
where strpos(item, ':') > 0
on conflict do nothing;

-- Rows that could not be sent are claimed apart from the others, so that no number of them delays the others.
drop index warren.held_due;
create index held_due on warren.held (due_at, seq) where state in ('scheduled', 'retrying') and send_failures = 0;
create index held_due_again on warren.held (due_at, seq) where state in ('scheduled', 'retrying') and send_failures > 0;

-- A delayed message is stored once. Its body_hash also covers its type and route. Other scheduled rows have 0.
create unique index held_delayed_once on warren.held (queue, message_key, body_hash)
    where state = 'scheduled' and body_hash <> 0;
