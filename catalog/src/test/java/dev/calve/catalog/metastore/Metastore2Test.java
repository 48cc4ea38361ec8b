package dev.calve.catalog.metastore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.calve.catalog.Catalogs;
import dev.calve.catalog.Fault;
import dev.calve.catalog.Samples;
import dev.calve.catalog.api.Catalog;
import dev.calve.catalog.api.Entry;
import dev.calve.core.CalveException;
import dev.calve.core.table.TableName;
import dev.calve.sandbox.metastore.Metastore.Version;
import dev.calve.sandbox.process.Ports;
import dev.calve.sandbox.spark.Session;
import dev.calve.sandbox.spark.StockSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hive.metastore.api.LockComponent;
import org.apache.hadoop.hive.metastore.api.LockLevel;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.iceberg.TableMetadata;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Also holds the tests that need a metastore of any version. */
class Metastore2Test extends MetastoreContract {
  @Override
  Version version() {
    return Version.V2_3_10;
  }

  @Test
  void theLockOfAKilledCalveIsTakenOver() throws Exception {
    Entry hive = newHive();
    LockComponent table = new LockComponent(LockType.EXCLUSIVE, LockLevel.TABLE, Samples.DATABASE);
    table.setTablename(hive.table().name().table());
    LockRequest abandoned = new LockRequest(List.of(table), "calve", "dead");
    abandoned.setAgentInfo("calve-1");
    raw.lock(abandoned);

    TableMetadata staged = convert(hive);

    assertThat(pointer(hive.table().name())).isEqualTo(staged.metadataFileLocation());
  }

  @Test
  void failsOverToTheNextServerOfHiveSite(@TempDir Path conf) throws IOException {
    Wire first = new Wire(server.port());
    Files.writeString(
        conf.resolve("hive-site.xml"),
        "<configuration><property><name>hive.metastore.uris</name><value>thrift://127.0.0.1:%d,\n %s, %s</value></property></configuration>"
            .formatted(Ports.free(), first.uri(), wire.uri()));
    Catalog several =
        Catalogs.open("hive", Map.of(), Map.of("HIVE_CONF_DIR", conf.toString()), storage);
    assertThat(several.databases()).contains(Samples.DATABASE);

    first.close();

    assertThat(several.databases()).contains(Samples.DATABASE);
  }

  @Test
  void anUnreachableMetastoreGetsOneMessage() {
    String uri = "thrift://127.0.0.1:" + Ports.free();

    assertThatThrownBy(() -> Catalogs.open(uri, Map.of(), Map.of(), storage).databases())
        .isInstanceOfSatisfying(
            CalveException.class,
            e -> assertThat(e.kind()).isEqualTo(CalveException.Kind.UNAVAILABLE))
        .hasMessageContaining("Cannot reach the metastore at " + uri + " (Connection refused)");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "localhost:9083",
        "http://localhost",
        "thrift://",
        "thrift://a:99999",
        "thrift://a:1,",
        "hive"
      })
  void aWrongAddressIsWrongUsage(String uri) {
    assertThatThrownBy(() -> Catalogs.open(uri, Map.of(), Map.of(), storage))
        .isInstanceOfSatisfying(
            CalveException.class, e -> assertThat(e.kind()).isEqualTo(CalveException.Kind.USAGE));
  }

  @Test
  void stockSparkWritesConvertedTablesOnlyThroughIceberg(@TempDir Path folder) {
    String columns =
        "(id BIGINT, tiny TINYINT, code %s, sizes ARRAY<SMALLINT>, seen %s, day STRING)";
    Map<String, String> tables =
        Map.of(
            "serde",
                columns.formatted("CHAR(3)", "TIMESTAMP")
                    + " STORED AS PARQUET PARTITIONED BY (day)",
            // Spark gives the metastore one placeholder column for a table that Hive could not
            // read.
            "placeholder",
                columns.formatted("VARCHAR(3)", "TIMESTAMP")
                    + " USING json PARTITIONED BY (day) CLUSTERED BY (id) INTO 2 BUCKETS");
    try (StockSpark spark = StockSpark.in(folder, server).start();
        Session old = spark.hiveSession()) {
      tables.forEach(
          (table, definition) -> {
            TableName name = new TableName(Samples.DATABASE, table);
            old.sql("CREATE TABLE " + name + definition);
            catalog.cutOver(
                entry(name),
                Samples.stage(storage, "file:" + folder.resolve(table), Samples.SCHEMA),
                Samples.MARKS);

            assertThat(
                    spark
                        .sql(
                            "INSERT INTO %s VALUES (1, 300, 'long', array(70000), now(), 'd')"
                                .formatted(name),
                            "ALTER TABLE %s ADD COLUMN note DOUBLE".formatted(name),
                            "SELECT tiny, code, sizes, day, note FROM " + name)
                        .lines())
                .containsExactly("300|long|[70000]|d|null");
            assertThat(entry(name).table().properties()).containsAllEntriesOf(Samples.MARKS);
            assertThatThrownBy(() -> old.sql("SELECT * FROM " + name))
                .hasMessageContaining("HiveIcebergStorageHandler");
          });
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"\u0004lock", "alter_table"})
  void aStalledCallHoldsUpNoOtherTable(String call) throws Exception {
    Entry stalled = newHive();
    Entry other = newHive();
    CompletableFuture<Boolean> stalling = new CompletableFuture<>();
    CompletableFuture<Boolean> resumed = new CompletableFuture<>();
    wire.inject(
        Fault.REPLY_LOST,
        request -> request.contains(call) && stalling.complete(true) && resumed.join(),
        0);
    ExecutorService threads = Executors.newCachedThreadPool();
    Future<TableMetadata> first = threads.submit(() -> convert(stalled));
    try {
      stalling.get(1, TimeUnit.MINUTES);

      TableMetadata staged = threads.submit(() -> convert(other)).get(1, TimeUnit.MINUTES);

      assertThat(pointer(other.table().name())).isEqualTo(staged.metadataFileLocation());
    } finally {
      resumed.complete(false);
      threads.shutdown();
    }
    assertThat(first.get().metadataFileLocation()).isEqualTo(pointer(stalled.table().name()));
  }
}
