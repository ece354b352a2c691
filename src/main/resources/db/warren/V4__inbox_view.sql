-- The entity is mapped to a view. An application's schema generation drops, creates and alters the tables of all the
-- entities in its persistence unit, before Warren runs, and none of those statements works on a view.

-- Generation that ran before this migration has made an empty table of that name.
drop table if exists warren.inbox_entry;

-- Repairs an inbox that generation has replaced with its own.
do $$
begin
    if (select not atthasdef from pg_attribute where attrelid = 'warren.inbox'::regclass and attname = 'processed_at') then
        update warren.inbox set processed_at = now() where processed_at is null;
        alter table warren.inbox
            alter queue type text collate "C",
            alter body_hash set not null,
            alter processed_at type timestamptz,
            alter processed_at set default now(),
            alter processed_at set not null;
        create index if not exists inbox_by_age on warren.inbox (processed_at);
    end if;
end $$;

create view warren.inbox_entry as select * from warren.inbox;
