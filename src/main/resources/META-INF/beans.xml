<?xml version="1.0" encoding="UTF-8"?>
<beans xmlns="https://jakarta.ee/xml/ns/jakartaee" version="4.0" bean-discovery-mode="all">
  <!-- Every class with a scope is a bean. The default mode would pass over @Singleton. -->
  <trim/>
</beans>
