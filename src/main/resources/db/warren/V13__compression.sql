-- The default compression takes most of the time that a large outbox message costs. Stored bodies stay as they are.
do $$
begin
    alter table warren.held alter body set compression lz4, alter edited_body set compression lz4;
exception when feature_not_supported then
    null; -- this PostgreSQL was built without it
end $$;
