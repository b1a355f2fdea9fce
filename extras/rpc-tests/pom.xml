<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.writ</groupId>
    <artifactId>extras</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>rpc-tests</artifactId>
  <description>Tests of client and server together, over sockets and between JVMs.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.writ</groupId>
      <artifactId>rpc-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-pkitesting</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-tcnative-boringssl-static</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.reactivestreams</groupId>
      <artifactId>reactive-streams-tck-flow</artifactId>
      <version>1.0.4</version>
      <scope>test</scope>
      <exclusions>
        <!-- FlowTckTest runs the rules itself, so it needs only TestNG's own jar. -->
        <exclusion>
          <groupId>org.testng</groupId>
          <artifactId>testng</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.testng</groupId>
      <artifactId>testng</artifactId>
      <version>7.3.0</version>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <excludeJUnit5Engines>
            <engine>testng</engine>
          </excludeJUnit5Engines>
          <systemPropertyVariables>
            <!-- A leak's report still shows where the buffer was made. A trace for each use is slow. -->
            <io.netty.leakDetection.targetRecords>0</io.netty.leakDetection.targetRecords>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <!-- The basic tests again, as on a machine where epoll does not load. -->
          <execution>
            <id>nio</id>
            <phase>integration-test</phase>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <includes>
                <include>AddressesTest</include>
                <include>BadBytesTest</include>
                <include>SocketPathsTest</include>
                <include>ThreadsTest</include>
                <include>ValuesTest</include>
              </includes>
              <reportNameSuffix>nio</reportNameSuffix>
              <systemPropertyVariables>
                <io.netty.transport.noNative>true</io.netty.transport.noNative>
              </systemPropertyVariables>
            </configuration>
          </execution>
          <!-- Some tests again, in shared memory. bin/test-rings runs them all that way. -->
          <execution>
            <id>rings</id>
            <phase>integration-test</phase>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <includes>
                <include>RingsEverywhereTest</include>
                <include>StreamsTest</include>
                <include>ValuesTest</include>
              </includes>
              <reportNameSuffix>rings</reportNameSuffix>
              <systemPropertyVariables>
                <writ.sharing.always>true</writ.sharing.always>
                <writ.testkit.unixSockets>true</writ.testkit.unixSockets>
              </systemPropertyVariables>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
