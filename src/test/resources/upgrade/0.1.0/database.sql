SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA warren;
CREATE FUNCTION warren.apply(id text, fail text) RETURNS void
    LANGUAGE plpgsql
    AS $$
begin
    if fail <> '' and not exists (select from fixed where id like pattern) then
        raise 'not fixed yet' using errcode = fail;
    end if;
    insert into effect (id) values (id);
end $$;
CREATE FUNCTION warren.bound(millis bigint, lock_millis bigint, session_name text) RETURNS text
    LANGUAGE sql
    AS $$
    select set_config('statement_timeout', millis::text, true)
        || set_config('lock_timeout', lock_millis::text, true)
        || set_config('idle_in_transaction_session_timeout', (millis + 2000)::text, true)
        || set_config('application_name', session_name, true)
$$;
CREATE FUNCTION warren.claim(queue_name text, keys bytea[], hashes bigint[], millis bigint, session_name text) RETURNS TABLE(message_key bytea, body_hash bigint, held_id uuid)
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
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
CREATE FUNCTION warren.count_dead() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
begin
    if old.state = 'dead' then
        insert into warren.dead_count values (old.queue, old.reason, old.cause_group, -1);
    end if;
    if new.state = 'dead' then
        insert into warren.dead_count values (new.queue, new.reason, new.cause_group, 1);
    end if;
    return null;
end $$;
CREATE FUNCTION warren.count_replayed() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
begin
    insert into warren.job_count values (old.job_id, (new.state <> 'dead')::int, (new.state = 'dead')::int);
    new.job_id := null;
    return new;
