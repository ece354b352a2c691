-- A mail or a webhook call that is under way. No other copy of its message runs until its outcome is recorded.
create table warren.lease (
    queue       text collate "C" not null,
    message_key bytea            not null,
    owner       text             not null, -- one delivery
    instance    uuid             not null,
    expires_at  timestamptz      not null,
    primary key (queue, message_key)
);

-- From here on body_hash covers the AMQP type too. An instance of 0.1.0 would take such a repeat for a conflict, and it
-- ignores leases. With the function under another name it claims nothing, and its messages wait for a newer instance.
alter function warren.claim rename to claim_ids;
