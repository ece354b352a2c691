-- Ids, routes and properties are bytea because strangers write them, and text refuses a NUL.
-- A message_key is the message id or, for a long one, its start and its digest.

create table warren.inbox (
    queue        text collate "C" not null,
    message_key  bytea            not null,
    body_hash    bigint           not null,
    processed_at timestamptz      not null default now(),
    primary key (queue, message_key)
);
create index inbox_by_age on warren.inbox (processed_at);

-- Every message that waits in the database rather than in the broker.
--   scheduled  from the outbox or a delayed publish; deleted once the broker has it
--   retrying   the relay sends a copy at due_at
--   sent       the copy of this generation is in the broker
--   forwarded  the same, in a queue that Warren does not consume
--   parked     waits behind an earlier row with its order_key
--   dead, discarded, processed
create table warren.held (
    id            uuid primary key,
    seq           bigint generated always as identity,
    state         text             not null check (state in
                      ('scheduled', 'retrying', 'sent', 'forwarded', 'parked', 'dead', 'discarded', 'processed')),
    queue         text collate "C" not null, -- empty for a message that is scheduled for an exchange
    message_id    bytea            not null,
    message_key   bytea            not null,
    body_hash     bigint           not null,
    order_key     bytea,
    generation    integer          not null default 0, -- 0 is the producer's own message
    due_at        timestamptz,
    failures      integer          not null default 0, -- the place in the retry schedule; a replay resets it
    attempt_count integer          not null default 0,
    send_failures integer          not null default 0,
    suspect       boolean          not null default false, -- it may have killed a process, so it runs alone
    started_by    uuid,                                    -- the instance that began such a run
    reason        text,
    cause_group   bigint,
    died_at       timestamptz,
    created_at    timestamptz      not null default now(),
    changed_at    timestamptz      not null default now(),
    error         text,
    send_error    text,
    progress      text,
    run_as        bytea, -- the id under which a replayed conflict runs
    job_id        uuid,  -- the bulk job that discarded it, or that replayed it and waits for the outcome
    exchange      bytea            not null,
    routing_key   bytea            not null,
    properties    bytea            not null, -- as AMQP encodes them
    body          bytea            not null,
    edited_body   bytea
) with (autovacuum_vacuum_scale_factor = 0.01, autovacuum_vacuum_insert_scale_factor = 0.01,
        autovacuum_analyze_scale_factor = 0.02);
create unique index held_once on warren.held (queue, message_key, body_hash) where state <> 'scheduled';
create index held_scheduled on warren.held (queue, message_key) where state = 'scheduled';
create index held_due on warren.held (due_at, seq) where state in ('scheduled', 'retrying');
create index held_waiting on warren.held (queue, state, seq) where state in ('scheduled', 'retrying', 'sent', 'parked');
create index held_by_order_key on warren.held (queue, order_key, seq)
    where order_key is not null and state in ('retrying', 'sent', 'parked', 'dead');
create index held_scheduled_by_order_key on warren.held (order_key, seq)
    where order_key is not null and state = 'scheduled';
create index held_closed on warren.held (state, changed_at) where state in ('forwarded', 'discarded', 'processed');
create index held_unsendable on warren.held (seq) where send_failures > 0;
create index held_dead on warren.held (died_at, id) include (queue, reason, cause_group) where state = 'dead';
create index held_dead_by_queue on warren.held (queue, died_at, id) where state = 'dead';
create index held_dead_by_cause on warren.held (cause_group, died_at, id) where state = 'dead';

create table warren.attempt (
    held_id     uuid        not null references warren.held on delete cascade,
    number      integer     not null,
    failed_at   timestamptz not null default clock_timestamp(),
    millis      bigint      not null,
    instance    text        not null,
    error       text        not null,
    stack_trace text,
    primary key (held_id, number)
);

-- The one key that signs console logins, and the logins that were ended before they expired.
create table warren.login_key (
    one boolean primary key default true check (one),
    key bytea not null
);
create table warren.ended_login (
    id         uuid primary key,
    expires_at timestamptz not null
);

create table warren.instance (
    id      uuid primary key,
    seen_at timestamptz not null
);

create table warren.queue (
    name         text collate "C" primary key,
    settings     jsonb       not null,
    handler      text        not null,
    group_commit boolean     not null,
    paused_at    timestamptz,
    processed    bigint      not null default 0,
    next_slot    timestamptz not null default now(), -- when its rate allows the next message
    seen_at      timestamptz not null default now()
);

-- What each instance last said of each of its queues.
create table warren.queue_report (
    instance uuid             not null references warren.instance on delete cascade,
    queue    text collate "C" not null,
    report   jsonb            not null,
    seen_at  timestamptz      not null,
    primary key (instance, queue)
);

-- Five-second buckets over all instances, for charts.
create table warren.queue_sample (
    queue     text collate "C" not null,
    at        timestamptz      not null,
    processed bigint           not null,
    failed    bigint           not null,
    ready     bigint           not null,
    primary key (queue, at)
);

create table warren.audit (
    id      bigint generated always as identity primary key,
    at      timestamptz not null default now(),
    actor   text        not null,
    action  text        not null,
    queue   text collate "C",
    subject uuid,
    detail  text        not null
);

