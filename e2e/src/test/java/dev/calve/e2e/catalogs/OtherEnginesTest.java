package dev.calve.e2e.catalogs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.calve.catalog.Catalogs;
import dev.calve.catalog.api.Catalog;
import dev.calve.core.finding.Code;
import dev.calve.core.request.Action;
import dev.calve.core.request.Options;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.e2e.harness.Calve;
import dev.calve.e2e.harness.Checksums;
import dev.calve.e2e.harness.Database;
import dev.calve.e2e.harness.Lake;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Trino and pyiceberg against tables that the command converted, on Glue with S3 and on a
 * metastore. What Trino's Hive connector read before is the measure.
 */
@Tag("external")
class OtherEnginesTest {
  private static final List<String> PLACES = List.of("glue", "metastore");
  private static final List<String> TABLES =
      List.of("parquet", "orc", "avro", "mixed_case", "positional", "text");
  private static final List<String> FILTERS =
      List.of(
          "true",
          "id >= 2",
          "name = 'zwei'",
          "name IS NULL",
          "price > 2.00",
          "region = 'a/b c'",
          "region IS NULL",
          "day = DATE '2024-02-29'",
          "seen > TIMESTAMP '2000-01-01 00:00:00'");
  private static final List<String> PYTHON_FILTERS = FILTERS.subList(0, 7);
  private static final String SELECT =
      "SELECT %d, id, name, price, CAST(seen AS timestamp(6)), tags, place, counts, region, day FROM %s WHERE %s";

  private static final Map<String, List<List<String>>> BEFORE = new HashMap<>();
  private static Database db;
  private static Aws aws;
  private static Trino trino;

  @BeforeAll
  static void convert() throws IOException {
    aws = new Aws(true);
    String hive =
        "connector.name=hive\nhive.timestamp-precision=MICROSECONDS\nhive.security=allow-all\n";
    String iceberg = "connector.name=iceberg\niceberg.remove_orphan_files.min-retention=0s\n";
    String thrift =
        "hive.metastore.uri=" + Lake.metastore().uri() + "\nhive.metastore-timeout=5m\n";
    trino =
        new Trino(
            Lake.folder("trino"),
            Map.of(
                "glue",
                    hive
                        + "hive.metastore=glue\nhive.iceberg-catalog-name=glue_iceberg\n"
                        + aws.trinoProperties(),
                "glue_iceberg", iceberg + "iceberg.catalog.type=glue\n" + aws.trinoProperties(),
                "metastore", hive + "hive.iceberg-catalog-name=metastore_iceberg\n" + thrift,
                "metastore_iceberg", iceberg + thrift));
    db = Lake.database("engines");
    createTables();
    aws.createDatabase(db.name());
    for (int i = 0; i < TABLES.size(); i++) {
      String table = db.table(TABLES.get(i));
      aws.copy(table, TableName.parse(table), List.of("s3", "s3a", "s3n").get(i % 3));
    }
    trino.awaitReady("metastore." + db.table("orc"));
    // Both places have the same files, and moto refuses the way in which Trino lists partitions.
    TABLES.forEach(table -> BEFORE.put(table, read("metastore", table)));
    for (String place : PLACES) {
      trino.sql(
          "CREATE VIEW %1$s.%2$s.prices AS SELECT id, name, price, place, day FROM %1$s.%2$s.parquet"
              .formatted(place, db.name()));
    }
    trino.sql(
        "CREATE VIEW glue.%1$s.times AS SELECT seen FROM glue.%1$s.parquet".formatted(db.name()));
    aws.completeView(db.name(), "prices");
    aws.completeView(db.name(), "times");

    // Each place takes one of the two remedies that TRINO_TIMESTAMPS names.
    migrate(
        new Calve(Calve.command().script(), aws.environment).with("CALVE_CATALOG", "glue"),
        "--conf=calve.readers=trino");
    assertThat(migrate(Calve.onLake(), "--timestamps=timestamp"))
        .filteredOn(status -> status.plan().filesToRewrite() == 0)
        .extracting(status -> status.table().table())
        .contains("parquet", "mixed_case");
  }

