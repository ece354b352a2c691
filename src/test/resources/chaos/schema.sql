-- Nothing here is unique, so the table takes a second effect as readily as the first.
create table effect (
    queue    text   not null,
    number   bigint not null,
    fate     text,
    reply    text,
    position bigserial,
    at       timestamptz default clock_timestamp()
);
create index on effect (number);

-- Fails as the Java handlers do. A statement is not told its attempt, so this one looks it up.
create function unless_failing(number bigint, fate text) returns bigint language plpgsql as $$
begin
    if fate = 'HOPELESS' then
        raise 'meant to fail for good';
    elsif fate = 'FAILS_ALWAYS' then
        raise foreign_key_violation using message = 'meant to fail';
    elsif fate <> 'SUCCEEDS' then
        perform from warren.held
        where queue = 'sql' and message_key = convert_to(number::text, 'UTF8') and state <> 'scheduled'
          and attempt_count > 0;
        if not found and fate = 'FAILS_ONCE' then
            raise foreign_key_violation using message = 'meant to fail';
        elsif not found then
            raise 'meant to fail until it is replayed';
        end if;
    end if;
    return number;
end $$;
