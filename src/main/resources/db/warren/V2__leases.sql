-- A mail or a webhook call that is under way. No other copy of its message runs until its outcome is recorded.
create table warren.lease (
    queue       text collate "C" not null,
    message_key bytea            not null,
    owner       text             not null, -- one delivery
    instance    uuid             not null,
    expires_at  timestamptz      not null,
    primary key (queue, message_key)
);
