<?xml version="1.0" encoding="UTF-8"?>
<entity-mappings xmlns="https://jakarta.ee/xml/ns/persistence/orm" version="3.1">
  <entity class="dev.warren.store.InboxEntry" name="WarrenInboxEntry" access="FIELD" cacheable="false">
    <!-- A view of warren.inbox, which the application's schema generation can neither drop nor alter. -->
    <table schema="warren" name="inbox_entry"/>
    <id-class class="dev.warren.store.InboxEntry$Key"/>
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
