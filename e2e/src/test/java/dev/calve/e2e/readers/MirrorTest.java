package dev.calve.e2e.readers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.evolve.Evolution;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.request.Action;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.request.VerifyLevel;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.e2e.harness.Database;
import dev.calve.e2e.harness.Lake;
import dev.calve.e2e.harness.SameRows;
import dev.calve.engine.api.ProgressListener;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Spark without Iceberg reads the mirror, and Spark with Iceberg the table. */
@Tag("external")
class MirrorTest {
  private final Database db = Lake.database("mirror");

  private TableStatus run(Action action) {
    TableStatus status = Lake.run(action, db.table("t"), Lake.options(true, VerifyLevel.SAMPLE));
    assertThat(status.findings()).noneMatch(Finding::blocks);
    return status;
  }

  private String mirror(String columns) {
    String summary = run(Action.MIRROR).summary();
    String query = db.expand("SELECT " + columns + " FROM ${db}.t");
    SameRows.assertSame(query, Lake.oldSpark().sql(query + "_hive"), db.sql(query));
    return summary;
  }

  private List<String> partitions() {
    return Lake.oldSpark().sql("SHOW PARTITIONS " + db.table("t_hive")).lines();
  }

  @Test
  void followsWritesANewSpecFinalizeAndMaintenance() {
    db.sql(
        "CREATE TABLE ${db}.t (id INT, qty TINYINT, ts TIMESTAMP) PARTITIONED BY (dt STRING, n INT) STORED AS PARQUET",
        "INSERT INTO ${db}.t VALUES (1, 1, TIMESTAMP '2026-01-01 10:00:00', 'a/b', 1), (2, 2, NULL, NULL, 1), (3, 3, TIMESTAMP '2026-01-02 10:00:00', 'd2', 2), (4, 4, NULL, 'd2', 2)");
    List<String> hives = db.sql("SHOW PARTITIONS ${db}.t").lines();
    run(Action.MIGRATE);
    mirror("*");
    assertThat(partitions()).isEqualTo(hives);

    db.sql(
        "ALTER TABLE ${db}.t SET TBLPROPERTIES ('write.delete.mode' = 'merge-on-read')",
        "DELETE FROM ${db}.t WHERE id = 3",
        "DELETE FROM ${db}.t WHERE dt IS NULL");
    assertThat(mirror("*")).contains("wrote 1 partition, dropped 1 and kept 1");

    Lake.engine()
        .run(
            Request.of(TableName.parse(db.table("t")), Action.EVOLVE, Options.DEFAULTS)
                .withEvolution(
                    new Evolution(
                        List.of(),
                        List.of(),
                        List.of(),
                        List.of(),
                        List.of(),
                        "hour(ts)",
                        false,
                        null,
                        null)),
            ProgressListener.NONE);
    db.sql(
        "SET spark.sql.sources.partitionOverwriteMode=dynamic",
        "INSERT OVERWRITE ${db}.t VALUES (5, 5, TIMESTAMP '2026-01-02 23:00:00', 'd2', 2), (6, 6, TIMESTAMP '2026-01-02 23:30:00', 'd3', 3)");
    assertThat(mirror("*")).contains("wrote 2 partitions, dropped 0 and kept 1");
    assertThat(run(Action.SYNC).findings())
        .extracting(Finding::code)
        .contains(Code.KEY_LEAVES_SPEC, Code.PARTITION_DOUBLED);

    run(Action.FINALIZE);
    db.sql(
        "ALTER TABLE ${db}.t RENAME COLUMN qty TO amount",
        "CALL ice.system.rewrite_data_files(table => '${db}.t', options => map('rewrite-all', 'true'))",
        "CALL ice.system.expire_snapshots(table => '${db}.t', older_than => TIMESTAMP '2100-01-01 00:00:00')");
    assertThat(Lake.oldSpark().sql("SELECT sum(qty) FROM " + db.table("t_hive")).single())
        .isEqualTo(16L);
    mirror("id, amount, ts, dt, n");
    assertThat(partitions()).containsExactly("dt=a%2Fb/n=1", "dt=d2/n=2", "dt=d3/n=3");

    Lake.oldSpark().sql("DROP TABLE " + db.table("t_hive") + " PURGE");
    assertThat(db.sql("SELECT sum(amount) FROM ${db}.t").single()).isEqualTo(16L);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "USING parquet PARTITIONED BY (dt) CLUSTERED BY (id) INTO 2 BUCKETS",
        "USING json",
        "STORED AS ORC"
      })
  void followsOtherKindsOfTable(String kind) {
    db.sql(
        "CREATE TABLE ${db}.t "
            + kind
            + " AS SELECT 1 AS id, 'a' AS Name, DATE '2026-01-01' AS dt");
    run(Action.MIGRATE);
    mirror("*");

    db.sql(
        "ALTER TABLE ${db}.t ALTER COLUMN id TYPE BIGINT",
        "INSERT INTO ${db}.t VALUES (5000000000, 'b', DATE '2026-01-02')");

    mirror("*");
    assertThat(run(Action.MIRROR).summary()).contains("nothing to do");
  }
}
