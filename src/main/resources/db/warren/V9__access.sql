-- The queues that a bulk job covers, which decide who sees it. Like its audit entries, they are kept for good.
-- A job that covers nothing has the patterns that its user was limited to.
create table warren.job_queue (
    job_id uuid             not null,
    queue  text collate "C" not null,
    primary key (job_id, queue)
);
insert into warren.job_queue select distinct subject, queue from warren.audit where action like 'bulk-%' and queue is not null;

-- Set in place of the queue, for a message that was scheduled for an exchange.
alter table warren.audit add exchange bytea;