end $$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE warren.attempt (
    held_id uuid NOT NULL,
    number integer NOT NULL,
    failed_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    millis bigint NOT NULL,
    instance text NOT NULL,
    error text NOT NULL,
    stack_trace text
);
CREATE TABLE warren.audit (
    id bigint NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL,
    actor text NOT NULL,
    action text NOT NULL,
    queue text COLLATE pg_catalog."C",
    subject uuid,
    detail text NOT NULL
);
ALTER TABLE warren.audit ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME warren.audit_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE warren.dead_count (
    queue text NOT NULL COLLATE pg_catalog."C",
    reason text NOT NULL,
    cause_group bigint NOT NULL,
    change bigint NOT NULL
);
CREATE TABLE warren.effect (
    seq integer NOT NULL,
    id text
);
CREATE SEQUENCE warren.effect_seq_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE warren.effect_seq_seq OWNED BY warren.effect.seq;
CREATE TABLE warren.ended_login (
    id uuid NOT NULL,
    expires_at timestamp with time zone NOT NULL
);
CREATE TABLE warren.fixed (
    pattern text
);
CREATE TABLE warren.held (
    id uuid NOT NULL,
    seq bigint NOT NULL,
    state text NOT NULL,
    queue text NOT NULL COLLATE pg_catalog."C",
    message_id bytea NOT NULL,
    message_key bytea NOT NULL,
    body_hash bigint NOT NULL,
    order_key bytea,
    generation integer DEFAULT 0 NOT NULL,
    due_at timestamp with time zone,
    failures integer DEFAULT 0 NOT NULL,
    attempt_count integer DEFAULT 0 NOT NULL,
    send_failures integer DEFAULT 0 NOT NULL,
    suspect boolean DEFAULT false NOT NULL,
    started_by uuid,
    reason text,
    cause_group bigint,
    died_at timestamp with time zone,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    changed_at timestamp with time zone DEFAULT now() NOT NULL,
    error text,
    send_error text,
    progress text,
    run_as bytea,
    job_id uuid,
    exchange bytea NOT NULL,
    routing_key bytea NOT NULL,
    properties bytea NOT NULL,
    body bytea NOT NULL,
    edited_body bytea,
    CONSTRAINT held_state_check CHECK ((state = ANY (ARRAY['scheduled'::text, 'retrying'::text, 'sent'::text, 'forwarded'::text, 'parked'::text, 'dead'::text, 'discarded'::text, 'processed'::text])))
)
WITH (autovacuum_vacuum_scale_factor='0.01', autovacuum_vacuum_insert_scale_factor='0.01', autovacuum_analyze_scale_factor='0.02');
ALTER TABLE warren.held ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME warren.held_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE warren.inbox (
    queue text NOT NULL COLLATE pg_catalog."C",
    message_key bytea NOT NULL,
    body_hash bigint NOT NULL,
    processed_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE warren.instance (
    id uuid NOT NULL,
    seen_at timestamp with time zone NOT NULL
);
CREATE TABLE warren.job (
    id uuid NOT NULL,
    kind text NOT NULL,
    state text DEFAULT 'RUNNING'::text NOT NULL,
    actor text NOT NULL,
    filter text NOT NULL,
    rate double precision,
    total bigint NOT NULL,
    conflicts bigint NOT NULL,
    sent bigint DEFAULT 0 NOT NULL,
    skipped bigint DEFAULT 0 NOT NULL,
    next_at timestamp with time zone DEFAULT now() NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    ended_at timestamp with time zone,
    CONSTRAINT job_kind_check CHECK ((kind = ANY (ARRAY['REPLAY'::text, 'DISCARD'::text, 'RESTORE'::text]))),
    CONSTRAINT job_state_check CHECK ((state = ANY (ARRAY['RUNNING'::text, 'DONE'::text, 'CANCELLED'::text])))
);
CREATE TABLE warren.job_count (
    job_id uuid NOT NULL,
    processed bigint NOT NULL,
    failed_again bigint NOT NULL
);
CREATE TABLE warren.job_item (
    job_id uuid NOT NULL,
    place bigint NOT NULL,
    held_id uuid NOT NULL,
    generation integer NOT NULL
);
CREATE TABLE warren.login_key (
    one boolean DEFAULT true NOT NULL,
    key bytea NOT NULL,
    CONSTRAINT login_key_one_check CHECK (one)
);
CREATE TABLE warren.migration (
    installed_rank integer NOT NULL,
    version character varying(50),
    description character varying(200) NOT NULL,
    type character varying(20) NOT NULL,
    script character varying(1000) NOT NULL,
    checksum integer,
    installed_by character varying(100) NOT NULL,
    installed_on timestamp without time zone DEFAULT now() NOT NULL,
    execution_time integer NOT NULL,
    success boolean NOT NULL
);
CREATE TABLE warren.queue (
    name text NOT NULL COLLATE pg_catalog."C",
    settings jsonb NOT NULL,
    handler text NOT NULL,
    group_commit boolean NOT NULL,
    paused_at timestamp with time zone,
    processed bigint DEFAULT 0 NOT NULL,
    next_slot timestamp with time zone DEFAULT now() NOT NULL,
    seen_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE warren.queue_report (
    instance uuid NOT NULL,
    queue text NOT NULL COLLATE pg_catalog."C",
    report jsonb NOT NULL,
    seen_at timestamp with time zone NOT NULL
);
CREATE TABLE warren.queue_sample (
    queue text NOT NULL COLLATE pg_catalog."C",
    at timestamp with time zone NOT NULL,
    processed bigint NOT NULL,
    failed bigint NOT NULL,
    ready bigint NOT NULL
);
ALTER TABLE ONLY warren.effect ALTER COLUMN seq SET DEFAULT nextval('warren.effect_seq_seq'::regclass);
INSERT INTO warren.attempt VALUES ('01a2cff4-13a1-7c5e-8712-919843c3511b', 1, '2027-01-01 06:33:29.252694+00', 8, '7c46502c', 'The database refused it: not fixed yet (SQLSTATE 55000)', 'org.postgresql.util.PSQLException: ERROR: not fixed yet
	at org.postgresql.core.v3.QueryExecutorImpl.receiveErrorResponse(QueryExecutorImpl.java:3050)
	at org.postgresql.core.v3.QueryExecutorImpl.processResults(QueryExecutorImpl.java:2709)
	at org.postgresql.core.v3.QueryExecutorImpl.execute(QueryExecutorImpl.java:467)');
INSERT INTO warren.attempt VALUES ('01a2cff4-142e-74fa-8f21-5c53306f9e67', 1, '2027-01-01 06:33:29.393236+00', 5, '7c46502c', 'The database refused it: not fixed yet (SQLSTATE 22000)', 'org.postgresql.util.PSQLException: ERROR: not fixed yet
	at org.postgresql.core.v3.QueryExecutorImpl.receiveErrorResponse(QueryExecutorImpl.java:3050)
	at org.postgresql.core.v3.QueryExecutorImpl.processResults(QueryExecutorImpl.java:2709)
	at org.postgresql.core.v3.QueryExecutorImpl.execute(QueryExecutorImpl.java:467)');
INSERT INTO warren.attempt VALUES ('01a2cff4-147d-7ffb-8ec3-37486019b1b4', 1, '2027-01-01 06:33:29.471201+00', 2, '7c46502c', 'The database refused it: not fixed yet (SQLSTATE 22000)', 'org.postgresql.util.PSQLException: ERROR: not fixed yet
	at org.postgresql.core.v3.QueryExecutorImpl.receiveErrorResponse(QueryExecutorImpl.java:3050)
	at org.postgresql.core.v3.QueryExecutorImpl.processResults(QueryExecutorImpl.java:2709)
	at org.postgresql.core.v3.QueryExecutorImpl.execute(QueryExecutorImpl.java:467)');
INSERT INTO warren.attempt VALUES ('01a2cff4-147d-7ffb-8ec3-37486019b1b4', 2, '2027-01-01 06:33:29.554194+00', 7, '7c46502c', 'The database refused it: not fixed yet (SQLSTATE 22000)', 'org.postgresql.util.PSQLException: ERROR: not fixed yet
	at org.postgresql.core.v3.QueryExecutorImpl.receiveErrorResponse(QueryExecutorImpl.java:3050)
	at org.postgresql.core.v3.QueryExecutorImpl.processResults(QueryExecutorImpl.java:2709)
	at org.postgresql.core.v3.QueryExecutorImpl.execute(QueryExecutorImpl.java:467)');
INSERT INTO warren.attempt VALUES ('01a2cff4-151f-732e-a314-1f6c9e75dab3', 1, '2027-01-01 06:33:29.634155+00', 5, '7c46502c', 'The database refused it: not fixed yet (SQLSTATE 22000)', 'org.postgresql.util.PSQLException: ERROR: not fixed yet
	at org.postgresql.core.v3.QueryExecutorImpl.receiveErrorResponse(QueryExecutorImpl.java:3050)
	at org.postgresql.core.v3.QueryExecutorImpl.processResults(QueryExecutorImpl.java:2709)
	at org.postgresql.core.v3.QueryExecutorImpl.execute(QueryExecutorImpl.java:467)');
INSERT INTO warren.attempt VALUES ('01a2cff4-159a-762f-9459-4aec262e323e', 1, '2027-01-01 06:33:29.756146+00', 4, '7c46502c', 'The database refused it: not fixed yet (SQLSTATE 22000)', 'org.postgresql.util.PSQLException: ERROR: not fixed yet
	at org.postgresql.core.v3.QueryExecutorImpl.receiveErrorResponse(QueryExecutorImpl.java:3050)
	at org.postgresql.core.v3.QueryExecutorImpl.processResults(QueryExecutorImpl.java:2709)
	at org.postgresql.core.v3.QueryExecutorImpl.execute(QueryExecutorImpl.java:467)');
INSERT INTO warren.attempt VALUES ('01a2cff4-15ca-7cf0-86ff-278e5aba5445', 1, '2027-01-01 06:33:29.80361+00', 3, '7c46502c', 'The database refused it: not fixed yet (SQLSTATE 22000)', 'org.postgresql.util.PSQLException: ERROR: not fixed yet
	at org.postgresql.core.v3.QueryExecutorImpl.receiveErrorResponse(QueryExecutorImpl.java:3050)
	at org.postgresql.core.v3.QueryExecutorImpl.processResults(QueryExecutorImpl.java:2709)
	at org.postgresql.core.v3.QueryExecutorImpl.execute(QueryExecutorImpl.java:467)');
INSERT INTO warren.attempt VALUES ('01a2cff4-165a-7ff2-8248-c3a1e48ef270', 1, '2027-01-01 06:33:29.948237+00', 0, '7c46502c', 'A message with this id and another body has been handled.', NULL);
INSERT INTO warren.attempt VALUES ('01a2cff4-1678-71b9-9abf-a40d0d2ae901', 1, '2027-01-01 06:33:29.977952+00', 8, '7c46502c', 'The database refused it: not fixed yet (SQLSTATE 22000)', 'org.postgresql.util.PSQLException: ERROR: not fixed yet
	at org.postgresql.core.v3.QueryExecutorImpl.receiveErrorResponse(QueryExecutorImpl.java:3050)
	at org.postgresql.core.v3.QueryExecutorImpl.processResults(QueryExecutorImpl.java:2709)
	at org.postgresql.core.v3.QueryExecutorImpl.execute(QueryExecutorImpl.java:467)');
INSERT INTO warren.attempt VALUES ('01a2cff4-1704-721a-8a1e-2459d8368501', 1, '2027-01-01 06:33:30.116882+00', 72, '7c46502c', 'The SMTP server deferred deferred@example.com (451 Try later). It refused refused@example.com (550 5.1.1 No such user).', NULL);
INSERT INTO warren.attempt VALUES ('01a2cff4-175e-7610-bc45-d3d1a7e4fee2', 1, '2027-01-01 06:33:30.206844+00', 4, '7c46502c', 'The database refused it: not fixed yet (SQLSTATE 55000)', 'org.postgresql.util.PSQLException: ERROR: not fixed yet
	at org.postgresql.core.v3.QueryExecutorImpl.receiveErrorResponse(QueryExecutorImpl.java:3050)
	at org.postgresql.core.v3.QueryExecutorImpl.processResults(QueryExecutorImpl.java:2709)
	at org.postgresql.core.v3.QueryExecutorImpl.execute(QueryExecutorImpl.java:467)');
INSERT INTO warren.attempt VALUES ('01a2cff4-17a4-71c4-bb64-fc25973901d4', 1, '2027-01-01 06:33:30.27682+00', 2, '7c46502c', 'The database refused it: not fixed yet (SQLSTATE 22000)', 'org.postgresql.util.PSQLException: ERROR: not fixed yet
	at org.postgresql.core.v3.QueryExecutorImpl.receiveErrorResponse(QueryExecutorImpl.java:3050)
	at org.postgresql.core.v3.QueryExecutorImpl.processResults(QueryExecutorImpl.java:2709)
	at org.postgresql.core.v3.QueryExecutorImpl.execute(QueryExecutorImpl.java:467)');
INSERT INTO warren.attempt VALUES ('01a2cff4-18c2-7aab-9995-8882f1c4b743', 1, '2027-01-01 06:33:30.565146+00', 0, '7c46502c', 'The message expired in the queue before it was handled.', NULL);
INSERT INTO warren.attempt VALUES ('01a2cff4-198e-7372-ac7f-9597d21d466c', 1, '2027-01-01 06:33:30.767799+00', 3, '7c46502c', 'The database refused it: not fixed yet (SQLSTATE 55000)', 'org.postgresql.util.PSQLException: ERROR: not fixed yet
	at org.postgresql.core.v3.QueryExecutorImpl.receiveErrorResponse(QueryExecutorImpl.java:3050)
	at org.postgresql.core.v3.QueryExecutorImpl.processResults(QueryExecutorImpl.java:2709)
	at org.postgresql.core.v3.QueryExecutorImpl.execute(QueryExecutorImpl.java:467)');
INSERT INTO warren.attempt VALUES ('01a2cff4-19a2-7dba-9c50-972441bfa2f3', 1, '2027-01-01 06:33:30.786945+00', 3, '7c46502c', 'The database refused it: not fixed yet (SQLSTATE 22000)', 'org.postgresql.util.PSQLException: ERROR: not fixed yet
	at org.postgresql.core.v3.QueryExecutorImpl.receiveErrorResponse(QueryExecutorImpl.java:3050)
	at org.postgresql.core.v3.QueryExecutorImpl.processResults(QueryExecutorImpl.java:2709)
	at org.postgresql.core.v3.QueryExecutorImpl.execute(QueryExecutorImpl.java:467)');
INSERT INTO warren.attempt VALUES ('01a2cff4-19ed-77cc-8b1a-7d8b0b3894a6', 1, '2027-01-01 06:33:30.86203+00', 3, '7c46502c', 'The database refused it: not fixed yet (SQLSTATE 22000)', 'org.postgresql.util.PSQLException: ERROR: not fixed yet
	at org.postgresql.core.v3.QueryExecutorImpl.receiveErrorResponse(QueryExecutorImpl.java:3050)
	at org.postgresql.core.v3.QueryExecutorImpl.processResults(QueryExecutorImpl.java:2709)
	at org.postgresql.core.v3.QueryExecutorImpl.execute(QueryExecutorImpl.java:467)');
INSERT INTO warren.attempt VALUES ('01a2cff4-1e64-7d19-b15e-0cccaed18251', 1, '2027-01-01 06:33:32.004931+00', 2, '7c46502c', 'The database refused it: not fixed yet (SQLSTATE 22000)', 'org.postgresql.util.PSQLException: ERROR: not fixed yet
	at org.postgresql.core.v3.QueryExecutorImpl.receiveErrorResponse(QueryExecutorImpl.java:3050)
	at org.postgresql.core.v3.QueryExecutorImpl.processResults(QueryExecutorImpl.java:2709)
	at org.postgresql.core.v3.QueryExecutorImpl.execute(QueryExecutorImpl.java:467)');
INSERT INTO warren.attempt VALUES ('01a2cff4-1e76-7d60-8896-ba3d91b8db04', 1, '2027-01-01 06:33:32.022781+00', 6, '7c46502c', 'The database refused it: not fixed yet (SQLSTATE 22000)', 'org.postgresql.util.PSQLException: ERROR: not fixed yet
	at org.postgresql.core.v3.QueryExecutorImpl.receiveErrorResponse(QueryExecutorImpl.java:3050)
	at org.postgresql.core.v3.QueryExecutorImpl.processResults(QueryExecutorImpl.java:2709)
	at org.postgresql.core.v3.QueryExecutorImpl.execute(QueryExecutorImpl.java:467)');
INSERT INTO warren.attempt VALUES ('01a2cff4-1e7e-7cea-ad8b-1fc77e3e555a', 1, '2027-01-01 06:33:32.030945+00', 3, '7c46502c', 'The database refused it: not fixed yet (SQLSTATE 22000)', 'org.postgresql.util.PSQLException: ERROR: not fixed yet
	at org.postgresql.core.v3.QueryExecutorImpl.receiveErrorResponse(QueryExecutorImpl.java:3050)
	at org.postgresql.core.v3.QueryExecutorImpl.processResults(QueryExecutorImpl.java:2709)
	at org.postgresql.core.v3.QueryExecutorImpl.execute(QueryExecutorImpl.java:467)');
INSERT INTO warren.attempt VALUES ('01a2cff4-1e86-7746-8a4f-0fb618d18d5a', 1, '2027-01-01 06:33:32.03991+00', 4, '7c46502c', 'The database refused it: not fixed yet (SQLSTATE 22000)', 'org.postgresql.util.PSQLException: ERROR: not fixed yet
	at org.postgresql.core.v3.QueryExecutorImpl.receiveErrorResponse(QueryExecutorImpl.java:3050)
	at org.postgresql.core.v3.QueryExecutorImpl.processResults(QueryExecutorImpl.java:2709)
	at org.postgresql.core.v3.QueryExecutorImpl.execute(QueryExecutorImpl.java:467)');
INSERT INTO warren.attempt VALUES ('01a2cff4-1e91-790e-b4b5-aa812072c6cb', 1, '2027-01-01 06:33:32.0505+00', 4, '7c46502c', 'The database refused it: not fixed yet (SQLSTATE 22000)', 'org.postgresql.util.PSQLException: ERROR: not fixed yet
	at org.postgresql.core.v3.QueryExecutorImpl.receiveErrorResponse(QueryExecutorImpl.java:3050)
	at org.postgresql.core.v3.QueryExecutorImpl.processResults(QueryExecutorImpl.java:2709)
	at org.postgresql.core.v3.QueryExecutorImpl.execute(QueryExecutorImpl.java:467)');
INSERT INTO warren.attempt VALUES ('01a2cff4-1ea5-7846-bd62-c1d0622aec08', 1, '2027-01-01 06:33:32.07104+00', 3, '7c46502c', 'The database refused it: not fixed yet (SQLSTATE 22000)', 'org.postgresql.util.PSQLException: ERROR: not fixed yet
	at org.postgresql.core.v3.QueryExecutorImpl.receiveErrorResponse(QueryExecutorImpl.java:3050)
	at org.postgresql.core.v3.QueryExecutorImpl.processResults(QueryExecutorImpl.java:2709)
	at org.postgresql.core.v3.QueryExecutorImpl.execute(QueryExecutorImpl.java:467)');
INSERT INTO warren.audit OVERRIDING SYSTEM VALUE VALUES (1, '2027-01-01 06:33:29.524487+00', 'admin', 'edit', 'orders', '01a2cff4-147d-7ffb-8ec3-37486019b1b4', '35 bytes');
INSERT INTO warren.audit OVERRIDING SYSTEM VALUE VALUES (2, '2027-01-01 06:33:29.524487+00', 'admin', 'replay', 'orders', '01a2cff4-147d-7ffb-8ec3-37486019b1b4', 'message edited');
INSERT INTO warren.audit OVERRIDING SYSTEM VALUE VALUES (3, '2027-01-01 06:33:29.664977+00', 'admin', 'edit', 'orders', '01a2cff4-151f-732e-a314-1f6c9e75dab3', '28 bytes');
INSERT INTO warren.audit OVERRIDING SYSTEM VALUE VALUES (4, '2027-01-01 06:33:29.664977+00', 'admin', 'replay', 'orders', '01a2cff4-151f-732e-a314-1f6c9e75dab3', 'message corrected');
INSERT INTO warren.audit OVERRIDING SYSTEM VALUE VALUES (5, '2027-01-01 06:33:29.782151+00', 'admin', 'discard', 'orders', '01a2cff4-159a-762f-9459-4aec262e323e', 'message discarded');
INSERT INTO warren.audit OVERRIDING SYSTEM VALUE VALUES (6, '2027-01-01 06:33:29.891156+00', 'admin', 'bulk-discard', NULL, '01a2cff4-1623-704c-ac7e-998f8cccb13a', '1 matching {"text":"in-bulk"}');
INSERT INTO warren.audit OVERRIDING SYSTEM VALUE VALUES (7, '2027-01-01 06:33:30.302524+00', 'admin', 'pause', 'paused', NULL, '');
INSERT INTO warren.audit OVERRIDING SYSTEM VALUE VALUES (8, '2027-01-01 06:33:30.637226+00', 'admin', 'retry-now', 'paused', NULL, '1 made due');
INSERT INTO warren.audit OVERRIDING SYSTEM VALUE VALUES (9, '2027-01-01 06:33:30.657473+00', 'admin', 'replay', 'paused', '01a2cff4-17a4-71c4-bb64-fc25973901d4', 'message replay-copy');
INSERT INTO warren.audit OVERRIDING SYSTEM VALUE VALUES (10, '2027-01-01 06:33:31.078739+00', 'admin', 'pause', 'ledger', NULL, '');
INSERT INTO warren.audit OVERRIDING SYSTEM VALUE VALUES (11, '2027-01-01 06:33:31.360917+00', 'admin', 'replay', 'ledger', '01a2cff4-19a2-7dba-9c50-972441bfa2f3', 'message b1');
INSERT INTO warren.audit OVERRIDING SYSTEM VALUE VALUES (12, '2027-01-01 06:33:32.102361+00', 'admin', 'bulk-replay', 'bulk', '01a2cff4-1ec7-7665-bc32-c7a1905193c3', '6 matching {"queue":"bulk"}');
INSERT INTO warren.dead_count VALUES ('orders', 'permanent', -2799258599072292950, 1);
INSERT INTO warren.dead_count VALUES ('orders', 'permanent', -2799258599072292950, 1);
INSERT INTO warren.dead_count VALUES ('orders', 'permanent', -2799258599072292950, -1);
INSERT INTO warren.dead_count VALUES ('orders', 'permanent', -2799258599072292950, 1);
INSERT INTO warren.dead_count VALUES ('orders', 'permanent', -2799258599072292950, 1);
INSERT INTO warren.dead_count VALUES ('orders', 'permanent', -2799258599072292950, -1);
INSERT INTO warren.dead_count VALUES ('orders', 'permanent', -2799258599072292950, 1);
INSERT INTO warren.dead_count VALUES ('orders', 'permanent', -2799258599072292950, -1);
INSERT INTO warren.dead_count VALUES ('orders', 'permanent', -2799258599072292950, 1);
INSERT INTO warren.dead_count VALUES ('orders', 'permanent', -2799258599072292950, -1);
INSERT INTO warren.dead_count VALUES ('orders', 'conflict', 5847004942322512648, 1);
INSERT INTO warren.dead_count VALUES ('orders', 'permanent', -2799258599072292950, 1);
INSERT INTO warren.dead_count VALUES ('paused', 'permanent', -4732458091078892856, 1);
INSERT INTO warren.dead_count VALUES ('paused', 'expired', -5898473303258296400, 1);
INSERT INTO warren.dead_count VALUES ('paused', 'permanent', -4732458091078892856, -1);
INSERT INTO warren.dead_count VALUES ('ledger', 'permanent', -3072185411292856342, 1);
INSERT INTO warren.dead_count VALUES ('ledger', 'permanent', -3072185411292856342, 1);
INSERT INTO warren.dead_count VALUES ('ledger', 'permanent', -3072185411292856342, -1);
INSERT INTO warren.dead_count VALUES ('bulk', 'permanent', 8036766882280501612, 1);
INSERT INTO warren.dead_count VALUES ('bulk', 'permanent', 8036766882280501612, 1);
INSERT INTO warren.dead_count VALUES ('bulk', 'permanent', 8036766882280501612, 1);
INSERT INTO warren.dead_count VALUES ('bulk', 'permanent', 8036766882280501612, 1);
INSERT INTO warren.dead_count VALUES ('bulk', 'permanent', 8036766882280501612, 1);
INSERT INTO warren.dead_count VALUES ('bulk', 'permanent', 8036766882280501612, 1);
INSERT INTO warren.dead_count VALUES ('bulk', 'permanent', 8036766882280501612, -1);
INSERT INTO warren.dead_count VALUES ('bulk', 'permanent', 8036766882280501612, -1);
INSERT INTO warren.effect VALUES (1, 'done');
INSERT INTO warren.effect VALUES (2, 'done-typed');
INSERT INTO warren.effect VALUES (3, 'done-long');
INSERT INTO warren.effect VALUES (4, 'corrected');
INSERT INTO warren.effect VALUES (5, 'reused');
INSERT INTO warren.effect VALUES (6, 'packed-twice');
INSERT INTO warren.effect VALUES (7, 'a1');
INSERT INTO warren.effect VALUES (8, 'bulk-1');
INSERT INTO warren.effect VALUES (9, 'bulk-2');
INSERT INTO warren.fixed VALUES ('bulk-%');
INSERT INTO warren.held OVERRIDING SYSTEM VALUE VALUES ('01a2cff4-13a1-7c5e-8712-919843c3511b', 1, 'retrying', 'orders', '\x7265747279696e67', '\x7265747279696e67', -201335869118291308, NULL, 1, '2027-01-01 07:37:47.062109+00', 1, 1, 0, false, NULL, NULL, NULL, NULL, '2027-01-01 06:33:29.228729+00', '2027-01-01 06:33:29.228729+00', 'The database refused it: not fixed yet (SQLSTATE 55000)', NULL, NULL, NULL, NULL, '\x', '\x6f7264657273', '\x003c0000000000000000000010e002087265747279696e67000000006b3748b90c6f726465722e706c61636564', '\x7b226964223a227265747279696e67222c226661696c223a223535303030227d', NULL);
INSERT INTO warren.held OVERRIDING SYSTEM VALUE VALUES ('01a2cff4-13f0-7352-b9bb-949f5758fbaf', 2, 'scheduled', 'orders', '\x7363686564756c6564', '\x7363686564756c6564', 0, NULL, 0, '2027-01-01 07:33:29.326162+00', 0, 0, 0, false, NULL, NULL, NULL, NULL, '2027-01-01 06:33:29.327424+00', '2027-01-01 06:33:29.327424+00', NULL, NULL, NULL, NULL, NULL, '\x', '\x6f7264657273', '\x003c0000000000000000000010c002097363686564756c6564000000006b3756c9', '\x7b226964223a227363686564756c6564222c226661696c223a22227d', NULL);
INSERT INTO warren.held OVERRIDING SYSTEM VALUE VALUES ('01a2cff4-140a-797d-8cba-4de5aeeffcee', 3, 'scheduled', 'orders', '\x7363686564756c6564', '\x7363686564756c6564', 0, NULL, 0, '2027-01-01 07:33:29.352716+00', 0, 0, 0, false, NULL, NULL, NULL, NULL, '2027-01-01 06:33:29.353598+00', '2027-01-01 06:33:29.353598+00', NULL, NULL, NULL, NULL, NULL, '\x', '\x6f7264657273', '\x003c0000000000000000000010c002097363686564756c6564000000006b3756c9', '\x7b226964223a227363686564756c6564222c226661696c223a22227d', NULL);
INSERT INTO warren.held OVERRIDING SYSTEM VALUE VALUES ('01a2cff4-141d-77fb-80d2-2639fe616019', 4, 'scheduled', '', '\x746f2d65786368616e6765', '\x746f2d65786368616e6765', 0, NULL, 0, '2027-01-01 07:33:29.37047+00', 0, 0, 0, false, NULL, NULL, NULL, NULL, '2027-01-01 06:33:29.372337+00', '2027-01-01 06:33:29.372337+00', NULL, NULL, NULL, NULL, NULL, '\x73686f70', '\x6f726465722e647565', '\x003c0000000000000000000010c0020b746f2d65786368616e6765000000006b3756c9', '\x7b226964223a22746f2d65786368616e6765222c226661696c223a22227d', NULL);
INSERT INTO warren.held OVERRIDING SYSTEM VALUE VALUES ('01a2cff4-142e-74fa-8f21-5c53306f9e67', 5, 'dead', 'orders', '\x64656164', '\x64656164', -4643820292779083860, NULL, 1, NULL, 1, 1, 0, false, NULL, 'permanent', -2799258599072292950, '2027-01-01 06:33:29.392158+00', '2027-01-01 06:33:29.384439+00', '2027-01-01 06:33:29.384439+00', 'The database refused it: not fixed yet (SQLSTATE 22000)', NULL, NULL, NULL, NULL, '\x', '\x6f7264657273', '\x003c0000000000000000000034c0000000100654656e616e7453000000045a6fc3ab0203632d310464656164000000006b3748b9', '\x7b226964223a2264656164222c226661696c223a223232303030227d', NULL);
INSERT INTO warren.held OVERRIDING SYSTEM VALUE VALUES ('01a2cff4-18c2-7aab-9995-8882f1c4b743', 15, 'dead', 'paused', '\x65787069726564', '\x65787069726564', 3729216815100550965, NULL, 1, NULL, 1, 1, 0, false, NULL, 'expired', -5898473303258296400, '2027-01-01 06:33:30.564264+00', '2027-01-01 06:33:30.559101+00', '2027-01-01 06:33:30.559101+00', 'The message expired in the queue before it was handled.', NULL, NULL, NULL, NULL, '\x', '\x706175736564', '\x003c0000000000000000000030c000000000020765787069726564000000006b3748ba', '\x7b226964223a2265787069726564222c226661696c223a22227d', NULL);
INSERT INTO warren.held OVERRIDING SYSTEM VALUE VALUES ('01a2cff4-147d-7ffb-8ec3-37486019b1b4', 6, 'dead', 'orders', '\x656469746564', '\x656469746564', 3976351924550215788, NULL, 3, NULL, 1, 2, 0, false, NULL, 'permanent', -2799258599072292950, '2027-01-01 06:33:29.552781+00', '2027-01-01 06:33:29.466378+00', '2027-01-01 06:33:29.542521+00', 'The database refused it: not fixed yet (SQLSTATE 22000)', NULL, NULL, NULL, NULL, '\x', '\x6f7264657273', '\x003c0000000000000000000010c00206656469746564000000006b3748b9', '\x7b226964223a22656469746564222c226661696c223a223232303030227d', '\x7b226964223a226564697465642d616e6577222c226661696c223a223232303030227d');
INSERT INTO warren.held OVERRIDING SYSTEM VALUE VALUES ('01a2cff4-151f-732e-a314-1f6c9e75dab3', 7, 'processed', 'orders', '\x636f72726563746564', '\x636f72726563746564', -7448028925499756361, NULL, 2, NULL, 0, 1, 0, false, NULL, 'permanent', -2799258599072292950, '2027-01-01 06:33:29.632356+00', '2027-01-01 06:33:29.626096+00', '2027-01-01 06:33:29.671636+00', 'The database refused it: not fixed yet (SQLSTATE 22000)', NULL, NULL, NULL, NULL, '\x', '\x6f7264657273', '\x003c0000000000000000000010c00209636f72726563746564000000006b3748b9', '\x7b226964223a22636f72726563746564222c226661696c223a223232303030227d', '\x7b226964223a22636f72726563746564222c226661696c223a22227d');
INSERT INTO warren.held OVERRIDING SYSTEM VALUE VALUES ('01a2cff4-159a-762f-9459-4aec262e323e', 8, 'discarded', 'orders', '\x646973636172646564', '\x646973636172646564', -2956297408747173345, NULL, 2, NULL, 1, 1, 0, false, NULL, 'permanent', -2799258599072292950, '2027-01-01 06:33:29.754769+00', '2027-01-01 06:33:29.749876+00', '2027-01-01 06:33:29.782151+00', 'The database refused it: not fixed yet (SQLSTATE 22000)', NULL, NULL, NULL, NULL, '\x', '\x6f7264657273', '\x003c0000000000000000000010c00209646973636172646564000000006b3748b9', '\x7b226964223a22646973636172646564222c226661696c223a223232303030227d', NULL);
INSERT INTO warren.held OVERRIDING SYSTEM VALUE VALUES ('01a2cff4-15ca-7cf0-86ff-278e5aba5445', 9, 'discarded', 'orders', '\x6469736361726465642d696e2d62756c6b', '\x6469736361726465642d696e2d62756c6b', 4479587436160283885, NULL, 2, NULL, 1, 1, 0, false, NULL, 'permanent', -2799258599072292950, '2027-01-01 06:33:29.803366+00', '2027-01-01 06:33:29.798945+00', '2027-01-01 06:33:29.891156+00', 'The database refused it: not fixed yet (SQLSTATE 22000)', NULL, NULL, NULL, '01a2cff4-1623-704c-ac7e-998f8cccb13a', '\x', '\x6f7264657273', '\x003c0000000000000000000010c002116469736361726465642d696e2d62756c6b000000006b3748b9', '\x7b226964223a226469736361726465642d696e2d62756c6b222c226661696c223a223232303030227d', NULL);
INSERT INTO warren.held OVERRIDING SYSTEM VALUE VALUES ('01a2cff4-165a-7ff2-8248-c3a1e48ef270', 10, 'dead', 'orders', '\x726575736564', '\x726575736564', -2880679034452425998, NULL, 1, NULL, 1, 1, 0, false, NULL, 'conflict', 5847004942322512648, '2027-01-01 06:33:29.947834+00', '2027-01-01 06:33:29.945302+00', '2027-01-01 06:33:29.945302+00', 'A message with this id and another body has been handled.', NULL, NULL, NULL, NULL, '\x', '\x6f7264657273', '\x003c0000000000000000000010c00206726575736564000000006b3748b9', '\x7b226964223a22636f6e666c696374222c226661696c223a22227d', NULL);
INSERT INTO warren.held OVERRIDING SYSTEM VALUE VALUES ('01a2cff4-1678-71b9-9abf-a40d0d2ae901', 11, 'dead', 'orders', '\x30316132636666342d313636642d373030302d393038362d343933393632383633353566', '\x30316132636666342d313636642d373030302d393038362d343933393632383633353566', -1662275134503234584, NULL, 1, NULL, 1, 1, 0, false, NULL, 'permanent', -2799258599072292950, '2027-01-01 06:33:29.976568+00', '2027-01-01 06:33:29.967918+00', '2027-01-01 06:33:29.967918+00', 'The database refused it: not fixed yet (SQLSTATE 22000)', NULL, NULL, NULL, NULL, '\x73686f70', '\x6f726465722e78', '\x003c00000000000000000000100002', '\x7b226964223a226e6f2d6964222c226661696c223a223232303030227d', NULL);
INSERT INTO warren.held OVERRIDING SYSTEM VALUE VALUES ('01a2cff4-1704-721a-8a1e-2459d8368501', 12, 'retrying', 'mail', '\x6d61696c', '\x6d61696c', 1798452257281866684, NULL, 1, '2027-01-01 07:43:56.150604+00', 1, 1, 0, false, NULL, NULL, NULL, NULL, '2027-01-01 06:33:30.044548+00', '2027-01-01 06:33:30.044548+00', 'The SMTP server deferred deferred@example.com (451 Try later). It refused refused@example.com (550 5.1.1 No such user).', NULL, '{"refused":{"refused@example.com":"550 5.1.1 No such user"},"served":["served@example.com"]}', NULL, NULL, '\x', '\x6d61696c', '\x003c0000000000000000000010c002046d61696c000000006b3748ba', '\x7b22746f223a2022736572766564406578616d706c652e636f6d2c204465666572726564203c6465666572726564406578616d706c652e636f6d3e2c2072656675736564406578616d706c652e636f6d222c20227375626a656374223a202248656c6c6f227d', NULL);
INSERT INTO warren.held OVERRIDING SYSTEM VALUE VALUES ('01a2cff4-175e-7610-bc45-d3d1a7e4fee2', 13, 'sent', 'paused', '\x72657472792d636f7079', '\x72657472792d636f7079', -7529694323812036212, NULL, 1, NULL, 1, 1, 0, false, NULL, NULL, NULL, NULL, '2027-01-01 06:33:30.201623+00', '2027-01-01 06:33:30.642575+00', 'The database refused it: not fixed yet (SQLSTATE 55000)', NULL, NULL, NULL, NULL, '\x', '\x706175736564', '\x003c0000000000000000000010c0020a72657472792d636f7079000000006b3748ba', '\x7b226964223a2272657472792d636f7079222c226661696c223a223535303030227d', NULL);
INSERT INTO warren.held OVERRIDING SYSTEM VALUE VALUES ('01a2cff4-17a4-71c4-bb64-fc25973901d4', 14, 'sent', 'paused', '\x7265706c61792d636f7079', '\x7265706c61792d636f7079', 1660283329938516642, NULL, 2, NULL, 0, 1, 0, false, NULL, 'permanent', -4732458091078892856, '2027-01-01 06:33:30.276574+00', '2027-01-01 06:33:30.273675+00', '2027-01-01 06:33:30.660371+00', 'The database refused it: not fixed yet (SQLSTATE 22000)', NULL, NULL, NULL, NULL, '\x', '\x706175736564', '\x003c0000000000000000000010c0020b7265706c61792d636f7079000000006b3748ba', '\x7b226964223a227265706c61792d636f7079222c226661696c223a223232303030227d', NULL);
INSERT INTO warren.held OVERRIDING SYSTEM VALUE VALUES ('01a2cff4-198e-7372-ac7f-9597d21d466c', 16, 'retrying', 'ledger', '\x6132', '\x6132', -8588494816935811329, '\x61', 1, '2027-01-01 07:38:33.079803+00', 1, 1, 0, false, NULL, NULL, NULL, NULL, '2027-01-01 06:33:30.763824+00', '2027-01-01 06:33:30.763824+00', 'The database refused it: not fixed yet (SQLSTATE 55000)', NULL, NULL, NULL, NULL, '\x6c65646765722e736861726473', '\x61', '\x003c0000000000000000000030c0000000110a77617272656e2d6b657953000000016102026132000000006b3748ba', '\x7b226964223a226132222c226661696c223a223535303030227d', NULL);
INSERT INTO warren.held OVERRIDING SYSTEM VALUE VALUES ('01a2cff4-19ed-77cc-8b1a-7d8b0b3894a6', 18, 'dead', 'ledger', '\x6331', '\x6331', 3441219424145150355, '\x63', 1, NULL, 1, 1, 0, false, NULL, 'permanent', -3072185411292856342, '2027-01-01 06:33:30.861485+00', '2027-01-01 06:33:30.858102+00', '2027-01-01 06:33:30.858102+00', 'The database refused it: not fixed yet (SQLSTATE 22000)', NULL, NULL, NULL, NULL, '\x6c65646765722e736861726473', '\x63', '\x003c0000000000000000000030c0000000110a77617272656e2d6b657953000000016302026331000000006b3748ba', '\x7b226964223a226331222c226661696c223a223232303030227d', NULL);
INSERT INTO warren.held OVERRIDING SYSTEM VALUE VALUES ('01a2cff4-19fe-7f55-9a7a-791c865edcf4', 19, 'parked', 'ledger', '\x6133', '\x6133', -8800046268897441860, '\x61', 1, NULL, 0, 0, 0, false, NULL, NULL, NULL, NULL, '2027-01-01 06:33:30.875304+00', '2027-01-01 06:33:30.875304+00', NULL, NULL, NULL, NULL, NULL, '\x6c65646765722e736861726473', '\x61', '\x003c0000000000000000000030c0000000110a77617272656e2d6b657953000000016102026133000000006b3748ba', '\x7b226964223a226133222c226661696c223a22227d', NULL);
INSERT INTO warren.held OVERRIDING SYSTEM VALUE VALUES ('01a2cff4-1a22-7a00-a0de-6f33ada02325', 20, 'parked', 'ledger', '\x6134', '\x6134', 2810059256339805886, '\x61', 1, NULL, 0, 0, 0, false, NULL, NULL, NULL, NULL, '2027-01-01 06:33:30.905036+00', '2027-01-01 06:33:30.905036+00', NULL, NULL, NULL, NULL, NULL, '\x6c65646765722e736861726473', '\x61', '\x003c0000000000000000000030c0000000110a77617272656e2d6b657953000000016102026134000000006b3748ba', '\x7b226964223a226134222c226661696c223a22227d', NULL);
INSERT INTO warren.held OVERRIDING SYSTEM VALUE VALUES ('01a2cff4-1a6e-7a5e-a5a0-60a102d78877', 21, 'parked', 'ledger', '\x6232', '\x6232', 7865125614430793981, '\x62', 1, NULL, 0, 0, 0, false, NULL, NULL, NULL, NULL, '2027-01-01 06:33:30.986614+00', '2027-01-01 06:33:30.986614+00', NULL, NULL, NULL, NULL, NULL, '\x6c65646765722e736861726473', '\x62', '\x003c0000000000000000000030c0000000110a77617272656e2d6b657953000000016202026232000000006b3748ba', '\x7b226964223a226232222c226661696c223a22227d', NULL);
INSERT INTO warren.held OVERRIDING SYSTEM VALUE VALUES ('01a2cff4-1ab9-74cf-afa2-af6d2a35b420', 22, 'parked', 'ledger', '\x6332', '\x6332', -1861001758360822656, '\x63', 1, NULL, 0, 0, 0, false, NULL, NULL, NULL, NULL, '2027-01-01 06:33:31.061615+00', '2027-01-01 06:33:31.061615+00', NULL, NULL, NULL, NULL, NULL, '\x6c65646765722e736861726473', '\x63', '\x003c0000000000000000000030c0000000110a77617272656e2d6b657953000000016302026332000000006b3748bb', '\x7b226964223a226332222c226661696c223a22227d', NULL);
INSERT INTO warren.held OVERRIDING SYSTEM VALUE VALUES ('01a2cff4-19a2-7dba-9c50-972441bfa2f3', 17, 'sent', 'ledger', '\x6231', '\x6231', -2441895745762936661, '\x62', 2, NULL, 0, 1, 0, false, NULL, 'permanent', -3072185411292856342, '2027-01-01 06:33:30.786612+00', '2027-01-01 06:33:30.782183+00', '2027-01-01 06:33:31.36849+00', 'The database refused it: not fixed yet (SQLSTATE 22000)', NULL, NULL, NULL, NULL, '\x6c65646765722e736861726473', '\x62', '\x003c0000000000000000000030c0000000110a77617272656e2d6b657953000000016202026231000000006b3748ba', '\x7b226964223a226231222c226661696c223a223232303030227d', NULL);
INSERT INTO warren.held OVERRIDING SYSTEM VALUE VALUES ('01a2cff4-1bfe-7fb9-9337-b94b2100f1d2', 23, 'scheduled', 'ledger', '\x6433', '\x6433', 0, NULL, 0, '2027-01-01 07:33:31.388276+00', 0, 0, 0, false, NULL, NULL, NULL, NULL, '2027-01-01 06:33:31.390035+00', '2027-01-01 06:33:31.390035+00', NULL, NULL, NULL, NULL, NULL, '\x', '\x6c6564676572', '\x003c0000000000000000000030c0000000110a77617272656e2d6b657953000000016402026433000000006b3756cb', '\x7b226964223a226433222c226661696c223a22227d', NULL);
INSERT INTO warren.held OVERRIDING SYSTEM VALUE VALUES ('01a2cff4-1e7e-7cea-ad8b-1fc77e3e555a', 26, 'dead', 'bulk', '\x62756c6b2d33', '\x62756c6b2d33', 5630329872717680362, NULL, 1, NULL, 1, 1, 0, false, NULL, 'permanent', 8036766882280501612, '2027-01-01 06:33:32.03072+00', '2027-01-01 06:33:32.026336+00', '2027-01-01 06:33:32.026336+00', 'The database refused it: not fixed yet (SQLSTATE 22000)', NULL, NULL, NULL, NULL, '\x', '\x62756c6b', '\x003c0000000000000000000010c0020662756c6b2d33000000006b3748bc', '\x7b226964223a2262756c6b2d33222c226661696c223a223232303030227d', NULL);
INSERT INTO warren.held OVERRIDING SYSTEM VALUE VALUES ('01a2cff4-1e86-7746-8a4f-0fb618d18d5a', 27, 'dead', 'bulk', '\x62756c6b2d34', '\x62756c6b2d34', -7839493930497561154, NULL, 1, NULL, 1, 1, 0, false, NULL, 'permanent', 8036766882280501612, '2027-01-01 06:33:32.039295+00', '2027-01-01 06:33:32.03405+00', '2027-01-01 06:33:32.03405+00', 'The database refused it: not fixed yet (SQLSTATE 22000)', NULL, NULL, NULL, NULL, '\x', '\x62756c6b', '\x003c0000000000000000000010c0020662756c6b2d34000000006b3748bc', '\x7b226964223a2262756c6b2d34222c226661696c223a223232303030227d', NULL);
INSERT INTO warren.held OVERRIDING SYSTEM VALUE VALUES ('01a2cff4-1e91-790e-b4b5-aa812072c6cb', 28, 'dead', 'bulk', '\x62756c6b2d35', '\x62756c6b2d35', -1348822069732199755, NULL, 1, NULL, 1, 1, 0, false, NULL, 'permanent', 8036766882280501612, '2027-01-01 06:33:32.049535+00', '2027-01-01 06:33:32.045818+00', '2027-01-01 06:33:32.045818+00', 'The database refused it: not fixed yet (SQLSTATE 22000)', NULL, NULL, NULL, NULL, '\x', '\x62756c6b', '\x003c0000000000000000000010c0020662756c6b2d35000000006b3748bc', '\x7b226964223a2262756c6b2d35222c226661696c223a223232303030227d', NULL);
INSERT INTO warren.held OVERRIDING SYSTEM VALUE VALUES ('01a2cff4-1ea5-7846-bd62-c1d0622aec08', 29, 'dead', 'bulk', '\x62756c6b2d36', '\x62756c6b2d36', 5555370925443226025, NULL, 1, NULL, 1, 1, 0, false, NULL, 'permanent', 8036766882280501612, '2027-01-01 06:33:32.070551+00', '2027-01-01 06:33:32.066659+00', '2027-01-01 06:33:32.066659+00', 'The database refused it: not fixed yet (SQLSTATE 22000)', NULL, NULL, NULL, NULL, '\x', '\x62756c6b', '\x003c0000000000000000000010c0020662756c6b2d36000000006b3748bc', '\x7b226964223a2262756c6b2d36222c226661696c223a223232303030227d', NULL);
INSERT INTO warren.held OVERRIDING SYSTEM VALUE VALUES ('01a2cff4-1e76-7d60-8896-ba3d91b8db04', 25, 'processed', 'bulk', '\x62756c6b2d32', '\x62756c6b2d32', 1477103960178144930, NULL, 2, NULL, 0, 1, 0, false, NULL, 'permanent', 8036766882280501612, '2027-01-01 06:33:32.022445+00', '2027-01-01 06:33:32.017669+00', '2027-01-01 06:33:32.653561+00', 'The database refused it: not fixed yet (SQLSTATE 22000)', NULL, NULL, NULL, NULL, '\x', '\x62756c6b', '\x003c0000000000000000000010c0020662756c6b2d32000000006b3748bc', '\x7b226964223a2262756c6b2d32222c226661696c223a223232303030227d', NULL);
INSERT INTO warren.held OVERRIDING SYSTEM VALUE VALUES ('01a2cff4-1e64-7d19-b15e-0cccaed18251', 24, 'processed', 'bulk', '\x62756c6b2d31', '\x62756c6b2d31', -541071135613491781, NULL, 2, NULL, 0, 1, 0, false, NULL, 'permanent', 8036766882280501612, '2027-01-01 06:33:32.004737+00', '2027-01-01 06:33:32.002393+00', '2027-01-01 06:33:32.119926+00', 'The database refused it: not fixed yet (SQLSTATE 22000)', NULL, NULL, NULL, NULL, '\x', '\x62756c6b', '\x003c0000000000000000000010c0020662756c6b2d31000000006b3748bb', '\x7b226964223a2262756c6b2d31222c226661696c223a223232303030227d', NULL);
INSERT INTO warren.inbox VALUES ('orders', '\x646f6e65', -837502560282816038, '2027-01-01 06:33:29.018007+00');
INSERT INTO warren.inbox VALUES ('orders', '\x646f6e652d7479706564', 1350721800341250175, '2027-01-01 06:33:29.185362+00');
INSERT INTO warren.inbox VALUES ('orders', '\x6c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e67521181365bba52a7608da7ee5bc84657de0002fb01ed0d6ee17d40a37d42085f', -1459021238922969337, '2027-01-01 06:33:29.210723+00');
INSERT INTO warren.inbox VALUES ('orders', '\x636f72726563746564', -7966257095065101198, '2027-01-01 06:33:29.671636+00');
INSERT INTO warren.inbox VALUES ('orders', '\x726575736564', -2477479371938017639, '2027-01-01 06:33:29.925856+00');
INSERT INTO warren.inbox VALUES ('paused', '\x7061636b65642d7477696365', -7101078597771801631, '2027-01-01 06:33:30.181262+00');
INSERT INTO warren.inbox VALUES ('ledger', '\x6131', 5893217664405514532, '2027-01-01 06:33:30.683575+00');
INSERT INTO warren.inbox VALUES ('bulk', '\x62756c6b2d31', -541071135613491781, '2027-01-01 06:33:32.119926+00');
INSERT INTO warren.inbox VALUES ('bulk', '\x62756c6b2d32', 1477103960178144930, '2027-01-01 06:33:32.653561+00');
INSERT INTO warren.instance VALUES ('7c46502c-46ae-4303-b7cb-09012bb1d2fa', '2027-01-01 06:33:31.739209+00');
INSERT INTO warren.job VALUES ('01a2cff4-1623-704c-ac7e-998f8cccb13a', 'DISCARD', 'DONE', 'admin', '{"text":"in-bulk"}', NULL, 1, 0, 1, 0, '2027-01-01 06:33:29.891156+00', '2027-01-01 06:33:29.891156+00', '2027-01-01 06:33:29.891156+00');
INSERT INTO warren.job VALUES ('01a2cff4-1ec7-7665-bc32-c7a1905193c3', 'REPLAY', 'RUNNING', 'admin', '{"queue":"bulk"}', 2, 6, 0, 2, 0, '2027-01-01 06:33:33.102361+00', '2027-01-01 06:33:32.102361+00', NULL);
INSERT INTO warren.job_count VALUES ('01a2cff4-1ec7-7665-bc32-c7a1905193c3', 1, 0);
INSERT INTO warren.job_count VALUES ('01a2cff4-1ec7-7665-bc32-c7a1905193c3', 1, 0);
INSERT INTO warren.job_item VALUES ('01a2cff4-1ec7-7665-bc32-c7a1905193c3', 3, '01a2cff4-1e7e-7cea-ad8b-1fc77e3e555a', 1);
INSERT INTO warren.job_item VALUES ('01a2cff4-1ec7-7665-bc32-c7a1905193c3', 4, '01a2cff4-1e86-7746-8a4f-0fb618d18d5a', 1);
INSERT INTO warren.job_item VALUES ('01a2cff4-1ec7-7665-bc32-c7a1905193c3', 5, '01a2cff4-1e91-790e-b4b5-aa812072c6cb', 1);
INSERT INTO warren.job_item VALUES ('01a2cff4-1ec7-7665-bc32-c7a1905193c3', 6, '01a2cff4-1ea5-7846-bd62-c1d0622aec08', 1);
INSERT INTO warren.migration VALUES (0, NULL, '<< Flyway Schema Creation >>', 'SCHEMA', '"warren"', NULL, 'warren', '2027-01-01 06:33:28.546371', 0, true);
INSERT INTO warren.migration VALUES (1, '1', 'tables', 'SQL', 'V1__tables.sql', 2026881921, 'warren', '2027-01-01 06:33:28.581714', 46, true);
INSERT INTO warren.queue VALUES ('bulk', '{"id": "/id", "name": "bulk", "handler": "sql"}', 'sql', true, NULL, 0, '2027-01-01 06:33:28.682936+00', '2027-01-01 06:33:31.744723+00');
INSERT INTO warren.queue VALUES ('ledger', '{"name": "ledger", "retry": "1h", "shards": "2", "handler": "sql", "ordered": "true"}', 'sql', true, '2027-01-01 06:33:31.078739+00', 1, '2027-01-01 06:33:29.725466+00', '2027-01-01 06:33:31.744723+00');
INSERT INTO warren.queue VALUES ('mail', '{"name": "mail", "retry": "1h", "handler": "email"}', 'email', false, NULL, 0, '2027-01-01 06:33:28.682936+00', '2027-01-01 06:33:31.744723+00');
INSERT INTO warren.queue VALUES ('orders', '{"name": "orders", "retry": "1h", "handler": "sql", "bindings": "shop:order.*"}', 'sql', true, NULL, 5, '2027-01-01 06:33:28.682936+00', '2027-01-01 06:33:31.744723+00');
INSERT INTO warren.queue VALUES ('paused', '{"name": "paused", "retry": "1h", "handler": "sql", "max-length": "100", "priorities": "3"}', 'sql', true, '2027-01-01 06:33:30.302524+00', 1, '2027-01-01 06:33:28.682936+00', '2027-01-01 06:33:31.744723+00');
INSERT INTO warren.queue_report VALUES ('7c46502c-46ae-4303-b7cb-09012bb1d2fa', 'bulk', '{"idle": false, "ready": 0, "unacked": 0, "handling": "PT0S", "prefetch": 500, "connected": true, "consumers": 4, "roundTrip": "PT0.003158991S"}', '2027-01-01 06:33:31.744723+00');
INSERT INTO warren.queue_report VALUES ('7c46502c-46ae-4303-b7cb-09012bb1d2fa', 'ledger', '{"idle": true, "ready": 0, "unacked": 0, "handling": "PT0.010488055S", "prefetch": 500, "connected": true, "consumers": 0, "roundTrip": "PT0.000836998S"}', '2027-01-01 06:33:31.744723+00');
INSERT INTO warren.queue_report VALUES ('7c46502c-46ae-4303-b7cb-09012bb1d2fa', 'mail', '{"idle": false, "ready": 0, "unacked": 0, "handling": "PT0.076245629S", "prefetch": 1, "connected": true, "consumers": 4, "roundTrip": "PT0.00354652S"}', '2027-01-01 06:33:31.744723+00');
INSERT INTO warren.queue_report VALUES ('7c46502c-46ae-4303-b7cb-09012bb1d2fa', 'orders', '{"idle": false, "ready": 0, "unacked": 0, "handling": "PT0.011385676S", "prefetch": 500, "connected": true, "consumers": 4, "roundTrip": "PT0.001484885S"}', '2027-01-01 06:33:31.744723+00');
INSERT INTO warren.queue_report VALUES ('7c46502c-46ae-4303-b7cb-09012bb1d2fa', 'paused', '{"idle": true, "ready": 4, "unacked": 0, "handling": "PT0.006504282S", "oldestAt": "2027-01-01T06:33:30.899800945Z", "prefetch": 500, "connected": true, "consumers": 0, "roundTrip": "PT0.001580728S"}', '2027-01-01 06:33:31.744723+00');
INSERT INTO warren.queue_sample VALUES ('bulk', '2027-01-01 06:33:25+00', 0, 0, 0);
INSERT INTO warren.queue_sample VALUES ('ledger', '2027-01-01 06:33:25+00', 0, 0, 0);
INSERT INTO warren.queue_sample VALUES ('mail', '2027-01-01 06:33:25+00', 0, 0, 0);
INSERT INTO warren.queue_sample VALUES ('orders', '2027-01-01 06:33:25+00', 4, 5, 0);
INSERT INTO warren.queue_sample VALUES ('paused', '2027-01-01 06:33:25+00', 0, 0, 0);
INSERT INTO warren.queue_sample VALUES ('bulk', '2027-01-01 06:33:30+00', 0, 0, 0);
INSERT INTO warren.queue_sample VALUES ('ledger', '2027-01-01 06:33:30+00', 1, 3, 0);
INSERT INTO warren.queue_sample VALUES ('mail', '2027-01-01 06:33:30+00', 0, 1, 0);
INSERT INTO warren.queue_sample VALUES ('orders', '2027-01-01 06:33:30+00', 1, 4, 0);
INSERT INTO warren.queue_sample VALUES ('paused', '2027-01-01 06:33:30+00', 1, 3, 4);
SELECT pg_catalog.setval('warren.audit_id_seq', 12, true);
SELECT pg_catalog.setval('warren.effect_seq_seq', 9, true);
SELECT pg_catalog.setval('warren.held_seq_seq', 29, true);
ALTER TABLE ONLY warren.attempt
    ADD CONSTRAINT attempt_pkey PRIMARY KEY (held_id, number);
ALTER TABLE ONLY warren.audit
    ADD CONSTRAINT audit_pkey PRIMARY KEY (id);
ALTER TABLE ONLY warren.ended_login
    ADD CONSTRAINT ended_login_pkey PRIMARY KEY (id);
ALTER TABLE ONLY warren.held
    ADD CONSTRAINT held_pkey PRIMARY KEY (id);
ALTER TABLE ONLY warren.inbox
    ADD CONSTRAINT inbox_pkey PRIMARY KEY (queue, message_key);
ALTER TABLE ONLY warren.instance
    ADD CONSTRAINT instance_pkey PRIMARY KEY (id);
ALTER TABLE ONLY warren.job_item
    ADD CONSTRAINT job_item_pkey PRIMARY KEY (job_id, place);
ALTER TABLE ONLY warren.job
    ADD CONSTRAINT job_pkey PRIMARY KEY (id);
ALTER TABLE ONLY warren.login_key
    ADD CONSTRAINT login_key_pkey PRIMARY KEY (one);
ALTER TABLE ONLY warren.migration
    ADD CONSTRAINT migration_pk PRIMARY KEY (installed_rank);
ALTER TABLE ONLY warren.queue
    ADD CONSTRAINT queue_pkey PRIMARY KEY (name);
ALTER TABLE ONLY warren.queue_report
    ADD CONSTRAINT queue_report_pkey PRIMARY KEY (instance, queue);
ALTER TABLE ONLY warren.queue_sample
    ADD CONSTRAINT queue_sample_pkey PRIMARY KEY (queue, at);
CREATE INDEX held_by_order_key ON warren.held USING btree (queue, order_key, seq) WHERE ((order_key IS NOT NULL) AND (state = ANY (ARRAY['retrying'::text, 'sent'::text, 'parked'::text, 'dead'::text])));
CREATE INDEX held_closed ON warren.held USING btree (state, changed_at) WHERE (state = ANY (ARRAY['forwarded'::text, 'discarded'::text, 'processed'::text]));
CREATE INDEX held_dead ON warren.held USING btree (died_at, id) INCLUDE (queue, reason, cause_group) WHERE (state = 'dead'::text);
CREATE INDEX held_dead_by_cause ON warren.held USING btree (cause_group, died_at, id) WHERE (state = 'dead'::text);
CREATE INDEX held_dead_by_queue ON warren.held USING btree (queue, died_at, id) WHERE (state = 'dead'::text);
CREATE INDEX held_due ON warren.held USING btree (due_at, seq) WHERE (state = ANY (ARRAY['scheduled'::text, 'retrying'::text]));
CREATE UNIQUE INDEX held_once ON warren.held USING btree (queue, message_key, body_hash) WHERE (state <> 'scheduled'::text);
CREATE INDEX held_scheduled ON warren.held USING btree (queue, message_key) WHERE (state = 'scheduled'::text);
CREATE INDEX held_scheduled_by_order_key ON warren.held USING btree (order_key, seq) WHERE ((order_key IS NOT NULL) AND (state = 'scheduled'::text));
CREATE INDEX held_unsendable ON warren.held USING btree (seq) WHERE (send_failures > 0);
CREATE INDEX held_waiting ON warren.held USING btree (queue, state, seq) WHERE (state = ANY (ARRAY['scheduled'::text, 'retrying'::text, 'sent'::text, 'parked'::text]));
CREATE INDEX inbox_by_age ON warren.inbox USING btree (processed_at);
CREATE INDEX job_count_by_job ON warren.job_count USING btree (job_id);
CREATE INDEX migration_s_idx ON warren.migration USING btree (success);
CREATE TRIGGER dead_deleted AFTER DELETE ON warren.held FOR EACH ROW WHEN ((old.state = 'dead'::text)) EXECUTE FUNCTION warren.count_dead();
CREATE TRIGGER dead_inserted AFTER INSERT ON warren.held FOR EACH ROW WHEN ((new.state = 'dead'::text)) EXECUTE FUNCTION warren.count_dead();
CREATE TRIGGER dead_updated AFTER UPDATE OF state, queue, reason, cause_group ON warren.held FOR EACH ROW WHEN (((old.state = 'dead'::text) OR (new.state = 'dead'::text))) EXECUTE FUNCTION warren.count_dead();
CREATE TRIGGER replay_ended BEFORE UPDATE OF state ON warren.held FOR EACH ROW WHEN (((old.job_id IS NOT NULL) AND (old.state = ANY (ARRAY['retrying'::text, 'sent'::text, 'parked'::text])) AND (new.state = ANY (ARRAY['processed'::text, 'forwarded'::text, 'dead'::text])))) EXECUTE FUNCTION warren.count_replayed();
ALTER TABLE ONLY warren.attempt
    ADD CONSTRAINT attempt_held_id_fkey FOREIGN KEY (held_id) REFERENCES warren.held(id) ON DELETE CASCADE;
ALTER TABLE ONLY warren.queue_report
    ADD CONSTRAINT queue_report_instance_fkey FOREIGN KEY (instance) REFERENCES warren.instance(id) ON DELETE CASCADE;
