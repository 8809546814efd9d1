<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>archive</id>
  <formats>
    <!-- Gzip.java makes the .tar.gz of it. -->
    <format>tar</format>
  </formats>
  <fileSets>
    <fileSet>
      <directory>target/landfall/bin</directory>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </fileSet>
    <fileSet>
      <directory>target/landfall</directory>
      <outputDirectory>.</outputDirectory>
      <includes>
        <include>conf/**</include>
        <include>lib/**</include>
      </includes>
    </fileSet>
    <fileSet>
      <directory>target/licenses</directory>
      <outputDirectory>licenses</outputDirectory>
    </fileSet>
    <fileSet>
      <directory>..</directory>
      <outputDirectory>.</outputDirectory>
      <includes>
        <include>README.md</include>
        <include>CHANGELOG.md</include>
        <include>CONTRIBUTING.md</include>
        <include>docs/**</include>
        <include>examples/target/landfall-examples.jar</include>
      </includes>
    </fileSet>
  </fileSets>
</assembly>
