package dev.calve.e2e.catalogs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.calve.catalog.Catalogs;
import dev.calve.catalog.api.Catalog;
import dev.calve.core.status.Phase;
import dev.calve.core.table.TableName;
import dev.calve.e2e.harness.Calve;
import dev.calve.e2e.harness.Database;
import dev.calve.e2e.harness.Lake;
import dev.calve.sandbox.hdfs.SecureHdfs;
import dev.calve.sandbox.metastore.HiveSite;
import dev.calve.sandbox.metastore.Metastore;
import dev.calve.sandbox.process.Folders;
import dev.calve.storage.Storage;
import dev.calve.storage.Storages;
import dev.calve.storage.StoredFile;
import java.nio.file.Path;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.permission.AclEntry;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.iceberg.TableMetadata;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A table on HDFS, in a metastore 4.0 that requires Kerberos and TLS. */
@Tag("external")
@Tag("slow")
class KerberosTest {
  private static final String PASSWORD = "dummy-store-password";
  private static final TableName TABLE = new TableName("default", "orders");

  private static SecureHdfs hdfs;
  private static Metastore metastore;
  private static Map<String, String> conf;
  private static Map<String, String> environment;
  private static Storage storage;
  private static Catalog catalog;

  @BeforeAll
  static void start() throws Exception {
    Path folder = Lake.folder("kerberos");
    hdfs = new SecureHdfs(folder.resolve("hdfs"));
    Path keys = certificate(folder);
    Metastore.Builder server =
        Metastore.in(folder.resolve("metastore"))
            .version(Metastore.Version.V4_0_1)
            .classPath(List.of(hdfs.conf()))
            .jvmOption("-Djava.security.krb5.conf=" + hdfs.krb5())
            .set("hive.metastore.kerberos.principal", "hive/localhost@" + SecureHdfs.REALM)
            .set("hive.metastore.kerberos.keytab.file", hdfs.keytab().toString())
            .set("hive.metastore.keystore.path", keys.toString())
            .set("hive.metastore.keystore.password", PASSWORD);
    Map<String, String> site =
        new TreeMap<>(
            Map.of("hive.metastore.sasl.enabled", "true", "hive.metastore.use.SSL", "true"));
    site.forEach(server::set);
    metastore = server.start();
    site.put("hive.metastore.uris", "thrift://localhost:" + metastore.port());
    site.put("hive.metastore.kerberos.principal", "hive/_HOST@" + SecureHdfs.REALM);
    site.put("hive.metastore.truststore.path", keys.toString());
    site.put("hive.metastore.truststore.password", PASSWORD);
    Folders.write(folder.resolve("client/hive-site.xml"), HiveSite.xml(site));
    conf =
        Map.of(
            "calve.kerberos.principal", "calve", "calve.kerberos.keytab", hdfs.keytab().toString());
    environment =
        Map.of(
            "HADOOP_CONF_DIR",
            "" + hdfs.conf(),
            "HIVE_CONF_DIR",
            "" + folder.resolve("client"),
            "KRB5_CONFIG",
            "" + hdfs.krb5());
    storage = Storages.open(conf, environment);
    catalog = Catalogs.open("hive", conf, environment, storage);
  }

