<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.calve</groupId>
    <artifactId>calve-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>calve-sandbox</artifactId>
  <description>Real servers and sample tables as child processes, for the demo and the tests.</description>

  <dependencies>
  </dependencies>
</project>
