package dev.calve.e2e.evolve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.calve.core.CalveException;
import dev.calve.core.explain.Explanation;
import dev.calve.core.explain.Query;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.policy.Policy;
import dev.calve.core.request.Action;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.status.Phase;
import dev.calve.core.table.TableName;
import dev.calve.e2e.harness.Checksums;
import dev.calve.e2e.harness.Database;
import dev.calve.e2e.harness.Lake;
import dev.calve.engine.api.Engine;
import dev.calve.engine.api.ProgressListener;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("external")
class PartitioningTest {
  private static final String ROWS = "SELECT id, city, CAST(ts AS STRING), dt FROM ";

  private static Database db;

  @BeforeAll
  static void database() {
    db = Lake.database("partitioning");
  }

  /** Two days of three hours each, in a file for each day. */
  private static Evolving daily(String name) {
    String t = db.table(name);
    db.sql(
        "CREATE TABLE "
            + t
            + " (id BIGINT, city STRING, ts TIMESTAMP) PARTITIONED BY (dt STRING) STORED AS PARQUET",
        "SET hive.exec.dynamic.partition.mode=nonstrict",
        "INSERT INTO "
            + t
            + " SELECT id, concat('c', id % 2), make_timestamp(2024, 3, 1 + id DIV 6, id % 3, 0, 0), concat('2024-03-0', 1 + id DIV 6) FROM range(0, 12, 1, 1)");
    return Evolving.converted(t);
  }

  private static Explanation explain(String table, String where, String... select) {
    return Lake.engine()
        .run(
            Request.of(TableName.parse(table), Action.EXPLAIN, Options.DEFAULTS)
                .withQuery(new Query(List.of(select), where)),
            ProgressListener.NONE)
        .explanation();
  }

  @Test
  void dailyTurnsHourlyAndExplainShowsTheGain() {
    Evolving table = daily("hourly");
    String t = table.table();
    List<String> rows = db.sql(ROWS + t).lines();
    var sources = Checksums.ofSources(db.folder());

    table.apply("spec hour(ts)");
    assertThat(
            db.sql("SELECT count(*) FROM " + t + ".snapshots WHERE operation = 'replace'").single())
        .isEqualTo(0L);
    assertThat(db.sql(ROWS + t).lines()).isEqualTo(rows);

    assertThat(table.apply("rewrite").evolution().filesToRewrite()).isEqualTo(2);
    assertThat(db.sql(ROWS + t).lines()).isEqualTo(rows);
    assertThat(db.sql("SELECT spec_id, count(*) FROM " + t + ".files GROUP BY 1").lines())
        .containsExactly("1|6");
    assertThat(Checksums.ofSources(db.folder())).isEqualTo(sources);
    assertThat(table.apply("spec hour(ts); rewrite").evolution().hasWork()).isFalse();

    Explanation hour =
        explain(
            t, "dt = '2024-03-01' AND ts >= '2024-03-01 01:00' AND ts < '2024-03-01 02:00'", "id");
    assertThat(hour.hive().operator()).isEqualTo("FileScan parquet");
    assertThat(hour.iceberg().operator()).isEqualTo("BatchScan");
    for (Explanation.Scan scan : List.of(hour.hive(), hour.iceberg())) {
      assertThat(scan.columns()).contains("id", "ts").doesNotContain("city");
      assertThat(scan.pushedFilters())
          .anyMatch(filter -> filter.matches(".*ts.*2024-03-01.02:00.*"));
      assertThat(scan.vectorized()).isTrue();
      assertThat(List.of(scan.partitions(), scan.files())).containsOnly(1L);
    }
    assertThat(
            db.sql(
                    "SELECT file_size_in_bytes FROM "
                        + t
                        + ".files WHERE file_path LIKE '%2024-03-01-01%'")
                .single())
        .isEqualTo(hour.iceberg().bytes());
    assertThat(explain(t, "ts = '2024-03-01 01:00'").hive().files()).isEqualTo(2);

    db.sql(
        "INSERT INTO " + t + " VALUES (99, 'c9', TIMESTAMP '2024-03-03 05:00:00', '2024-03-03')");
    assertThat(db.sql(ROWS + t).lines()).hasSize(13).containsAll(rows);
    assertThat(Lake.engine().status(TableName.parse(t), Options.DEFAULTS).history())
        .anyMatch(h -> h.message().contains("hour(ts) instead of dt"));
  }

  @Test
  void anOverwritingWriterBlocksBecauseItWouldDoubleRows() {
    Evolving table = daily("overwritten");
    String t = table.table();
    String rerun =
        "INSERT OVERWRITE "
            + t
            + " VALUES (50, 'c', TIMESTAMP '2024-03-01 00:00:00', '2024-03-01')";
    db.sql("DELETE FROM " + t + " WHERE id = 7");
    table.apply("spec dt, city");
    table.apply("spec dt");
    db.sql("SET spark.sql.sources.partitionOverwriteMode=dynamic", rerun);

    assertThat(table.ask("spec hour(ts)").findings())
        .filteredOn(Finding::blocks)
        .extracting(Finding::code)
        .containsExactly(Code.PARTITION_OVERWRITES);

    table
        .with(
            Policy.parse("rules: [{tables: a.b, accept: PARTITION_OVERWRITES}]", "p")
                .rules()
                .get(0)
                .options())
        .apply("spec hour(ts)");
    db.sql("SET spark.sql.sources.partitionOverwriteMode=dynamic", rerun);
    assertThat(db.sql("SELECT count(*) FROM " + t + " WHERE id = 50").single()).isEqualTo(2L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"copy-on-write", "merge-on-read"})
  void aWriterBesideTheRewriteLosesNothing(String mode) {
    Evolving table = daily("busy_" + mode.charAt(0));
    String t = table.table();
    db.sql("ALTER TABLE " + t + " SET TBLPROPERTIES ('write.delete.mode'='" + mode + "')");
    table.apply("spec bucket(2, id), truncate(1, city)");
    AtomicInteger commits = new AtomicInteger();

    table
        .beforeCommit(
            () -> {
              if (commits.getAndIncrement() == 0) {
                db.sql(
                    "DELETE FROM " + t + " WHERE id = 3",
                    "INSERT INTO " + t + " VALUES (99, 'x', NULL, NULL)");
              }
            })
        .apply("rewrite");

    assertThat(commits).hasValueGreaterThan(1);
    assertThat(db.sql("SELECT count(*), sum(id) FROM " + t).lines()).containsExactly("12|162");
    assertThat(db.sql("SELECT DISTINCT spec_id FROM " + t + ".data_files").lines())
        .containsExactly("1");
  }