  private static Path certificate(Path folder) throws Exception {
    Path keys = folder.resolve("keys.p12");
    Process keytool =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=localhost",
                "-ext",
                "san=dns:localhost",
                "-keystore",
                keys.toString(),
                "-storepass",
                PASSWORD)
            .start();
    assertThat(keytool.waitFor()).isZero();
    return keys;
  }

  @AfterAll
  static void stop() {
    storage.close();
    metastore.close();
    hdfs.close();
    UserGroupInformation.reset();
    UserGroupInformation.setConfiguration(new Configuration());
  }

  private static FileSystem as(String principal) throws Exception {
    Configuration hadoop = new Configuration();
    Storages.hadoopSettings(Map.of(), environment).forEach(hadoop::set);
    return UserGroupInformation.loginUserFromKeytabAndReturnUGI(principal, hdfs.keytab().toString())
        .doAs((PrivilegedExceptionAction<FileSystem>) () -> FileSystem.newInstance(hadoop));
  }

  private static org.apache.hadoop.fs.Path path(String location) {
    return new org.apache.hadoop.fs.Path(location);
  }

  private static Calve calve() {
    return new Calve(Calve.command().script(), environment).with("CALVE_CATALOG", "hive");
  }

  @Test
  void convertsForTheSourcesUsersAndNobodyElse() throws Exception {
    String location = hdfs.uri() + "/lake/orders";
    try (FileSystem root = as("hdfs/localhost")) {
      root.mkdirs(path(location));
      root.setOwner(path("/lake"), "calve", "supergroup");
      root.setOwner(path(location), "colleague", "etl");
      root.setPermission(path(location), new FsPermission("770"));
      root.modifyAclEntries(path(location), AclEntry.parseAclSpec("user:analyst:r-x", true));
    }
    Database db = Lake.database("kerberos");
    db.sql(
        "CREATE TABLE ${db}.orders (id INT, day STRING) STORED AS ORC PARTITIONED BY (day)",
        "INSERT INTO ${db}.orders VALUES (1, 'a/b'), (2, 'c'), (3, 'c')");
    Copies.Copy copy = Copies.of(db.table("orders"), TABLE, location, storage);
    catalog.recreate(copy.original(), copy.table());
    catalog.replacePartitions(
        catalog.find(TABLE).orElseThrow(), copy.original(), List.of(copy.partitions()));
    List<String> command =
        new ArrayList<>(List.of("migrate", TABLE.toString(), "--verify", "full", "--json"));
    conf.forEach((key, value) -> command.addAll(List.of("--conf", key + "=" + value)));

    Calve.Result result = calve().run(command).expect(0);

    assertThat(result.table(TABLE.toString()).phase()).isEqualTo(Phase.CONVERTED);
    TableMetadata metadata = catalog.operations(TABLE).current();
    assertThat(metadata.currentSnapshot().summary()).containsEntry("total-records", "3");
    try (FileSystem analyst = as("analyst");
        FileSystem colleague = as("colleague");
        FileSystem stranger = as("stranger")) {
      String manifest = metadata.currentSnapshot().allManifests(storage.io()).get(0).path();
      for (String file : List.of(metadata.metadataFileLocation(), manifest)) {
        assertThat(analyst.open(path(file))).isNotEmpty();
        assertThatThrownBy(() -> stranger.open(path(file)))
            .isInstanceOf(AccessControlException.class);
      }
      for (String file : List.of("/metadata/next", "/data/day=x/next")) {
        assertThatThrownBy(() -> analyst.create(path(metadata.location() + file)))
            .isInstanceOf(AccessControlException.class);
        colleague.create(path(metadata.location() + file)).close();
      }
    }
  }

  @Test
  void hdfsWritesWholeFilesAndOnlyOnce() throws Exception {
    try (FileSystem root = as("hdfs/localhost")) {
      FileSystem.mkdirs(root, path("/scratch"), new FsPermission("1777"));
    }
    String file = "/scratch/k=a%2Fb/file";

    storage.write(file, new byte[] {1});
    storage.write(file, new byte[] {2, 3});

    assertThat(storage.writeOnce(file, new byte[] {4})).isFalse();
    assertThat(storage.read(file, 1, 1)).containsExactly(3);
    assertThat(storage.children("/scratch/k=a%2Fb"))
        .extracting(StoredFile::location)
        .containsExactly(file);
    assertThatThrownBy(() -> storage.write("/denied", new byte[0]))
        .hasMessageContainingAll("Cannot write /denied", "Permission denied");
  }

  @Test
  void withoutATicketItSaysHowToGetOne() {
    Calve.Result result =
        calve()
            .with("KRB5CCNAME", Lake.folder("tickets") + "/none")
            .run("status", TABLE.toString())
            .expect(1);

    assertThat(result.err() + result.out()).contains("Run kinit").doesNotContain("\tat ", PASSWORD);
  }

  @Test
  void aCertificateForAnotherNameIsRefused() {
    assertThatThrownBy(() -> Catalogs.open(metastore.uri(), conf, environment, storage).databases())
        .hasMessageContainingAll("Cannot reach the metastore", "subject alternative names");
  }
}