  private static List<TableStatus> migrate(Calve calve, String option) {
    List<String> command = new ArrayList<>(List.of("migrate", "--allow-rewrite", "--json", option));
    TABLES.forEach(table -> command.add(db.table(table)));
    List<TableStatus> statuses = calve.run(command).expect(0).tables();
    assertThat(statuses)
        .hasSameSizeAs(TABLES)
        .allMatch(status -> status.phase() == Phase.CONVERTED);
    assertThat(statuses)
        .flatMap(TableStatus::findings)
        .noneMatch(finding -> finding.code() == Code.TRINO_TIMESTAMPS);
    return statuses;
  }

  private static void createTables() {
    String columns =
        "id INT, name STRING, price DECIMAL(9,2), seen TIMESTAMP, tags ARRAY<STRING>, place STRUCT<city:STRING,zip:INT>, counts MAP<STRING,BIGINT>";
    String rows =
        """
        SELECT * FROM VALUES
          (1, 'eins', 1.50, TIMESTAMP '1969-12-31 23:59:58.123', array('a', 'b'), named_struct('city', 'Köln', 'zip', 1), map('k', 1L), 'a/b c', DATE '2024-02-29'),
          (2, 'zwei', 2.25, TIMESTAMP '2024-03-31 02:30:00.456', array('c'), named_struct('city', NULL, 'zip', 2), map('l', 2L), 'north', DATE '2024-03-01'),
          (3, NULL, NULL, NULL, NULL, NULL, NULL, NULL, DATE '2024-03-01')
        AS t(Id, Name, Price, Seen, Tags, Place, Counts, region, day)
        """;
    String create =
        "CREATE TABLE ${db}.%s ("
            + columns
            + ") PARTITIONED BY (region STRING, day DATE) STORED AS %s";
    Map.of("parquet", "PARQUET", "orc", "ORC", "avro", "AVRO", "text", "TEXTFILE")
        .forEach(
            (table, format) ->
                db.sql(create.formatted(table, format), "INSERT INTO ${db}." + table + " " + rows));
    // Files whose names for the columns are not the table's.
    String positional =
        IntStream.range(0, 7).mapToObj(i -> "_col" + i).collect(Collectors.joining(", "));
    db.sql(
        "CREATE TABLE ${db}.writer_a USING parquet PARTITIONED BY (region, day) LOCATION '${dir}/mixed_case' AS "
            + rows,
        "CREATE TABLE ${db}.writer_b USING orc PARTITIONED BY (region, day) LOCATION '${dir}/positional' AS "
            + rows.replace("Id, Name, Price, Seen, Tags, Place, Counts", positional),
        create.formatted("mixed_case", "PARQUET LOCATION '${dir}/mixed_case'"),
        create.formatted("positional", "ORC LOCATION '${dir}/positional'"),
        "MSCK REPAIR TABLE ${db}.mixed_case",
        "MSCK REPAIR TABLE ${db}.positional",
        "DROP TABLE ${db}.writer_a",
        "DROP TABLE ${db}.writer_b");
  }

  @AfterAll
  static void stop() {
    trino.close();
    aws.close();
  }

  /** The rows for each filter. */
  private static List<List<String>> read(String catalog, String table) {
    List<String> rows =
        trino.sql(
            IntStream.range(0, FILTERS.size())
                .mapToObj(i -> SELECT.formatted(i, catalog + "." + db.table(table), FILTERS.get(i)))
                .collect(Collectors.joining(" UNION ALL ")));
    return IntStream.range(0, FILTERS.size())
        .mapToObj(
            i ->
                rows.stream()
                    .filter(row -> row.startsWith("[" + i + ","))
                    .map(row -> "[" + row.substring(row.indexOf(',') + 1))
                    .toList())
        .toList();
  }

  static Stream<Arguments> tables() {
    return PLACES.stream()
        .flatMap(place -> TABLES.stream().map(table -> Arguments.of(place, table)));
  }

