<?xml version="1.0" encoding="UTF-8"?>
<web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.0">
  <display-name>Warren</display-name>
  <login-config>
    <auth-method>BASIC</auth-method>
    <realm-name>Warren</realm-name>
  </login-config>
  <security-role>
    <role-name>admin</role-name>
  </security-role>
  <security-role>
    <role-name>viewer</role-name>
  </security-role>
  <security-role>
    <role-name>publisher</role-name>
  </security-role>
</web-app>
