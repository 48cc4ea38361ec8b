package dev.calve.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.calve.core.CalveException;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HadoopSettingsTest {
  @TempDir Path folder;

  @Test
  void confBeatsSiteFilesWhichBeatVariables() throws IOException {
    Files.writeString(
        folder.resolve("core-site.xml"),
        """
        \uFEFF<configuration>\r
        <property><name>fs.s3a.endpoint</name><value>http://127.0.0.1:2</value></property>\r
        <property><name>dfs.replication</name><value>3</value></property>\r
        </configuration>""");

    assertThat(
            Storages.hadoopSettings(
                Map.of("spark.hadoop.dfs.replication", "1", "fs.x", "y", "spark.master", "local"),
                Map.of(
                    "HADOOP_CONF_DIR",
                    folder.toString(),
                    "AWS_ENDPOINT_URL",
                    "http://127.0.0.1:1")))
        .containsEntry("fs.s3a.endpoint", "http://127.0.0.1:2")
        .containsEntry("dfs.replication", "1")
        .containsEntry("fs.x", "y")
        .doesNotContainKey("spark.master");
  }

  @Test
  void anEndpointIsEnoughForEverySpellingOfS3() {
    assertThat(
            Storages.hadoopSettings(
                Map.of(),
                Map.of("AWS_ENDPOINT_URL", "http://127.0.0.1:1", "AWS_SECRET_ACCESS_KEY", "hush")))
        .containsEntry("fs.s3a.endpoint", "http://127.0.0.1:1")
        .containsEntry("fs.s3a.path.style.access", "true")
        .containsKeys("fs.s3.impl", "fs.s3n.impl")
        .doesNotContainValue("hush");
  }

  @Test
  void namesABrokenSiteFile() throws IOException {
    Files.writeString(folder.resolve("hdfs-site.xml"), "<configuration><property>");

    assertThatThrownBy(() -> Storages.open(Map.of(), Map.of("HADOOP_CONF_DIR", folder.toString())))
        .isInstanceOf(CalveException.class)
        .hasMessageContaining("hdfs-site.xml");
  }

  /** On a cluster the job's classes have a loader of their own, which S3A cannot see. */
  @Test
  void s3aOnAClusterTakesThePodsWebIdentity() throws Exception {
    List<URL> classPath = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      classPath.add(Path.of(entry).toUri().toURL());
    }
    try (URLClassLoader job =
        new URLClassLoader(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      Method settings =
          job.loadClass(Storages.class.getName()).getMethod("hadoopSettings", Map.class, Map.class);
      Map<String, String> pod = Map.of("AWS_WEB_IDENTITY_TOKEN_FILE", "/token");

      Map<?, ?> own = (Map<?, ?>) settings.invoke(null, Map.of(), pod);
      Map<?, ?> assumed =
          (Map<?, ?>) settings.invoke(null, Map.of("client.assume-role.arn", "arn:role"), pod);

      assertThat(own.get("fs.s3a.aws.credentials.provider"))
          .asString()
          .endsWith("com.amazonaws.auth.WebIdentityTokenCredentialsProvider");
      assertThat(assumed.get("fs.s3a.assumed.role.credentials.provider"))
          .isEqualTo(own.get("fs.s3a.aws.credentials.provider"));
    }
  }
}
