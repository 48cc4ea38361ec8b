package dev.calve.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.calve.sandbox.hdfs.SecureHdfs;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("external")
class HdfsStorageTest extends StorageContract {
  private static SecureHdfs hdfs;
  private static Storage storage;

  @BeforeAll
  static void start(@TempDir Path folder) {
    hdfs = new SecureHdfs(folder);
    storage =
        Storages.open(
            Map.of(
                "calve.kerberos.principal",
                "hdfs/localhost",
                "calve.kerberos.keytab",
                hdfs.keytab().toString()),
            Map.of(
                "HADOOP_CONF_DIR", hdfs.conf().toString(), "KRB5_CONFIG", hdfs.krb5().toString()));
  }

  @AfterAll
  static void stop() {
    storage.close();
    hdfs.close();
    UserGroupInformation.reset();
    UserGroupInformation.setConfiguration(new Configuration());
  }

  @Override
  Storage storage() {
    return storage;
  }

  @Override
  String newFolder() {
    return hdfs.uri() + "/" + UUID.randomUUID();
  }

  @Test
  void aMoveKeepsTheTimeAndKnowsAFileUnderAnotherAddress() {
    String folder = newFolder();
    storage.write(folder + "/a", bytes("x"));
    long written = storage.stat(folder + "/a").orElseThrow().modifiedMillis();

    storage.move(folder + "/a", folder + "/new/b");

    assertThatThrownBy(
            () -> storage.move(folder + "/new/b", folder.replace(hdfs.uri(), "") + "/new/b"))
        .hasMessageContaining("the same file");
    assertThat(storage.stat(folder + "/new/b").orElseThrow().modifiedMillis()).isEqualTo(written);
  }
}
