<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.calve</groupId>
    <artifactId>calve-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>calve-service</artifactId>
  <description>The Quarkus service: Kafka in and out, queue, sweep, REST and dashboard.</description>

  <dependencies>
    <dependency>
      <groupId>dev.calve</groupId>
      <artifactId>calve-engine</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