  @Test
  void aRewriteGoesNewestFirstAndResumes() {
    String t = daily("resumed").table();
    List<String> rows = db.sql(ROWS + t).lines();
    AtomicInteger commits = new AtomicInteger();
    try (Engine engine =
        Lake.openEngine(
            Lake.metastore().uri(), Map.of("calve.rewrite.batch-files", "1"), Map.of())) {
      Evolving dying =
          new Evolving(engine, t, Options.DEFAULTS, ProgressListener.NONE)
              .beforeCommit(
                  () -> {
                    if (commits.incrementAndGet() == 3) {
                      throw CalveException.failed("Stopped before the second batch.");
                    }
                  });
      assertThatThrownBy(() -> dying.ask("add note=string; spec city; rewrite"))
          .hasMessageContaining("second batch");
    }
    assertThat(db.sql("SELECT DISTINCT dt FROM " + t + " WHERE _spec_id = 0").lines())
        .containsExactly("2024-03-01");

    assertThat(
            Evolving.on(t)
                .apply("add note=string; spec city; rewrite")
                .evolution()
                .filesToRewrite())
        .isOne();
    assertThat(db.sql(ROWS + t).lines()).isEqualTo(rows);
  }

  @Test
  void aNativeTableGoesFromMonthToDay() {
    db.sql(
        "CREATE TABLE ${db}.native (id INT, ts TIMESTAMP, tags MAP<STRING,INT>) USING iceberg PARTITIONED BY (months(ts))",
        "INSERT INTO ${db}.native VALUES (1, TIMESTAMP '2024-03-01 10:00:00', map('a', 1)), (2, TIMESTAMP '2024-03-02 10:00:00', NULL), (3, NULL, map())");
    List<String> rows = db.sql("SELECT * FROM ${db}.native").lines();

    assertThat(Evolving.on(db.table("native")).apply("spec day(ts); rewrite").phase())
        .isEqualTo(Phase.ICEBERG);
    assertThat(db.sql("SELECT * FROM ${db}.native").lines()).isEqualTo(rows);
    Explanation day = explain(db.table("native"), "ts = '2024-03-02 10:00'");
    assertThat(day.hive()).isNull();
    assertThat(day.iceberg().files()).isOne();
  }

  @Test
  void aTextTableIsAHiveScanAndPredicatesStayPredicates() {
    db.sql(
        "CREATE TABLE ${db}.text (id INT) PARTITIONED BY (n INT) STORED AS TEXTFILE",
        "INSERT INTO ${db}.text PARTITION (n=1) VALUES (10)",
        "INSERT INTO ${db}.text PARTITION (n=2) VALUES (200)");
    Explanation explained = explain(db.table("text"), "n = 2 AND id > 5");
    assertThat(explained.iceberg()).isNull();
    assertThat(explained.hive())
        .isEqualTo(
            new Explanation.Scan(
                "Scan hive",
                List.of("isnotnull(n)", "(n = 2)"),
                List.of("id", "n"),
                false,
                1,
                1,
                4));

    Map.of(
            "n = 1; DROP TABLE x", "not one SQL expression",
            "n IN (SELECT 1)", "subquery",
            "reflect('java.lang.String', 'valueOf', 1) = '1'", "may not call",
            "IDENTIFIER('reflect')('java.lang.String', 'valueOf', 1) = '1'", "named directly",
            "nothing = 1", "`nothing` cannot be resolved")
        .forEach(
            (where, message) ->
                assertThatThrownBy(() -> explain(db.table("text"), where))
                    .isInstanceOf(CalveException.class)
                    .hasMessageContaining(message));
  }

  @Test
  void aJoinPrunesAConvertedTableAtRunTime() throws IOException {
    String t = daily("joined").table();
    db.sql(
        "CREATE TABLE ${db}.days USING iceberg AS SELECT * FROM VALUES ('2024-03-01', 'friday'), ('2024-03-02', 'saturday') AS d(dt, name)");
    String join =
        "SELECT sum(id) FROM " + t + " JOIN ${db}.days d USING (dt) WHERE d.name LIKE '%fri%'";
    // With the other day's file gone, only a scan that prunes it can answer.
    try (var files = Files.list(db.folder().resolve("joined/dt=2024-03-02"))) {
      for (var file : files.toList()) {
        Files.delete(file);
      }
    }

    assertThat(
            db.sql("SET spark.sql.adaptive.enabled=false", "EXPLAIN " + join).single().toString())
        .contains("RuntimeFilters: [dynamicpruningexpression");
    assertThat(db.sql(join).single()).isEqualTo(15L);
    assertThatThrownBy(
            () -> db.sql("SET spark.sql.optimizer.dynamicPartitionPruning.enabled=false", join))
        .hasMessageContaining("dt=2024-03-02");
  }
}
