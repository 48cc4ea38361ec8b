package dev.calve.e2e.catalogs;

import dev.calve.core.finding.Code;
import dev.calve.core.request.Action;
import dev.calve.core.request.Calendar;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.request.Timestamps;
import dev.calve.core.request.VerifyLevel;
import dev.calve.core.schema.HiveType;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.Column;
import dev.calve.core.table.Layout;
import dev.calve.core.table.TableName;
import dev.calve.e2e.harness.Lake;
import dev.calve.e2e.harness.Relay;
import dev.calve.e2e.harness.Thrift;
import dev.calve.engine.api.Engine;
import dev.calve.engine.api.ProgressListener;
import dev.calve.sandbox.metastore.Metastore;
import dev.calve.sandbox.process.Folders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;

/**
 * Trino as the writer and the oracle of tables that Spark cannot read: on a metastore 3.1 as the
 * catalog {@code hive}, and on Glue with MinIO as {@code glue}. It ends with the test JVM.
 */
final class TrinoLake {
  static final String DATABASE = "lake";
  static final String TEXT = "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe";
  static final Metastore METASTORE =
      Metastore.in(Lake.folder("metastore3")).version(Metastore.Version.V3_1_3).start();
  static final Path FOLDER = METASTORE.warehouse().resolve("lake.db");
  static final Aws AWS = new Aws(true);

  static final Commits COMMITS = new Commits();

  /** While they are lost, Trino's transactions stay open. */
  static final class Commits implements Function<String, Relay.Fate> {
    volatile boolean lost;

    @Override
    public Relay.Fate apply(String request) {
      return lost && request.matches("(?s).*(commit|abort)_txn.*")
          ? Relay.Fate.LOST
          : Relay.Fate.PASSES;
    }
  }

  private static final Map<String, String> CONF = Map.of("calve.cutover.staging-wait-seconds", "1");
  static final Engine ON_METASTORE = Lake.openEngine(METASTORE.uri(), CONF, AWS.environment);
  static final Trino TRINO = start();

  private TrinoLake() {}

  private static Trino start() {
    Relay relay = new Relay(METASTORE.port(), COMMITS);
    String hive =
        """
        connector.name=hive
        hive.timestamp-precision=MICROSECONDS
        hive.security=allow-all
        hive.partition-projection-enabled=true
        hive.collect-column-statistics-on-write=false
        hive.recursive-directories=true
        """;
    String thrift =
        "hive.metastore.uri=thrift://127.0.0.1:"
            + relay.port()
            + "\nhive.metastore-timeout=1m\nhive.metastore.thrift.client.max-retries=0\n";
    try {
      Trino trino =
          new Trino(
              Lake.folder("trino"),
              Map.of(
                  "hive", hive + "hive.iceberg-catalog-name=iceberg\n" + thrift,
                  "iceberg",
                      "connector.name=iceberg\niceberg.expire_snapshots.min-retention=0s\niceberg.remove_orphan_files.min-retention=0s\n"
                          + thrift,
                  "glue",
                      hive
                          + "hive.metastore=glue\nhive.iceberg-catalog-name=glue_iceberg\n"
                          + AWS.trinoProperties(),
                  "glue_iceberg",
                      "connector.name=iceberg\niceberg.catalog.type=glue\n"
                          + AWS.trinoProperties()));
      Runtime.getRuntime()
          .addShutdownHook(
              new Thread(
                  () -> {
                    trino.close();
                    ON_METASTORE.close();
                    METASTORE.close();
                    AWS.close();
                  }));
      thrift(
          client -> {
            client.create_database(
                new org.apache.hadoop.hive.metastore.api.Database(
                    DATABASE, "", "file:" + FOLDER, Map.of()));
            return true;
          });
      AWS.createDatabase(DATABASE);
      create("one_row", layout(TEXT, "id:int", Map.of()), List.of(), Map.of());
      Folders.write(FOLDER.resolve("one_row/data"), "1\n");
      trino.awaitReady("hive." + DATABASE + ".one_row");
      return trino;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static <T> T thrift(Thrift.Calls<T> calls) {
    return Thrift.call(METASTORE.port(), calls);
  }

  /** Registers an unpartitioned or partitioned table through Hive's own client. */
  static void create(
      String table, Layout layout, List<Column> keys, Map<String, String> properties) {
    StorageDescriptor storage = new StorageDescriptor();
    storage.setCols(fields(layout.columns()));
    storage.setLocation("file:" + Folders.create(FOLDER.resolve(table)));
    storage.setInputFormat(layout.inputFormat());
    storage.setOutputFormat(layout.outputFormat());
    storage.setSerdeInfo(new SerDeInfo(table, layout.serde(), layout.serdeProperties()));
    Table entry =
        new Table(
            table,
            DATABASE,
            "test",
            0,
            0,
            0,
            storage,
            fields(keys),
            properties,
            null,
            null,
            "MANAGED_TABLE");
    thrift(
        client -> {
          client.create_table(entry);
          return true;
        });
  }

  private static List<FieldSchema> fields(List<Column> columns) {
    return columns.stream()
        .map(column -> new FieldSchema(column.name(), column.type(), null))
        .toList();
  }

  /** From "id:int,name:string". */
  static List<Column> columns(String declaration) {
    return HiveType.parse("struct<" + declaration + ">").fields().stream()
        .map(field -> new Column(field.name(), field.type().text(), null))
        .toList();
  }

  /** A SerDe with the formats that go with it. */
  static Layout layout(String serde, String columns, Map<String, String> parameters) {
    return new Layout(
            columns(columns),
            "org.apache.hadoop.hive.ql.io.SymlinkTextInputFormat",
            "",
            serde,
            parameters,
            List.of())
        .withoutSymlinks();
  }

  /**
   * Runs statements in which {@code ${t}} is a table of a catalog, and returns the last one's rows.
   */
  static List<String> sql(String catalog, String table, String... statements) {
    List<String> rows = List.of();
    for (String statement : statements) {
      rows = TRINO.sql(statement.replace("${t}", String.join(".", catalog, DATABASE, table)));
    }
    return rows;
  }

  static Request request(Action action, String table, Code... accepted) {
    return Request.of(
        new TableName(DATABASE, table),
        action,
        new Options(
            true, VerifyLevel.FULL, Set.of(accepted), Timestamps.AUTO, null, Calendar.AUTO, null));
  }

  static TableStatus run(Request request) {
    return ON_METASTORE.run(request, ProgressListener.NONE);
  }
}
