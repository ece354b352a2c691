<?xml version="1.0" encoding="UTF-8"?>
<entity-mappings xmlns="https://jakarta.ee/xml/ns/persistence/orm" version="3.1">
  <entity class="dev.warren.store.InboxEntry" name="WarrenInboxEntry" access="FIELD" cacheable="false">
    <!-- A view of warren.inbox, which the application's schema generation can neither drop nor alter. -->
    <table schema="warren" name="inbox_entry"/>
    <id-class class="dev.warren.store.InboxEntry$Key"/>
    <named-query name="WarrenInboxEntry.processedAt">
      <query>select e.processedAt from WarrenInboxEntry e where e.queue = ?1 and e.messageKey = ?2 and e.bodyHash is not null</query>
    </named-query>
    <!-- Native, as it needs "on conflict". It returns what is in the way of the claim: handled ids, and held rows. -->
    <named-native-query name="WarrenInboxEntry.claim">
      <query>select message_key, body_hash, cast(held_id as text) from warren.claim_ids(?1, ?2, ?3, ?4, ?5)</query>
    </named-native-query>
    <!-- Without the hint, Hibernate would empty the application's second-level cache at each native update. -->
    <named-native-query name="WarrenInboxEntry.claimNew">
      <query>
        insert into warren.inbox (queue, message_key, body_hash)
        select ?1, ?2, ?3
        where set_config('statement_timeout', ?4, true) || set_config('idle_in_transaction_session_timeout', ?5, true)
            || cast(pg_advisory_xact_lock_shared(?6) as text) is not null
        on conflict do nothing
      </query>
      <hint name="org.hibernate.query.native.spaces" value="warren.inbox"/>
    </named-native-query>
    <!-- An update that was planned while the inbox was small would go on reading all of the queue's ids. -->
    <named-native-query name="WarrenInboxEntry.unclaim">
      <query>
        insert into warren.inbox (queue, message_key) select ?1, unnest(cast(?2 as bytea[]))
        on conflict (queue, message_key) do update set body_hash = null
      </query>
      <hint name="org.hibernate.query.native.spaces" value="warren.inbox"/>
    </named-native-query>
    <!-- An id stays while a held row has it, since a replay of that row must still find that it was handled. -->
    <named-native-query name="WarrenInboxEntry.purge">
      <query>
        delete from warren.inbox where ctid = any (array(
            select ctid from warren.inbox
            where now() - ?1 * interval '1 ms' > processed_at and not exists (
                select from warren.held
                where held.queue = inbox.queue and held.message_key = inbox.message_key and held.state != 'scheduled')
            order by processed_at limit ?2 for update skip locked))
      </query>
      <hint name="org.hibernate.query.native.spaces" value="warren.inbox"/>
    </named-native-query>
    <attributes>
      <id name="queue"/>
      <id name="messageKey">
        <column name="message_key"/>
      </id>
      <basic name="bodyHash">
        <column name="body_hash"/>
      </basic>
      <basic name="processedAt">
        <column name="processed_at"/>
      </basic>
    </attributes>
  </entity>
</entity-mappings>
