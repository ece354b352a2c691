<?xml version="1.0" encoding="UTF-8"?>
<persistence xmlns="https://jakarta.ee/xml/ns/persistence" version="3.0">
  <persistence-unit name="warren">
    <jta-data-source>jdbc/warren</jta-data-source>
    <mapping-file>META-INF/warren-orm.xml</mapping-file>
    <!-- Several instances write to the same tables. -->
    <shared-cache-mode>NONE</shared-cache-mode>
    <properties>
      <property name="eclipselink.target-database" value="PostgreSQL"/>
      <property name="eclipselink.jdbc.batch-writing" value="JDBC"/>
      <property name="eclipselink.jdbc.batch-writing.size" value="1000"/>
      <!-- Its log of a failed statement would quote message bodies. The error is kept with the attempt. -->
      <property name="eclipselink.logging.level" value="OFF"/>
    </properties>
  </persistence-unit>
</persistence>
