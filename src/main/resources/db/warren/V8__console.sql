-- A console form that has been posted, and the page that it led to. The location is null while its action runs.
create table warren.submission (
    id         uuid primary key,
    created_at timestamptz not null default now(),
    location   text,
    notice     text
);

-- The dead letters that a confirmation page counted.
create table warren.selection (
    id          uuid primary key,
    created_at  timestamptz not null default now(),
    held_ids    uuid[],
    generations integer[]
);

-- Every edit of a dead letter. The last one is also its edited_body.
create table warren.edit (
    held_id uuid        not null references warren.held on delete cascade,
    number  integer     not null,
    at      timestamptz not null default now(),
    actor   text        not null,
    body    bytea       not null,
    primary key (held_id, number)
);
create index audit_by_subject on warren.audit (subject);
insert into warren.edit
select held.id, 1, coalesce(last.at, changed_at), coalesce(last.actor, ''), edited_body
from warren.held left join lateral (
    select at, actor from warren.audit where subject = held.id and action = 'edit' order by id desc limit 1) as last on true
where edited_body is not null;

-- The dead letters that a bulk job has changed.
create table warren.job_letter (
    held_id uuid not null references warren.held on delete cascade,
    job_id  uuid not null,
    primary key (held_id, job_id)
);
create index job_letter_by_job on warren.job_letter (job_id);
insert into warren.job_letter select id, job_id from warren.held where job_id is not null;
create index held_failing_by_job on warren.held (job_id)
    where job_id is not null and failures > 0 and state in ('retrying', 'sent');

-- When it first died of its present cause. Null unless it has died of that again.
alter table warren.held add first_died_at timestamptz;
create index held_dead_again on warren.held (cause_group, first_died_at) where state = 'dead' and first_died_at is not null;
create function warren.keep_first_death() returns trigger language plpgsql as $$
begin
    new.first_died_at := case when new.cause_group = old.cause_group then coalesce(old.first_died_at, old.died_at) end;
    return new;
end $$;
create trigger died_again before update of died_at on warren.held
    for each row when (new.died_at <> old.died_at) execute function warren.keep_first_death();
