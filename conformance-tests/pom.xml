<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.landfall</groupId>
    <artifactId>landfall</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>conformance-tests</artifactId>
  <description>Storm's behaviour as numbered rules, run on real Storm and on every engine.</description>

  <properties>
    <!-- A distribution that holds only the oracle, for this module's own tests. -->
    <test.home>${project.build.directory}/test-home</test.home>
  </properties>

  <!-- The provided scope is the oracle's class path; the compile scope is the driver's. -->
  <dependencies>
    <dependency>
      <groupId>org.apache.storm</groupId>
      <artifactId>storm-client</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.storm</groupId>
      <artifactId>storm-server</artifactId>
      <version>${storm.version}</version>
      <scope>provided</scope>
      <exclusions>
        <!-- 70 MB for Nimbus's metric store, which the oracle turns off. -->
        <exclusion>
          <groupId>org.rocksdb</groupId>
          <artifactId>rocksdbjni</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>compile</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-launcher</artifactId>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <scope>compile</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>lib</id>
            <configuration>
              <includeScope>runtime</includeScope>
            </configuration>
          </execution>
          <execution>
            <id>oracle</id>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <outputDirectory>${project.build.directory}/oracle</outputDirectory>
              <includeScope>provided</includeScope>
              <silent>true</silent>
            </configuration>
          </execution>
          <execution>
            <id>test-home</id>
            <phase>process-test-resources</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <outputDirectory>${test.home}/lib/oracle</outputDirectory>
              <includeScope>provided</includeScope>
              <silent>true</silent>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- `landfall verify` starts Storm as the suite does, and wants nothing else of this jar. -->
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <id>oracle</id>
            <goals>
              <goal>jar</goal>
            </goals>
            <configuration>
              <classifier>oracle</classifier>
              <includes>
                <include>**/oracle/**</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <landfall.home>${test.home}</landfall.home>
            <!-- Broken routers fail on purpose, so the suite keeps their files. -->
            <landfall.conformance.directory>${project.build.directory}</landfall.conformance.directory>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
