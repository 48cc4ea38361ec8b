<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.calve</groupId>
    <artifactId>calve-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>calve-servers</artifactId>
  <packaging>pom</packaging>
  <description>One module for each server of the sandbox, since their libraries clash.</description>

  <modules>
    <module>hdfs</module>
    <module>kafka</module>
    <module>metastore2</module>
    <module>metastore3</module>
    <module>metastore4</module>
    <module>rest</module>
    <module>spark</module>
    <module>spark4</module>
  </modules>

  <build>
    <plugins>
      <plugin>
        <!-- The sandbox starts a server on its target/classes and the jars that this file lists. -->
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>classpath</id>
            <phase>generate-resources</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputFile>${project.build.directory}/classpath.txt</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
