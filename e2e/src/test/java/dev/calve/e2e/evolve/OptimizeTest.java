package dev.calve.e2e.evolve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.request.Action;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.request.VerifyLevel;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.e2e.harness.Calve;
import dev.calve.e2e.harness.Checksums;
import dev.calve.e2e.harness.Database;
import dev.calve.e2e.harness.Lake;
import dev.calve.e2e.harness.Statuses;
import dev.calve.engine.api.ProgressListener;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("external")
class OptimizeTest {
  private static final String ROWS = "SELECT * FROM ${db}.t";

  private final Database db = Lake.database("optimized");

  private TableStatus optimize(String sortBy) {
    TableStatus status =
        Lake.engine()
            .run(
                Request.of(TableName.parse(db.table("t")), Action.OPTIMIZE, Options.DEFAULTS)
                    .withSortBy(sortBy),
                ProgressListener.NONE);
    assertThat(status.findings()).noneMatch(Finding::blocks);
    return status;
  }

  @Test
  void filesAreMergedSortedAndCountedAndTheWayBackCopiesOnlyWhatChanged() {
    db.sql(
        "CREATE TABLE ${db}.t (id INT, city STRING, tags MAP<STRING,INT>) PARTITIONED BY (dt STRING) STORED AS PARQUET",
        "SET hive.exec.dynamic.partition.mode=nonstrict",
        "INSERT INTO ${db}.t SELECT id, concat('c', id % 7), map('a', id), concat('d', id % 2) FROM range(0, 60, 1, 3)");
    var unchanged = Checksums.ofSources(db.folder().resolve("t/dt=d0"));
    Evolving table = Evolving.converted(db.table("t"));
    assertThat(db.sql("SELECT summary['total-files-size'] FROM ${db}.t.snapshots").lines())
        .isEqualTo(db.sql("SELECT sum(file_size_in_bytes) FROM ${db}.t.files").lines());
    db.sql(
        "ALTER TABLE ${db}.t SET TBLPROPERTIES ('write.delete.mode'='merge-on-read', 'write.delete.granularity'='partition')",
        "DELETE FROM ${db}.t WHERE id = 3");
    List<String> rows = db.sql(ROWS).lines();

    optimize("ID desc");

    assertThat(db.sql(ROWS).lines()).isEqualTo(rows);
    assertThat(db.sql("SELECT content, count(*) FROM ${db}.t.files GROUP BY 1").lines())
        .containsExactly("0|2");
    assertThat(db.sql("SELECT id FROM ${db}.t WHERE _pos = 0").lines()).containsExactly("58", "59");
    assertThat(optimize("id DESC").optimization().hasWork()).isFalse();
    assertThat(table.ask("drop id").findings())
        .extracting(Finding::code)
        .contains(Code.INVALID_CHANGE);
    // Spark estimates one city's rows as the table's, divided by the distinct cities.
    assertThat(
            db.sql("SET spark.sql.cbo.enabled=true", "EXPLAIN COST " + ROWS + " WHERE city = 'c1'")
                .single()
                .toString())
        .contains("rowCount=9)");
    // Without bounds Spark takes a number to match nothing, unless the counts are withheld.
    String byNumber = "EXPLAIN COST " + ROWS + " WHERE id = 5";
    assertThat(db.sql("SET spark.sql.cbo.enabled=true", byNumber).single().toString())
        .contains("rowCount=0)");
    assertThat(
            db.sql(
                    "SET spark.sql.cbo.enabled=true",
                    "SET `spark.sql.iceberg.report-column-stats`=false",
                    byNumber)
                .single()
                .toString())
        .contains("rowCount=")
        .doesNotContain("rowCount=0)");

    Statuses.expect(Lake.run(Action.ROLLBACK, db.table("t"), Options.DEFAULTS), Phase.ROLLED_BACK);
    assertThat(db.sql(ROWS).lines()).isEqualTo(rows);
    assertThat(Checksums.ofSources(db.folder().resolve("t/dt=d0"))).isEqualTo(unchanged);
  }

  @Test
  void theCommandReclaimsTheOriginalsOfRewrittenFiles() {
    String t = db.table("t");
    db.sql(
        "CREATE TABLE ${db}.t (id INT) STORED AS TEXTFILE",
        "INSERT INTO ${db}.t SELECT id FROM range(0, 9, 1, 3)");
    List<String> rows = db.sql(ROWS).lines();
    Lake.run(Action.MIGRATE, t, Lake.options(true, VerifyLevel.SAMPLE));
    Calve calve = Calve.onLake();
    assertThat(calve.run("optimize", t, "--dry-run").expect(0).out())
        .contains("Would rewrite 3 files", "as 1 file");
    Lake.run(Action.FINALIZE, t, Options.DEFAULTS);

    assertThat(calve.run("reclaim", t).expect(0).out()).contains("3 files (18 B)", "/t/part-");
    assertThat(Checksums.ofSources(db.folder().resolve("t"))).isNotEmpty();
    assertThat(calve.run("reclaim", t, "--yes").expect(0).out()).contains("Deleted 3 files");

    assertThat(db.folder().resolve("t")).isDirectoryNotContaining("glob:**/part-*");
    assertThat(db.sql(ROWS).lines()).isEqualTo(rows);
    assertThat(Lake.run(Action.VERIFY, t, Options.DEFAULTS).findings()).noneMatch(Finding::blocks);
  }

  @Test
  void theRemedyForBucketsJoinsWithoutAShuffle() {
    for (String name : List.of("t", "u")) {
      db.sql(
          "CREATE TABLE ${db}.%s USING parquet CLUSTERED BY (id) INTO 4 BUCKETS AS SELECT id FROM range(0, 99, 1, 1)"
              .formatted(name));
      Evolving.converted(db.table(name)).apply("spec bucket(4, id); rewrite");
    }
    assertThat(Lake.run(Action.OPTIMIZE, db.table("t"), Options.DEFAULTS).findings())
        .extracting(Finding::code)
        .contains(Code.CANNOT_ROLL_BACK);

    assertThat(
            db.sql(
                    "SET spark.sql.autoBroadcastJoinThreshold=-1",
                    "SET spark.sql.sources.v2.bucketing.enabled=true",
                    "SET `spark.sql.iceberg.planning.preserve-data-grouping`=true",
                    "EXPLAIN SELECT * FROM ${db}.t JOIN ${db}.u USING (id)")
                .single()
                .toString())
        .contains("SortMergeJoin")
        .doesNotContain("Exchange");
  }
}
