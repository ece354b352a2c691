-- What the handler returned, for a repeat of the request. It goes when the id is purged.
alter table warren.inbox
    add reply_properties bytea, -- as AMQP encodes them
    add reply_body       bytea;
create or replace view warren.inbox_entry as select * from warren.inbox;

-- The reply addresses of repeats that came while the message was held, each as AMQP properties.
alter table warren.held add requesters bytea[];
