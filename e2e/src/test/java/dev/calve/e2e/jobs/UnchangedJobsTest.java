package dev.calve.e2e.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.request.Action;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.sandbox.process.Folders;
import dev.calve.sandbox.spark.Session;
import dev.calve.sandbox.spark.StockSpark;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/** With the Spark extension, Hive's jobs do to a table what they do to its twin, in every phase. */
@Tag("external")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class UnchangedJobsTest {
  private static final String COLUMNS = "(id INT, ts TIMESTAMP, v STRING)";
  private static final List<String> TABLES =
      List.of("managed", "external", "source", "text", "plain", "replaced");

  private record Job(boolean everyPhase, String table, String name, String lines) {}

  private final TwinSparks twins = new TwinSparks();
  private final List<Job> jobs = read();

  private static List<Job> read() {
    try (InputStream in = UnchangedJobsTest.class.getResourceAsStream("jobs.txt")) {
      return Pattern.compile("(?m)^(===?) (\\w+): (.*)\n((?:.+\n)+)")
          .matcher(new String(in.readAllBytes(), StandardCharsets.UTF_8))
          .results()
          .map(job -> new Job(job.group(1).length() == 3, job.group(2), job.group(3), job.group(4)))
          .toList();
    } catch (IOException e) {
      throw new IllegalStateException(e);
    }
  }

  @AfterAll
  void stop() {
    twins.close();
  }

  @TestFactory
  @Order(1)
  Stream<DynamicTest> beforeTheCutover() {
    Map<String, String> definitions =
        Map.of(
            "managed", "PARTITIONED BY (dt STRING) STORED AS PARQUET",
            "external", "PARTITIONED BY (dt STRING, hr INT) STORED AS PARQUET LOCATION '${folder}'",
            "source", "USING parquet PARTITIONED BY (dt STRING, hr INT)",
            "text", "PARTITIONED BY (dt DATE) ROW FORMAT DELIMITED FIELDS TERMINATED BY ','",
            "replaced", "USING parquet PARTITIONED BY (dt STRING)");
    definitions.forEach(
        (table, definition) -> {
          int days =
              jobs.stream()
                  .filter(job -> job.table().equals(table) && job.lines().contains("${old}"))
                  .mapToInt(job -> job.everyPhase() ? 4 : 2)
                  .sum();
          twins.run(
              table,
              "CREATE TABLE ${t} %s %s\nINSERT INTO ${t} SELECT r.*, date_add('%s', d)%s FROM ${rows} r LATERAL VIEW explode(sequence(0, %d)) AS d"
                  .formatted(
                      COLUMNS,
                      definition,
                      TwinSparks.FIRST_DAY,
                      definition.contains("hr") ? ", r.id % 2" : "",
                      days + 1));
        });
    twins.run("plain", "CREATE TABLE ${t} (id TINYINT, ts TIMESTAMP, v STRING) STORED AS ORC");
    return run(Job::everyPhase);
  }

  @TestFactory
  @Order(2)
  Stream<DynamicTest> afterTheCutover() {
    assertThat(jobs).hasSizeGreaterThanOrEqualTo(40);
    TABLES.forEach(table -> expect(twins.ask(Action.MIGRATE, table), Phase.CONVERTED));
    return Stream.concat(run(job -> true), nothingIsLateOrMissing());
  }

  @TestFactory
  @Order(3)
  Stream<DynamicTest> onHours() {
    // Each hour's file then holds many days.
    expect(twins.repartition("managed", "hour(ts)", true), Phase.CONVERTED);
    expect(twins.repartition("source", "dt, hour(ts)", false), Phase.CONVERTED);
    Stream.of("external", "text", "plain", "replaced")
        .forEach(table -> expect(twins.repartition(table, "hour(ts)", false), Phase.CONVERTED));
    return Stream.concat(run(job -> true), nothingIsLateOrMissing());
  }

  @TestFactory
  @Order(4)
  Stream<DynamicTest> afterARollbackOrFinalize() {
    List<DynamicTest> steps = new ArrayList<>();
    for (String table : TABLES) {
      boolean back = !table.matches("source|text");
      steps.add(
          dynamicTest(
              table + (back ? " is rolled back" : " is finalized"),
              () -> {
                expect(
                    twins.ask(back ? Action.ROLLBACK : Action.FINALIZE, table),
                    back ? Phase.ROLLED_BACK : Phase.FINALIZED);
                twins.run(table, "");
              }));
    }
    return Stream.concat(steps.stream(), run(Job::everyPhase));
  }

  @Test
  @Order(5)
  void addedColumnsStandBeforeTheKeys() {
    converted("wider");
    twins.run(
        "wider",
        """
        ALTER TABLE ${t} ADD COLUMNS (note STRING COMMENT 'as wide as the key')
        INSERT INTO ${t} SELECT *, 'noted', 'a' FROM ${rows}
        SELECT * FROM ${t}
        ALTER TABLE ${t} ADD COLUMNS (n INT)
        INSERT OVERWRITE ${t} PARTITION (dt) SELECT *, 'noted', 1, 'b' FROM ${rows}
        SELECT *, 'noted', 2, 'c' FROM ${rows} => insertInto ${t}
        SELECT *, 3 AS n FROM ${rows} => save ${folder}/dt=d
        MSCK REPAIR TABLE ${t}
        """);
    twins
        .converted
        .spark()
        .sql(
            "UPDATE lake.wider SET n = n + 1 WHERE dt = 'b'",
            "UPDATE lake.wider SET n = n - 1 WHERE dt = 'b'");
    twins.run("wider", "");
    expect(twins.ask(Action.ROLLBACK, "wider"), Phase.ROLLED_BACK);
    twins.run("wider", "");
  }

  @Test
  @Order(6)
  void aJobsOwnDropAndCreateIsNoAlarm() {
    converted("daily");
    twins.run(
        "daily",
        """
        INSERT INTO ${t} PARTITION (dt = 'b') SELECT * FROM ${rows}
        DROP TABLE IF EXISTS ${t}
        CREATE TABLE ${t} STORED AS PARQUET PARTITIONED BY (dt) AS SELECT *, 'c' AS dt FROM ${rows}
        """);
    expect(twins.status("daily"), Phase.HIVE);
    expect(twins.ask(Action.MIGRATE, "daily"), Phase.CONVERTED);
    twins.run("daily", "");
  }

  @Test
  @Order(7)
  void statementsAtOnceAllArrive() {
    converted("busy");
    StockSpark spark = twins.converted.spark();
    IntStream.range(0, 3)
        .mapToObj(
            day ->
                CompletableFuture.runAsync(
                    () ->
                        spark.sql(
                            "INSERT OVERWRITE DIRECTORY '%s/busy/dt=%d' USING parquet SELECT %d AS id"
                                .formatted(twins.converted.folder(), day, day),
                            "ALTER TABLE lake.busy ADD PARTITION (dt = '%d')".formatted(day))))
        .toList()
        .forEach(CompletableFuture::join);
    assertThat(
            spark
                .sql("MSCK REPAIR TABLE lake.busy", "SELECT id, dt FROM lake.busy WHERE dt != 'a'")
                .lines())
        .containsExactly("0|0", "1|1", "2|2");
    expect(twins.status("busy"), Phase.CONVERTED);
  }

  @Test
  @Order(8)
  void afterExpiryAFolderProvesNothing() {
    converted("expired");
    expect(twins.ask(Action.FINALIZE, "expired"), Phase.FINALIZED);
    twins.run("expired", "SELECT * FROM ${rows} => save ${folder}/dt=b\nMSCK REPAIR TABLE ${t}");
    twins
        .converted
        .spark()
        .sql(
            "UPDATE lake.expired SET id = id",
            "CALL system.expire_snapshots(table => 'lake.expired', older_than => TIMESTAMP '2100-01-01')");
    twins.run("expired", "MSCK REPAIR TABLE ${t}");
    twins
        .converted
        .spark()
        .sql(
            "INSERT OVERWRITE DIRECTORY '%s/expired/dt=a' USING parquet SELECT 1 AS id"
                .formatted(twins.converted.folder()));
    twins.run("expired", "refused DROP PARTITION: MSCK REPAIR TABLE ${t}");
  }

  @Test
  @Order(9)
  void icebergsOwnTablesAndSyntaxAreAsStock() {
    converted("own");
    try (Session spark = twins.converted.spark().session()) {
      spark.sql("CREATE TABLE lake.native (id INT, dt STRING) USING iceberg PARTITIONED BY (dt)");
      spark.sql("INSERT INTO lake.native VALUES (1, 'a')");
      spark.sql("INSERT OVERWRITE lake.native PARTITION (dt) VALUES (2, 'b')");
      spark.sql("ALTER TABLE lake.native ADD COLUMNS (note STRING)");
      assertThat(spark.sql("SELECT * FROM lake.native").lines()).containsExactly("2|b|null");
      assertThatThrownBy(() -> spark.sql("MSCK REPAIR TABLE lake.native"))
          .hasMessageContaining("v2 tables");

      String row = "SELECT %d AS id, CAST(NULL AS TIMESTAMP) AS ts, 'x' AS v, 'b' AS dt";
      spark.write(row.formatted(1), "format iceberg, mode append, saveAsTable lake.own");
      spark.write(row.formatted(2), "overwritePartitions lake.own");
      spark.sql(
          "MERGE INTO lake.own t USING (%s) s ON t.id = s.id WHEN NOT MATCHED THEN INSERT *"
              .formatted(row.formatted(3)));
      spark.sql("DELETE FROM lake.own WHERE dt = 'a'");
      spark.sql("ALTER TABLE lake.own WRITE ORDERED BY id");
      spark.sql("ALTER TABLE lake.own ADD COLUMN last STRING AFTER dt");
      assertThat(spark.sql("SELECT * FROM lake.own").lines())
          .containsExactly("2|null|x|b|null", "3|null|x|b|null");
      assertThat(spark.sql("SELECT count(*) FROM lake.own VERSION AS OF 'calve-cutover'").single())
          .isEqualTo(4L);
      spark.write("SELECT 4 AS id", "format iceberg, mode overwrite, saveAsTable lake.own");
      assertThat(spark.sql("SELECT * FROM lake.own").lines()).containsExactly("4");
      assertThat(spark.sql("SHOW TABLES IN lake LIKE 'own*'").values()).hasSize(1);
    }
  }

  @Test
  @Order(9)
  void oneOfSeveralMergedFilesCanChange() {
    mergedText("merged");
    twins.run(
        "merged",
        """
        delete ${folder}/dt=a/f2
        put ${folder}/dt=b/f7 7
        MSCK REPAIR TABLE ${t}
        SELECT * FROM ${t}
        put ${folder}/dt=b/f3 30
        calve sync
        """);
    expect(twins.status("merged"), Phase.CONVERTED);
    expect(twins.ask(Action.ROLLBACK, "merged"), Phase.ROLLED_BACK);
    twins.run("merged", "");
  }

  @Test
  @Order(9)
  void rowsOutliveTheOriginalThatItsOwnerDeletes() {
    mergedText("freed");
    expect(twins.ask(Action.FINALIZE, "freed"), Phase.FINALIZED);
    Folders.delete(twins.converted.folder().resolve("freed/dt=a/f1"));
    twins.run("freed", "put ${folder}/dt=a/f7 7\nMSCK REPAIR TABLE ${t}");
  }

  /** Two partitions of five files. */
  private void mergedText(String table) {
    twins.run(
        table,
        IntStream.range(0, 10)
            .mapToObj(i -> "put ${folder}/dt=%s/f%d %d\n".formatted(i < 5 ? "a" : "b", i % 5, i))
            .collect(
                Collectors.joining(
                    "",
                    "CREATE TABLE ${t} (id INT) PARTITIONED BY (dt STRING) STORED AS TEXTFILE LOCATION '${folder}'\n",
                    "MSCK REPAIR TABLE ${t}")));
    expect(twins.ask(Action.MIGRATE, table), Phase.CONVERTED);
  }

  @Test
  @Order(10)
  void aSmallDimensionKeepsItsBroadcastAndItsEstimates() {

    String join = "SELECT * FROM range(9000000) JOIN lake.shops USING (id)";
    StockSpark spark = twins.converted.spark();
    spark.sql(
        "CREATE TABLE lake.shops STORED AS PARQUET AS SELECT id, 'a' AS a, 'b' AS b, 'c' AS c FROM range(0, 200000, 1, 1)",
        "ANALYZE TABLE lake.shops COMPUTE STATISTICS");
    assertThat(spark.sql("EXPLAIN " + join).single().toString()).contains("BroadcastHashJoin");

    assertThat(twins.ask(Action.MIGRATE, "shops").findings())
        .extracting(Finding::code)
        .contains(Code.STATISTICS_DROPPED);

    assertThat(spark.sql("EXPLAIN " + join).single().toString()).contains("BroadcastHashJoin");
    assertThat(spark.sql("SELECT count(a), max(concat(a, b, c)) FROM (" + join + ")").lines())
        .containsExactly("200000|abc");
    // Time travel is Iceberg's own scan, which shows that the table needs the help.
    assertThat(
            spark
                .sql("EXPLAIN " + join.replace("shops", "shops VERSION AS OF 'calve-cutover'"))
                .single()
                .toString())
        .contains("SortMergeJoin");

    twins.ask(Action.OPTIMIZE, "shops");
    assertThat(
            spark
                .sql(
                    "SET spark.sql.cbo.enabled=true",
                    "EXPLAIN COST SELECT * FROM lake.shops WHERE id = 5")
                .single()
                .toString())
        .containsPattern("Filter .* rowCount=[12]\\)");
  }

  private void converted(String table) {
    twins.run(
        table,
        "CREATE TABLE ${t} %s PARTITIONED BY (dt STRING) STORED AS PARQUET\nINSERT INTO ${t} SELECT *, 'a' FROM ${rows}"
            .formatted(COLUMNS));
    expect(twins.ask(Action.MIGRATE, table), Phase.CONVERTED);
  }

  private Stream<DynamicTest> run(Predicate<Job> which) {
    return jobs.stream()
        .filter(which)
        .map(
            job ->
                dynamicTest(
                    job.table() + ": " + job.name(), () -> twins.run(job.table(), job.lines())));
  }

  private Stream<DynamicTest> nothingIsLateOrMissing() {
    return TABLES.stream()
        .map(
            table ->
                dynamicTest(
                    table + " raises no alarm",
                    () -> {
                      TableStatus status = twins.status(table);
                      expect(status, Phase.CONVERTED);
                      assertThat(status.findings())
                          .noneMatch(finding -> finding.code() == Code.MOST_DATA_REMOVED);
                    }));
  }

  private static void expect(TableStatus status, Phase phase) {
    assertThat(TwinSparks.codes(status)).as("%s", status.findings()).isEmpty();
    assertThat(status.phase()).isEqualTo(phase);
  }
}
