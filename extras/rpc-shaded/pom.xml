<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.writ</groupId>
    <artifactId>extras</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>rpc-shaded</artifactId>
  <description>The libraries in one jar with their own Netty and Guava, and the test kit to match.</description>

  <dependencies>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>

    <!-- These are copied into the jars. Being optional, they do not reach a user's class path. -->
    <dependency>
      <groupId>dev.writ</groupId>
      <artifactId>names-client</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>dev.writ</groupId>
      <artifactId>rpc-micrometer</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>dev.writ</groupId>
      <artifactId>rpc-testkit</artifactId>
      <optional>true</optional>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- Or a second build would shade the result of the first. -->
          <forceCreation>true</forceCreation>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.2</version>
        <configuration>
          <createDependencyReducedPom>false</createDependencyReducedPom>
          <relocations>
            <relocation>
              <pattern>io.netty</pattern>
              <shadedPattern>dev.writ.shaded.io.netty</shadedPattern>
            </relocation>
            <relocation>
              <!-- Netty derives the name of a native library from the package it finds itself in. -->
              <pattern>META-INF/native/libnetty</pattern>
              <shadedPattern>META-INF/native/libdev_writ_shaded_netty</shadedPattern>
            </relocation>
            <relocation>
              <pattern>com.google.common</pattern>
              <shadedPattern>dev.writ.shaded.com.google.common</shadedPattern>
            </relocation>
            <relocation>
              <pattern>com.google.thirdparty</pattern>
              <shadedPattern>dev.writ.shaded.com.google.thirdparty</shadedPattern>
            </relocation>
          </relocations>
          <filters>
            <filter>
              <artifact>*:*</artifact>
              <includes>
                <include>dev/writ/**</include>
                <include>io/netty/**</include>
                <include>com/google/**</include>
                <include>META-INF/NOTICE</include>
                <include>META-INF/native/*</include>
                <include>META-INF/services/dev.writ.*</include>
              </includes>
            </filter>
          </filters>
        </configuration>
        <executions>
          <execution>
            <id>testkit</id>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <shadedArtifactAttached>true</shadedArtifactAttached>
              <shadedClassifierName>testkit</shadedClassifierName>
              <artifactSet>
                <includes>
                  <include>dev.writ:rpc-testkit</include>
                </includes>
              </artifactSet>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <manifestEntries>
                    <Automatic-Module-Name>dev.writ.shaded.testkit</Automatic-Module-Name>
                  </manifestEntries>
                </transformer>
              </transformers>
            </configuration>
          </execution>
          <execution>
            <id>libraries</id>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <artifactSet>
                <includes>
                  <include>dev.writ:*</include>
                  <include>io.netty:*</include>
                  <include>com.google.guava:*</include>
                </includes>
                <excludes>
                  <exclude>dev.writ:rpc-testkit</exclude>
                </excludes>
              </artifactSet>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <manifestEntries>
                    <Automatic-Module-Name>dev.writ.shaded</Automatic-Module-Name>
                  </manifestEntries>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
