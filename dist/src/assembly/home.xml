<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>home</id>
  <formats>
    <format>dir</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>

  <!-- One folder per class path. Each module resolves its own, as the runners differ in Flink. -->
  <fileSets>
    <fileSet>
      <directory>../bin</directory>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </fileSet>
    <fileSet>
      <directory>src/main/conf</directory>
      <outputDirectory>conf</outputDirectory>
    </fileSet>
    <fileSet>
      <directory>../storm-api-compat/target/lib</directory>
      <outputDirectory>lib/core</outputDirectory>
    </fileSet>
    <fileSet>
      <directory>../cli/target/lib</directory>
      <outputDirectory>lib/cli</outputDirectory>
    </fileSet>
    <fileSet>
      <directory>../flink-runner/target/lib</directory>
      <outputDirectory>lib/flink</outputDirectory>
    </fileSet>
  </fileSets>
  <files>
    <file>
      <source>../storm-api-compat/target/landfall-storm-api-compat.jar</source>
      <outputDirectory>lib/core</outputDirectory>
    </file>
    <file>
      <source>../cli/target/landfall-cli.jar</source>
      <outputDirectory>lib/cli</outputDirectory>
    </file>
    <file>
      <source>../flink-runner/target/landfall-flink-runner.jar</source>
      <outputDirectory>lib/flink</outputDirectory>
    </file>
  </files>
</assembly>
