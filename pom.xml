<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.calve</groupId>
  <artifactId>calve-parent</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>

  <name>calve</name>
  <description>Moves a Hive warehouse to Apache Iceberg, verified, while it is in use.</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <modules>
    <module>core</module>
    <module>storage</module>
    <module>warmup</module>
    <module>catalog</module>
    <module>jobs</module>
    <module>extension</module>
    <module>engine</module>
    <module>service</module>
    <module>cli</module>
    <module>spark4/jobs</module>
    <module>spark4/extension</module>
    <module>dist/job-jar</module>
    <module>dist</module>
    <module>sandbox/servers</module>
    <module>sandbox</module>
    <module>deploy/aws/relay</module>
    <module>e2e</module>
  </modules>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>

    <aws.v1.version>1.12.797</aws.v1.version>
    <aws.version>2.59.7</aws.version>
    <fabric8.version>7.5.2</fabric8.version>
    <hadoop.version>3.3.4</hadoop.version>
    <iceberg.version>1.12.0</iceberg.version>
    <jackson.version>2.21.4</jackson.version>
    <kafka.version>4.1.2</kafka.version>
    <msk-iam.version>2.4.0</msk-iam.version>
    <quarkus.version>3.33.2</quarkus.version>
    <slf4j.version>2.0.17</slf4j.version>
    <spark.version>3.5.10</spark.version>
    <spark4.version>4.1.4</spark4.version>
    <job.jar>calve-job.jar</job.jar>
    <!-- That of Spark, whose generated parser no later runtime can load. -->
    <antlr.version>4.9.3</antlr.version>

    <!-- When the job jar and the package are made. -Dquick leaves them out. -->
    <dist.phase>none</dist.phase>

    <!-- What Spark needs on Java 17. -->
    <spark.jvm.options>--add-opens=java.base/java.lang=ALL-UNNAMED --add-opens=java.base/java.lang.invoke=ALL-UNNAMED --add-opens=java.base/java.lang.reflect=ALL-UNNAMED --add-opens=java.base/java.io=ALL-UNNAMED --add-opens=java.base/java.net=ALL-UNNAMED --add-opens=java.base/java.nio=ALL-UNNAMED --add-opens=java.base/java.util=ALL-UNNAMED --add-opens=java.base/java.util.concurrent=ALL-UNNAMED --add-opens=java.base/java.util.concurrent.atomic=ALL-UNNAMED --add-opens=java.base/sun.nio.ch=ALL-UNNAMED --add-opens=java.base/sun.nio.cs=ALL-UNNAMED --add-opens=java.base/sun.security.action=ALL-UNNAMED --add-opens=java.base/sun.util.calendar=ALL-UNNAMED</spark.jvm.options>
    <!-- Test JVMs are short-lived: the optimising compiler would cost more than it gains. -->
    <test.jvm.options>-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseSerialGC -Xmx2g</test.jvm.options>
    <!-- A test that hangs fails after this, and shows where its threads wait. -->
    <test.timeout>12m</test.timeout>
    <!-- Where Docker runs, tests take Kafka, PostgreSQL and MinIO from Testcontainers. -->
    <calve.containers>true</calve.containers>
    <!-- -Dcalve.strict=false lists the warnings of all modules in one build. -->
    <calve.strict>true</calve.strict>
    <!-- Tests that are slow, or need programs beyond a JDK and Maven, run only in the profile "external". -->
    <excludedGroups>external</excludedGroups>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.0</version>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.27.7</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <version>4.3.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <!-- Not available at aws.version. An SDK client runs on any newer SDK core. -->
        <groupId>software.amazon.awssdk</groupId>
        <artifactId>emrserverless</artifactId>
        <version>2.41.31</version>
      </dependency>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>6.0.3</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <finalName>${project.artifactId}</finalName>
    <pluginManagement>
      <plugins>
        <plugin>
          <groupId>org.codehaus.mojo</groupId>
          <artifactId>exec-maven-plugin</artifactId>
          <version>3.6.4</version>
        </plugin>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.4.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.3.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.14.0</version>
          <configuration>
            <parameters>true</parameters>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.4.2</version>
          <configuration>
            <!-- ./calve tells by a jar's date whether it is stale. -->
            <forceCreation>true</forceCreation>
            <archive>
              <manifest>
                <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
              </manifest>
            </archive>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <version>3.8.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.5.3</version>
          <configuration>
            <argLine>${test.jvm.options}</argLine>
            <failIfNoSpecifiedTests>false</failIfNoSpecifiedTests>
            <systemPropertyVariables>
              <calve.containers>${calve.containers}</calve.containers>
              <junit.jupiter.execution.timeout.default>${test.timeout}</junit.jupiter.execution.timeout.default>
              <junit.jupiter.execution.timeout.threaddump.enabled>true</junit.jupiter.execution.timeout.threaddump.enabled>
            </systemPropertyVariables>
            <environmentVariables>
              <AWS_EC2_METADATA_DISABLED>true</AWS_EC2_METADATA_DISABLED>
            </environmentVariables>
          </configuration>
        </plugin>
        <!-- Makes a job jar. -->
        <plugin>
          <artifactId>maven-shade-plugin</artifactId>
          <version>3.6.1</version>
          <executions>
            <execution>
              <phase>${dist.phase}</phase>
              <goals>
                <goal>shade</goal>
              </goals>
              <configuration>
                <outputFile>${project.build.directory}/${job.jar}</outputFile>
                <createDependencyReducedPom>false</createDependencyReducedPom>
                <artifactSet>
                  <excludes combine.children="append">
                    <exclude>org.jspecify:*</exclude>
                  </excludes>
                </artifactSet>
                <!-- Clusters bring an AWS SDK and an Iceberg of their own, of other versions. -->
                <relocations>
                  <relocation>
                    <pattern>software.amazon.awssdk</pattern>
                    <shadedPattern>dev.calve.shaded.awssdk</shadedPattern>
                  </relocation>
                  <relocation>
                    <pattern>org.apache.iceberg</pattern>
                    <shadedPattern>dev.calve.shaded.iceberg</shadedPattern>
                    <excludes>
                      <!-- Names that catalogs store. -->
                      <exclude>org.apache.iceberg.mr.**</exclude>
                    </excludes>
                  </relocation>
                  <relocation>
                    <!-- Part of Iceberg. -->
                    <pattern>org.apache.spark.sql.stats</pattern>
                    <shadedPattern>dev.calve.shaded.stats</shadedPattern>
                  </relocation>
                  <!-- A serializable lambda compares its signature with a string, which the others miss. -->
                  <relocation>
                    <pattern>Lorg/apache/iceberg/</pattern>
                    <shadedPattern>Ldev/calve/shaded/iceberg/</shadedPattern>
                    <rawString>true</rawString>
                  </relocation>
                  <relocation>
                    <pattern>Lsoftware/amazon/awssdk/</pattern>
                    <shadedPattern>Ldev/calve/shaded/awssdk/</shadedPattern>
                    <rawString>true</rawString>
                  </relocation>
                </relocations>
                <filters>
                  <filter>
                    <artifact>*:*</artifact>
                    <excludes>
                      <exclude>META-INF/*.DSA</exclude>
                      <exclude>META-INF/*.RSA</exclude>
                      <exclude>META-INF/*.SF</exclude>
                      <exclude>META-INF/MANIFEST.MF</exclude>
                      <exclude>META-INF/DEPENDENCIES</exclude>
                      <exclude>**/module-info.class</exclude>
                      <exclude>org/apache/spark/unused/**</exclude>
                    </excludes>
                  </filter>
                </filters>
                <transformers>
                  <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
                  <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                    <mainClass>dev.calve.jobs.worker.Worker</mainClass>
                    <manifestEntries>
                      <Implementation-Version>${project.version}</Implementation-Version>
                      <Multi-Release>true</Multi-Release>
                    </manifestEntries>
                  </transformer>
                  <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                    <resource>META-INF/NOTICE</resource>
                  </transformer>
                  <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                    <resource>META-INF/NOTICE.txt</resource>
                  </transformer>
                </transformers>
              </configuration>
            </execution>
          </executions>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <!-- Only the tests tagged "external". scripts/test-external installs their programs. -->
    <profile>
      <id>external</id>
      <properties>
        <dist.phase>package</dist.phase>
        <groups>external</groups>
        <excludedGroups>none()</excludedGroups>
      </properties>
    </profile>
    <!-- The formatter, the linter and the nullness checker. -Dquick leaves them out. -->
    <profile>
      <id>checks</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <properties>
        <dist.phase>package</dist.phase>
      </properties>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <failOnWarning>${calve.strict}</failOnWarning>
              <annotationProcessorPaths>
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>2.42.0</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>0.14.4</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs>
                    <arg>-Xlint:rawtypes,unchecked</arg>
                    <arg>-XDcompilePolicy=simple</arg>
                    <arg>--should-stop=ifError=FLOW</arg>
                    <arg>-Xplugin:ErrorProne -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=dev.calve</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs>
                    <arg>-XDcompilePolicy=simple</arg>
                    <arg>--should-stop=ifError=FLOW</arg>
                    <arg>-Xplugin:ErrorProne -Xep:NullAway:OFF</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <version>3.11.0</version>
            <configuration>
              <java>
                <includes>
                  <include>src/*/java/**/*.java</include>
                </includes>
                <googleJavaFormat>
                  <version>1.28.0</version>
                </googleJavaFormat>
              </java>
            </configuration>
            <executions>
              <execution>
                <phase>validate</phase>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
