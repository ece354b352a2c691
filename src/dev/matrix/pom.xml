<?xml version="1.0" encoding="UTF-8"?>
<!-- The libraries that the variant "hibernate" adds to its WAR. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.warren</groupId>
  <artifactId>warren-matrix</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>org.hibernate.orm</groupId>
      <artifactId>hibernate-core</artifactId>
      <version>6.6.36.Final</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.11.0</version>
        <configuration>
          <!-- Liberty has these. -->
          <excludeGroupIds>jakarta.persistence,jakarta.transaction,jakarta.inject</excludeGroupIds>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
