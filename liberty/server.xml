<?xml version="1.0" encoding="UTF-8"?>
<!-- The stock Warren server. Each variable can be set in the environment. -->
<server description="Warren">
  <include location="warren-features.xml"/>
  <featureManager>
    <feature>restfulWS-3.1</feature>
    <feature>appSecurity-5.0</feature>
    <feature>mpOpenAPI-4.1</feature>
  </featureManager>

  <!-- Lets a wrong setting end the process. Leave it out of a server that runs other applications too. -->
  <variable name="warren.owns.server" value="true"/>

  <variable name="warren.http.host" defaultValue="127.0.0.1"/>
  <variable name="warren.http.port" defaultValue="9080"/>
  <variable name="warren.https.port" defaultValue="-1"/>
  <httpEndpoint id="defaultHttpEndpoint" host="${warren.http.host}" httpPort="${warren.http.port}"
                httpsPort="${warren.https.port}">
    <httpOptions maxKeepAliveRequests="-1" removeServerHeader="true"/>
  </httpEndpoint>
  <httpDispatcher enableWelcomePage="false"/>
  <webContainer deferServletLoad="false" displayTextWhenNoErrorPageDefined="Warren cannot answer this request."/>

  <variable name="warren.db.pool.size" defaultValue="80"/>
  <variable name="warren.db.password" defaultValue=""/>
  <library id="postgresql">
    <fileset dir="${server.config.dir}/jdbc" includes="*.jar"/>
  </library>
  <dataSource id="warren" jndiName="jdbc/warren" statementCacheSize="100">
    <jdbcDriver libraryRef="postgresql"/>
    <connectionManager maxPoolSize="${warren.db.pool.size}" connectionTimeout="10s" maxIdleTime="2m"/>
    <properties.postgresql URL="${warren.db.url}" user="${warren.db.user}" password="${warren.db.password}"
                           applicationName="warren" reWriteBatchedInserts="true" tcpKeepAlive="true"
                           connectTimeout="4s" loginTimeout="4s"/>
  </dataSource>

  <!-- The registry drops a user whose password is empty. -->
  <variable name="warren.admin.password" defaultValue=""/>
  <variable name="warren.viewer.password" defaultValue=""/>
  <variable name="warren.publisher.password" defaultValue=""/>
  <basicRegistry id="warren" realm="Warren">
    <user name="admin" password="${warren.admin.password}"/>
    <user name="viewer" password="${warren.viewer.password}"/>
    <user name="publisher" password="${warren.publisher.password}"/>
    <!-- A role belongs to the group of the same name. -->
    <group name="admin"><member name="admin"/></group>
    <group name="viewer"><member name="viewer"/></group>
    <group name="publisher"><member name="publisher"/></group>
  </basicRegistry>
  <webAppSecurity singleSignonEnabled="false"/>
  <reader-role>
    <group>admin</group>
    <group>viewer</group>
  </reader-role>

  <applicationManager autoExpand="true" expandLocation="${server.output.dir}/expanded/"/>
  <applicationMonitor updateTrigger="disabled" dropinsEnabled="false"/>
  <config updateTrigger="disabled"/>
  <webApplication id="warren" location="warren.war" contextRoot="/">
    <classloader commonLibraryRef="postgresql"/>
  </webApplication>

  <!-- Hidden: a failing readiness probe, which Warren explains itself and which would be logged at every poll. -->
  <logging hideMessage="CWMMH0052W,CWMMH0053W"
           traceSpecification="*=info:org.flywaydb.*=warning" maxFileSize="20" maxFiles="5"/>
</server>