  @ParameterizedTest
  @MethodSource("tables")
  void unchangedTrinoQueriesAnswerAsBefore(String place, String table) {
    assertThat(BEFORE.get(table)).extracting(List::size).containsExactly(3, 2, 1, 1, 1, 1, 1, 1, 1);

    assertThat(read(place, table)).isEqualTo(BEFORE.get(table));
  }

  @ParameterizedTest
  @ValueSource(strings = {"glue", "metastore"})
  void viewsStillWorkAndTrinoCanWrite(String place) {
    String view = place + "." + db.table("prices");
    assertThat(trino.sql("SELECT name FROM " + view + " WHERE id = 2"))
        .containsExactly("[\"zwei\"]");

    trino.sql(
        "INSERT INTO %s.%s (id, name, region, day) VALUES (4, 'vier', 'new', DATE '2025-01-01')"
            .formatted(place, db.table("parquet")));

    assertThat(trino.sql("SELECT name FROM " + view + " WHERE day > DATE '2024-12-31'"))
        .containsExactly("[\"vier\"]");
    trino.sql("DELETE FROM %s.%s WHERE region = 'new'".formatted(place, db.table("parquet")));
    try (Catalog catalog = open(place)) {
      assertThat(
              catalog.find(TableName.parse(db.table("parquet"))).orElseThrow().table().properties())
          .containsKeys("calve.record", "calve.cutover");
    }
  }

  @Test
  void aViewOfAColumnWhoseTypeChangedFailsLoudly() {
    assertThatThrownBy(() -> trino.sql("SELECT * FROM glue." + db.table("times")))
        .hasMessageContaining("stale");
  }

  private static Catalog open(String place) {
    return Catalogs.open(
        place.equals("glue") ? "glue" : Lake.metastore().uri(),
        Map.of(),
        aws.environment,
        aws.storage);
  }

  /** pyiceberg reads no Avro data files. */
  @ParameterizedTest
  @CsvSource({
    "glue, parquet",
    "glue, orc",
    "metastore, mixed_case",
    "glue, positional",
    "glue, text",
    "metastore, parquet"
  })
  void pyicebergReadsTheSameRows(String place, String table) throws Exception {
    try (Catalog catalog = open(place)) {
      String metadata =
          catalog.operations(TableName.parse(db.table(table))).current().metadataFileLocation();

      assertThat(PyIceberg.read(metadata, PYTHON_FILTERS, aws.environment))
          .isEqualTo(BEFORE.get(table).subList(0, PYTHON_FILTERS.size()));
    }
  }

  @Test
  void nothingThatTrinoDropsOrCleansUpIsASourceFile() {
    db.sql(
        "CREATE TABLE ${db}.dropped STORED AS PARQUET PARTITIONED BY (dt) AS SELECT 1 AS id, 'a' AS dt");
    String table = db.table("dropped");
    Path folder = db.folder().resolve("dropped");
    Map<Path, String> files = Checksums.of(folder);

    assertThat(Lake.run(Action.SNAPSHOT, table, Options.DEFAULTS).phase())
        .isEqualTo(Phase.SHADOWING);
    trino.sql("DROP TABLE metastore_iceberg." + table + "_iceberg");
    assertThat(Lake.run(Action.MIGRATE, table, Options.DEFAULTS).phase())
        .isEqualTo(Phase.CONVERTED);
    trino.sql(
        "ALTER TABLE metastore_iceberg."
            + table
            + " EXECUTE remove_orphan_files(retention_threshold => '0s')");
    assertThat(trino.sql("SELECT id FROM metastore." + table)).containsExactly("[1]");
    trino.sql("DROP TABLE metastore_iceberg." + table);

    assertThat(Checksums.of(folder)).isEqualTo(files);
    assertThat(Lake.run(Action.ROLLBACK, table, Options.DEFAULTS).phase())
        .isEqualTo(Phase.ROLLED_BACK);
    assertThat(db.sql("SELECT * FROM " + table).lines()).containsExactly("1|a");
  }
}
