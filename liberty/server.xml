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
    <!-- A compressed message is queued as it is. -->
    <httpOptions autoDecompression="false" maxKeepAliveRequests="-1" removeServerHeader="true"/>
    <sslOptions suppressHandshakeErrors="true"/>
  </httpEndpoint>
  <!-- Given no key store, Liberty signs a certificate itself. -->
  <variable name="warren.https.keystore" defaultValue="${server.workarea.dir}/${wlp.server.uuid}.p12"/>
  <variable name="warren.https.keystore.password" defaultValue="${wlp.server.uuid}"/>
  <keyStore id="defaultKeyStore" location="${warren.https.keystore}" password="${warren.https.keystore.password}"/>
  <httpDispatcher enableWelcomePage="false"/>
  <!-- Liberty asks for a login to /metrics only over HTTPS. So that it does on whichever port the API is on, every
       request counts as secure. Names in the API's paths may hold an encoded slash, backslash, dot or #; no path is
       protected by its spelling, as each resource checks the role itself. -->
  <webContainer deferServletLoad="false" httpsIndicatorHeader="Host" skipEncodedCharVerification="true"
                displayTextWhenNoErrorPageDefined="Warren cannot answer this request."/>

  <variable name="warren.db.pool.size" defaultValue="50"/>
  <variable name="warren.db.password" defaultValue=""/>
  <!-- The driver reads authorities from a file alone, so Warren writes those that it trusts there when it starts. -->
  <variable name="warren.db.authorities" value="workarea/database-authorities.pem"/>
  <library id="postgresql">
    <fileset dir="${server.config.dir}/jdbc" includes="*.jar"/>
  </library>
  <!-- With error details on, the driver quotes statements and rows in its exceptions, which Liberty logs.
       The hosts of a URL share one time-out, so a silent first host would keep the driver from the others if it did
       not shuffle them. -->
  <dataSource id="warren" jndiName="jdbc/warren" statementCacheSize="100">
    <jdbcDriver libraryRef="postgresql"/>
    <connectionManager maxPoolSize="${warren.db.pool.size}" connectionTimeout="10s" maxIdleTime="2m"/>
    <properties.postgresql URL="${warren.db.url}" user="${warren.db.user}" password="${warren.db.password}"
                           applicationName="warren" reWriteBatchedInserts="true" tcpKeepAlive="true"
                           connectTimeout="3s" loginTimeout="4s" loadBalanceHosts="true" targetServerType="primary"
                           sslRootCert="${warren.db.authorities}" logServerErrorDetail="false"/>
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
  <!-- Warren asks for each login itself. Otherwise Liberty would log a failure for each request by a user of
       warren.access, whom the registry does not know. -->
  <webAppSecurity singleSignonEnabled="false" useAuthenticationDataForUnprotectedResource="false"/>
  <reader-role>
    <group>admin</group>
    <group>viewer</group>
  </reader-role>

  <!-- Liberty has no "if". This name is a file's only while no issuer is set, and that file switches jwt.xml off. -->
  <variable name="warren.jwt.issuer" defaultValue=""/>
  <variable name="warren.jwt.xml" defaultValue="jwt.xml"/>
  <include location="${server.config.dir}/no-jwt${warren.jwt.issuer}.xml" optional="true"/>
  <include location="${warren.jwt.xml}"/>

  <!-- Liberty's three timers for each request cost more than Warren's own publish metrics, and say less. -->
  <monitor filter="JVM,ThreadPool"/>

  <applicationManager autoExpand="true" expandLocation="${server.output.dir}/expanded/"/>
  <applicationMonitor updateTrigger="disabled" dropinsEnabled="false"/>
  <config updateTrigger="disabled"/>
  <webApplication id="warren" location="warren.war" contextRoot="/">
    <classloader commonLibraryRef="postgresql"/>
  </webApplication>

  <!-- Hidden, as Warren gives the cause itself in one line: a failing readiness probe, logged at every poll, each
       connection and transaction that an outage breaks, and each refused certificate. Also hidden: the error
       with which Liberty refuses a request for /metrics that has no login, and its complaints about a user who
       has been given no password, and about a refused token, which they can quote in full. -->
  <logging hideMessage="CWWKS9113E,CWWKS3100E,CWWKS3107W,CWWKS5523E,CWMMH0052W,CWMMH0053W,DSRA0180W,J2CA0024E,J2CA0056I,WTRN0075W"
           traceSpecification="*=info:org.flywaydb.*=warning:org.postgresql.ssl.*=off:com.rabbitmq.client.impl.SocketFrameHandler=off"
           maxFileSize="20" maxFiles="5"/>

  <!-- Your own additions, such as an LDAP registry. -->
  <variable name="warren.server.xml" defaultValue="empty.xml"/>
  <include location="${warren.server.xml}"/>
</server>
