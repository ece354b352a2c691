<?xml version="1.0" encoding="UTF-8"?>
<server description="Shop">
  <include location="warren-features.xml"/>
  <featureManager>
    <feature>restfulWS-3.1</feature>
    <!-- Only for the connector, and for WarrenClient. -->
    <feature>mpReactiveMessaging-3.0</feature>
    <feature>mpRestClient-4.0</feature>
  </featureManager>

  <variable name="shop.http.port" defaultValue="9081"/>
  <httpEndpoint id="defaultHttpEndpoint" host="127.0.0.1" httpPort="${shop.http.port}" httpsPort="-1"/>
  <mpMetrics authentication="false"/>

  <!-- Start-up checks that the pool is large enough for the workers, if its size has this name. -->
  <variable name="warren.db.pool.size" defaultValue="50"/>
  <library id="postgresql">
    <fileset dir="${server.config.dir}/jdbc" includes="*.jar"/>
  </library>
  <dataSource jndiName="jdbc/shop">
    <jdbcDriver libraryRef="postgresql"/>
    <connectionManager maxPoolSize="${warren.db.pool.size}" connectionTimeout="10s"/>
    <properties.postgresql URL="${shop.db.url}" user="${shop.db.user}" password="${shop.db.password}"
                           tcpKeepAlive="true" connectTimeout="3s" loginTimeout="4s"
                           loadBalanceHosts="true" targetServerType="primary"/>
  </dataSource>

  <applicationManager autoExpand="true"/>
  <webApplication location="shop.war" contextRoot="/">
    <classloader commonLibraryRef="postgresql"/>
  </webApplication>
</server>