-- A bulk replay, discard or restore.
create table warren.job (
    id         uuid primary key,
    kind       text        not null check (kind in ('REPLAY', 'DISCARD', 'RESTORE')),
    state      text        not null default 'RUNNING' check (state in ('RUNNING', 'DONE', 'CANCELLED')),
    actor      text        not null,
    filter     text        not null, -- JSON; jsonb would refuse a NUL in the text searched for
    rate       double precision,
    total      bigint      not null,
    conflicts  bigint      not null,
    sent       bigint      not null default 0,
    skipped    bigint      not null default 0,
    next_at    timestamptz not null default now(), -- when its rate allows the next message
    created_at timestamptz not null default now(),
    ended_at   timestamptz
);

-- The dead letters that matched when a job began, and whose turn has not come yet.
create table warren.job_item (
    job_id     uuid    not null,
    place      bigint  not null,
    held_id    uuid    not null,
    generation integer not null,
    primary key (job_id, place)
);

-- Counts are sums over these two tables. Triggers only append, so that workers never wait for each other on a
-- counter, and a loop folds the rows together.
create table warren.dead_count (
    queue       text collate "C" not null,
    reason      text             not null,
    cause_group bigint           not null,
    change      bigint           not null
);

create table warren.job_count (
    job_id       uuid   not null,
    processed    bigint not null,
    failed_again bigint not null
);
create index job_count_by_job on warren.job_count (job_id);

create function warren.count_dead() returns trigger language plpgsql as $$
begin
    if old.state = 'dead' then
        insert into warren.dead_count values (old.queue, old.reason, old.cause_group, -1);
    end if;
    if new.state = 'dead' then
        insert into warren.dead_count values (new.queue, new.reason, new.cause_group, 1);
    end if;
    return null;
end $$;
create trigger dead_inserted after insert on warren.held
    for each row when (new.state = 'dead') execute function warren.count_dead();
create trigger dead_updated after update of state, queue, reason, cause_group on warren.held
    for each row when (old.state = 'dead' or new.state = 'dead') execute function warren.count_dead();
create trigger dead_deleted after delete on warren.held
    for each row when (old.state = 'dead') execute function warren.count_dead();

create function warren.count_replayed() returns trigger language plpgsql as $$
begin
    insert into warren.job_count values (old.job_id, (new.state <> 'dead')::int, (new.state = 'dead')::int);
    new.job_id := null;
    return new;
end $$;
create trigger replay_ended before update of state on warren.held
    for each row when (old.job_id is not null and old.state in ('retrying', 'sent', 'parked')
                       and new.state in ('processed', 'forwarded', 'dead'))
    execute function warren.count_replayed();

-- Bounds the current transaction, so that neither a hung handler nor a frozen instance keeps its locks.
-- In plain SQL, so that it is inlined: the caller's expression then needs no executor.
create function warren.bound(millis bigint, lock_millis bigint, session_name text) returns text
language sql as $$
    select set_config('statement_timeout', millis::text, true)
        || set_config('lock_timeout', lock_millis::text, true)
        || set_config('idle_in_transaction_session_timeout', (millis + 2000)::text, true)
        || set_config('application_name', session_name, true)
$$;

-- Claims ids in one round trip. It returns only what is in the way: ids that were in the inbox already, and held rows.
-- The keys come sorted, so that two claims cannot wait for each other.
-- Each statement gets a new snapshot, so those after the insert see what a rival committed while the insert waited.
-- Plans are cached, and one made while a table was empty must not scan it when it has grown. Hence the settings, and
-- the "offset 0" that keeps each key a look-up of its own.
create function warren.claim(queue_name text, keys bytea[], hashes bigint[], millis bigint, session_name text)
returns table (message_key bytea, body_hash bigint, held_id uuid)
language plpgsql set enable_seqscan = off set plan_cache_mode = force_generic_plan as $$
#variable_conflict use_column
declare
    ignored text := warren.bound(millis, 2000, session_name);
    claimed bytea[];
begin
    if cardinality(keys) = 1 then
        insert into warren.inbox (queue, message_key, body_hash) values (queue_name, keys[1], hashes[1])
        on conflict do nothing;
        claimed := case when found then keys else '{}' end;
    else
        begin
            -- Repeats are rare, and "on conflict" searches the index twice for each row.
            insert into warren.inbox (queue, message_key, body_hash) select queue_name, unnest(keys), unnest(hashes);
            claimed := keys;
        exception when unique_violation then
            with inserted as (
                insert into warren.inbox (queue, message_key, body_hash) select queue_name, unnest(keys), unnest(hashes)
                on conflict do nothing
                returning message_key)
            select coalesce(array_agg(message_key), '{}') into claimed from inserted;
        end;
    end if;
    if cardinality(claimed) < cardinality(keys) then
        return query
            select key, handled.body_hash, null::uuid
            from (select unnest(keys) except select unnest(claimed)) as repeated (key),
                lateral (select body_hash from warren.inbox where queue = queue_name and message_key = key
                         offset 0) as handled;
    end if;
    return query
        select key, held.body_hash, held.id
        from unnest(keys) as key,
            lateral (select body_hash, id from warren.held
                     where queue = queue_name and message_key = key and state <> 'scheduled' offset 0) as held;
    ignored := set_config('lock_timeout', millis::text, true);
end $$;
