<?xml version="1.0" encoding="UTF-8"?>
<!-- The benchmark and its peers. ./warren bench builds and runs it; ./warren test checks its format and lint. -->
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.springframework.boot</groupId>
    <artifactId>spring-boot-starter-parent</artifactId>
    <version>4.1.3</version>
    <relativePath/>
  </parent>

  <groupId>dev.warren</groupId>
  <artifactId>warren-bench</artifactId>
  <version>0.2.0</version>

  <properties>
    <java.version>17</java.version>
    <!-- The same drivers as Warren's. -->
    <rabbit-amqp-client.version>5.38.0</rabbit-amqp-client.version>
    <postgresql.version>42.7.15</postgresql.version>
    <warren.lib>${project.basedir}/../../target/warren-lib.jar</warren.lib>
    <bench.target>${project.basedir}/target</bench.target>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-amqp</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-data-jpa</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-webmvc</artifactId>
    </dependency>
    <dependency>
      <groupId>org.postgresql</groupId>
      <artifactId>postgresql</artifactId>
    </dependency>
    <dependency>
      <groupId>com.github.davidmoten</groupId>
      <artifactId>subethasmtp</artifactId>
      <version>7.2.2</version>
    </dependency>
    <!-- Only for compiling the handlers that are added to the stock WAR. -->
    <dependency>
      <groupId>jakarta.inject</groupId>
      <artifactId>jakarta.inject-api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.warren</groupId>
      <artifactId>warren</artifactId>
      <version>${project.version}</version>
      <classifier>lib</classifier>
      <scope>system</scope>
      <systemPath>${warren.lib}</systemPath>
    </dependency>
  </dependencies>

  <build>
    <directory>${bench.target}</directory>
  </build>

  <profiles>
    <profile>
      <id>checks</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <failOnWarning>true</failOnWarning>
              <annotationProcessorPaths>
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>2.42.0</version>
                </path>
              </annotationProcessorPaths>
              <compilerArgs>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
                <arg>-Xplugin:ErrorProne</arg>
              </compilerArgs>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
