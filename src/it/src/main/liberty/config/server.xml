<server>
  <featureManager>
    <feature>restfulWS-3.1</feature>
    <!-- Warren needs these. -->
    <feature>beanValidation-3.0</feature>
    <feature>cdi-4.0</feature>
    <feature>concurrent-3.0</feature>
    <feature>jndi-1.0</feature>
    <feature>jsonb-3.0</feature>
    <feature>mail-2.1</feature>
    <feature>persistence-3.1</feature>
    <feature>servlet-6.0</feature>
    <feature>mpConfig-3.1</feature>
    <feature>mpHealth-4.0</feature>
    <feature>mpMetrics-5.1</feature>
    <feature>mpTelemetry-2.1</feature>
  </featureManager>

  <!-- The environment overrides each default, as in HTTP_PORT. Warren reads the last two, and shares them out. -->
  <variable name="http.host" defaultValue="127.0.0.1"/>
  <variable name="http.port" defaultValue="9081"/>
  <variable name="warren.threads" defaultValue="192"/>
  <variable name="warren.db.pool.size" defaultValue="50"/>

  <httpEndpoint id="defaultHttpEndpoint" host="${http.host}" httpPort="${http.port}" httpsPort="-1"/>
  <mpMetrics authentication="false"/>
  <executor coreThreads="${warren.threads}"/>

  <library id="postgresql">
    <fileset dir="${server.config.dir}/jdbc" includes="*.jar"/>
  </library>
  <dataSource jndiName="jdbc/shop">
    <jdbcDriver libraryRef="postgresql"/>
    <connectionManager maxPoolSize="${warren.db.pool.size}" connectionTimeout="10s"/>
    <properties.postgresql URL="${warren.db.url}" user="${warren.db.user}" password="${warren.db.password}"
                           tcpKeepAlive="true" connectTimeout="3s" loginTimeout="4s"
                           loadBalanceHosts="true" targetServerType="primary"/>
  </dataSource>

  <webApplication location="app.war" contextRoot="/"/>
</server>
