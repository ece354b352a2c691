-- The id of a held message stays in the inbox, with no body_hash. An id that is not there at all is therefore new, and its
-- claim is one plain insert.
alter table warren.inbox alter body_hash drop not null;
insert into warren.inbox (queue, message_key)
select queue, message_key from warren.held where state <> 'scheduled' on conflict do nothing;

-- From here on body_hash covers the AMQP type too. An instance of 0.1.0 would take such a repeat for a conflict, and it
-- ignores leases. It begins each transaction with one of these functions, so it can no longer use the database.
drop function warren.claim;
create or replace function warren.bound(millis bigint, lock_millis bigint, session_name text) returns text
language plpgsql as $$
begin
    raise 'A newer version of Warren has upgraded the schema warren. Stop this instance, and run that version';
end $$;

-- Limits the current transaction, so that neither a hung handler nor a frozen instance keeps its locks, and tags it with
-- a lock that excludes nobody. In plain SQL, so that it is inlined: the caller's expression then needs no executor.
create function warren.set_timeouts(millis bigint, lock_millis bigint, tag bigint) returns text language sql as $$
    select set_config('statement_timeout', millis::text, true)
        || set_config('lock_timeout', lock_millis::text, true)
        || set_config('idle_in_transaction_session_timeout', (millis + 2000)::text, true)
        || pg_advisory_xact_lock_shared(tag)::text
$$;

-- Claims ids in one round trip. It returns only what is in the way: ids that have been handled, and held rows.
-- The keys come sorted, so that two claims cannot wait for each other.
-- Each statement gets a new snapshot, so those after the insert see what was committed while the insert waited.
-- Plans are cached, and one made while a table was empty must not scan it when it has grown. Hence the settings, and
-- the "offset 0" that keeps each key a look-up of its own.
create function warren.claim_ids(queue_name text, keys bytea[], hashes bigint[], millis bigint, tag bigint)
    returns table (message_key bytea, body_hash bigint, held_id uuid)
    language plpgsql set enable_seqscan = off set plan_cache_mode = force_generic_plan as $$
#variable_conflict use_column
declare
    ignored text := warren.set_timeouts(millis, 2000, tag);
    all_new boolean := false;
    claimed bytea[];
begin
    if cardinality(keys) > 1 then
        begin
            -- Repeats are rare, and "on conflict" searches the index twice for each row.
            insert into warren.inbox (queue, message_key, body_hash) select queue_name, unnest(keys), unnest(hashes);
            all_new := true;
        exception when unique_violation then
        end;
    end if;
    if not all_new then
        with written as (
            insert into warren.inbox (queue, message_key, body_hash) select queue_name, unnest(keys), unnest(hashes)
            on conflict (queue, message_key) do update set body_hash = excluded.body_hash, processed_at = now()
                where inbox.body_hash is null
            returning message_key)
        select coalesce(array_agg(message_key), '{}') into claimed from written;
        return query
            select key, handled.body_hash, null::uuid
            from (select unnest(keys) except select unnest(claimed)) as repeated (key),
                 lateral (select body_hash from warren.inbox where queue = queue_name and message_key = key offset 0) as handled;
        return query
            select key, held.body_hash, held.id
            from unnest(keys) as key,
                 lateral (select body_hash, id from warren.held
                          where queue = queue_name and message_key = key and state <> 'scheduled' offset 0) as held;
    end if;
    ignored := set_config('lock_timeout', millis::text, true);
end $$;
