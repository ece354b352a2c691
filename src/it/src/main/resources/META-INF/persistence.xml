<?xml version="1.0" encoding="UTF-8"?>
<persistence xmlns="https://jakarta.ee/xml/ns/persistence" version="3.0">
  <persistence-unit name="shop">
    <jta-data-source>jdbc/shop</jta-data-source>
    <mapping-file>META-INF/warren-orm.xml</mapping-file>
    <shared-cache-mode>NONE</shared-cache-mode>
    <properties>
      <property name="eclipselink.target-database" value="PostgreSQL"/>
      <property name="eclipselink.jdbc.batch-writing" value="JDBC"/>
    </properties>
  </persistence-unit>
</persistence>
