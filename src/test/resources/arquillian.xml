<?xml version="1.0" encoding="UTF-8"?>
<arquillian xmlns="http://jboss.org/schema/arquillian">
  <container qualifier="liberty" default="true">
    <configuration>
      <!-- ServerLayoutExtension lays this server out, and sets the properties. -->
      <property name="wlpHome">target/liberty/wlp</property>
      <property name="serverName">${arquillian.server.name}</property>
      <property name="httpPort">${arquillian.http.port}</property>
      <property name="javaVmArguments">${arquillian.jvm.options}</property>
      <property name="outputToConsole">false</property>
      <property name="serverStartTimeout">240</property>
      <property name="appDeployTimeout">240</property>
      <property name="appUndeployTimeout">60</property>
    </configuration>
  </container>
</arquillian>
