<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.writ</groupId>
    <artifactId>writ</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>extras</artifactId>
  <packaging>pom</packaging>
  <description>The test kit, metrics, the command, the shaded jar, the test suites and the benchmarks.</description>

  <properties>
    <protobuf.version>4.36.2</protobuf.version>
  </properties>

  <modules>
    <module>rpc-testkit</module>
    <module>rpc-micrometer</module>
    <module>rpc-command</module>
    <module>rpc-shaded</module>
    <module>rpc-tests</module>
    <module>language-tests</module>
    <module>hadoop-tests</module>
    <module>packaging-tests</module>
    <module>benchmarks</module>
  </modules>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <configuration>
            <!-- The test suites have no main classes. -->
            <skipIfEmpty>true</skipIfEmpty>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
