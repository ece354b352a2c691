<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.warren</groupId>
  <artifactId>warren-client</artifactId>
  <version>0.2.0</version>

  <name>Warren client</name>
  <description>A MicroProfile Rest Client for Warren's HTTP API</description>

  <!-- The server, or the application, supplies MicroProfile Rest Client, MicroProfile Config and JSON-B. -->
  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.0</version>
    </dependency>
  </dependencies>
</project>
