<?xml version="1.0" encoding="UTF-8"?>
<beans xmlns="https://jakarta.ee/xml/ns/jakartaee" version="4.0" bean-discovery-mode="all">
  <!-- These are for servers that have the feature. -->
  <scan>
    <exclude name="dev.warren.reactive.*">
      <if-class-not-available name="org.eclipse.microprofile.reactive.messaging.Incoming"/>
    </exclude>
    <exclude name="dev.warren.client.*">
      <if-class-not-available name="org.eclipse.microprofile.rest.client.RestClientBuilder"/>
    </exclude>
    <exclude name="dev.warren.handler.BeanValidation">
      <if-class-not-available name="jakarta.validation.Validator"/>
    </exclude>
    <exclude name="dev.warren.handler.HandlesScanner">
      <if-class-not-available name="jakarta.servlet.ServletContext"/>
    </exclude>
    <!-- Looking at it would load the OpenID Connect library, which most servers never use. -->
    <exclude name="dev.warren.console.OidcClient"/>
    <exclude name="dev.warren.console.OidcClient$Call"/>
  </scan>
  <!-- Every class with a scope is a bean. The default mode would pass over @Singleton. -->
  <trim/>
</beans>
