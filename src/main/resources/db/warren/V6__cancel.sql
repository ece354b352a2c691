-- Deletes the scheduled rows with one id that no relay can have sent: those of this transaction, and those that have
-- never been due. A row that is due may be in the broker already, since a relay deletes it only after the confirm. Rows
-- that have failed to be sent, or wait behind their key, have been due before.
-- Returns null if there is no row, and otherwise whether all are gone.
-- Plans are cached, and one made while few rows were scheduled might read all of the queue's for each id. The range and
-- its order, with no sorting, leave only the index on the id.
create function warren.cancel(queue_name text, key bytea) returns boolean
language plpgsql set enable_seqscan = off set enable_sort = off as $$
declare
    all_deleted boolean;
begin
    with scheduled as materialized (
        select id from warren.held
        where state = 'scheduled' and queue = queue_name and message_key between key and key order by message_key),
    deleted as (
        delete from warren.held
        where id = any (array(select id from scheduled))
          and (created_at = now() or (due_at > clock_timestamp() and send_failures = 0 and order_key is null))
        returning id)
    select count(*) = (select count(*) from deleted) into all_deleted from scheduled having count(*) > 0;
    return all_deleted;
end $$;
