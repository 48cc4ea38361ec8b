<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>package</id>
  <files>
    <file>
      <source>src/bin/calve</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>target/calve.bash</source>
      <outputDirectory>completion</outputDirectory>
    </file>
    <file>
      <source>job-jar/target/calve-job.jar</source>
    </file>
    <file>
      <source>../cli/target/calve-cli.jar</source>
      <outputDirectory>lib/cli</outputDirectory>
    </file>
  </files>
  <fileSets>
    <fileSet>
      <directory>..</directory>
      <outputDirectory>.</outputDirectory>
      <includes>
        <include>LICENSE</include>
        <include>README.md</include>
        <include>deploy/**</include>
        <include>docs/**</include>
        <include>helm/**</include>
      </includes>
    </fileSet>
    <fileSet>
      <directory>../cli/target/lib</directory>
      <outputDirectory>lib/cli</outputDirectory>
    </fileSet>
    <fileSet>
      <directory>../service/target/quarkus-app</directory>
      <outputDirectory>lib/service</outputDirectory>
    </fileSet>
    <fileSet>
      <!-- The local runner's Spark. -->
      <directory>../jobs/target/lib</directory>
      <outputDirectory>lib/spark</outputDirectory>
      <excludes>
        <!-- The job jar holds these. -->
        <exclude>calve-*</exclude>
        <exclude>*-${aws.version}.jar</exclude>
        <exclude>hive-hcatalog-*</exclude>
        <exclude>iceberg-*</exclude>
        <exclude>spark-avro_*</exclude>
        <!-- 56 MB that only streaming uses. -->
        <exclude>rocksdbjni-*</exclude>
      </excludes>
    </fileSet>
  </fileSets>
</assembly>
