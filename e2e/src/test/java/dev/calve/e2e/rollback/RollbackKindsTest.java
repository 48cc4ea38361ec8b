package dev.calve.e2e.rollback;

import static dev.calve.e2e.harness.Statuses.codes;
import static dev.calve.e2e.harness.Statuses.expect;
import static dev.calve.e2e.rollback.RollbackContract.CREATE;
import static dev.calve.e2e.rollback.RollbackContract.FILL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.evolve.Evolution;
import dev.calve.core.finding.Code;
import dev.calve.core.request.Action;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.request.VerifyLevel;
import dev.calve.core.status.Phase;
import dev.calve.e2e.evolve.Evolving;
import dev.calve.e2e.harness.Checksums;
import dev.calve.e2e.harness.Lake;
import dev.calve.e2e.harness.SqlTable;
import dev.calve.e2e.harness.Thrift;
import dev.calve.e2e.harness.Twins;
import dev.calve.e2e.harness.Warehouse;
import dev.calve.engine.api.ProgressListener;
import dev.calve.sandbox.spark.Session;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each kind of table and of change comes back from Iceberg like its twin. */
@Tag("external")
@Tag("slow")
class RollbackKindsTest {
  private static final String OVERWRITE_D1 =
      "INSERT OVERWRITE ${t} PARTITION (dt = 'd1') VALUES (2, 'b')";

  private final Warehouse warehouse = Warehouse.onLake("kinds");
  private final Twins twins = Twins.in(warehouse);
  private final SqlTable tested = twins.tested();
  private final SqlTable twin = twins.twin();

  private void evolve(String changes) {
    Options options =
        new Options(
            true,
            VerifyLevel.SAMPLE,
            Set.of(Code.PARTITION_OVERWRITES),
            Options.DEFAULTS.timestamps(),
            null,
            Options.DEFAULTS.calendar(),
            null);
    new Evolving(warehouse.engine(), tested.name().toString(), options, ProgressListener.NONE)
        .apply(changes);
  }

  private Path folder() {
    return Path.of(tested.folder().substring("file:".length()));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(%s) PARTITIONED BY (dt STRING) STORED AS PARQUET",
        "(%s) PARTITIONED BY (dt STRING) STORED AS ORC",
        "(%s) PARTITIONED BY (dt STRING) STORED AS TEXTFILE",
        "(%s, dt STRING) USING parquet PARTITIONED BY (dt)",
        "(%s, dt STRING) USING orc"
      })
  void renamedDroppedAndWidenedColumnsAreKept(String definition) {
    tested.sql(
        "CREATE TABLE ${t} " + definition.formatted("id INT, secret STRING, name STRING"),
        "INSERT INTO ${t} VALUES (1, 'hidden', 'a', 'd1'), (2, 'hidden', 'b', 'd2')");
    tested.migrate();
    evolve("drop secret; rename name=title; retype id=bigint");
    twin.sql(
        "CREATE TABLE ${t} " + definition.formatted("id BIGINT, title STRING"),
        "INSERT INTO ${t} VALUES (1, 'a', 'd1'), (2, 'b', 'd2')");
    twins.both("INSERT INTO ${t} VALUES (5000000000, 'c', 'd1')");
    assertThat(tested.status().canRollBack()).isTrue();

    tested.rollBack();

    twins.assertAlike();
    twins.assertAlikeAfter(
        "INSERT INTO ${t} VALUES (6000000000, 'd', 'd2')",
        "ALTER TABLE ${t} ADD COLUMNS (secret STRING)");
  }

  @Test
  void aChangeThatHiveCannotHoldIsAnnouncedByEvolveAndByTheStatus() {
    tested.sql(CREATE, FILL);
    tested.migrate();
    Evolution renameKey =
        new Evolution(
            List.of(), List.of(), List.of("dt=day"), List.of(), List.of(), null, false, null, null);
    Request request =
        new Request(tested.name(), Action.EVOLVE, Lake.options(true, VerifyLevel.SAMPLE), true);

    assertThat(
            codes(warehouse.engine().run(request.withEvolution(renameKey), ProgressListener.NONE)))
        .contains(Code.CANNOT_ROLL_BACK);
    assertThat(tested.status().canRollBack()).isTrue();

    evolve("rename dt=day");
    assertThat(tested.status().canRollBack()).isFalse();
    expect(tested.run(Action.ROLLBACK), Phase.CONVERTED, Code.CANNOT_ROLL_BACK);
    assertThat(tested.rows()).containsExactly("1|a|d1", "2|b|d1", "3|c|d2", "4|d|d3");
  }

  @Test
  void rowsThatDeleteFilesHideStayDeleted() {
    twins.both(
        CREATE, FILL, "INSERT INTO ${t} SELECT /*+ COALESCE(1) */ id, 'x', 'd3' FROM range(8, 10)");
    tested
        .migrate()
        .sql(
            "ALTER TABLE ${t} SET TBLPROPERTIES ('write.delete.mode' = 'merge-on-read', 'write.update.mode' = 'merge-on-read')",
            "DELETE FROM ${t} WHERE id = 1",
            "UPDATE ${t} SET name = 'y' WHERE id = 9");
    assertThat(tested.sql("SELECT * FROM ice.${t}.delete_files").values()).hasSize(2);
    twin.sql(
        OVERWRITE_D1,
        "INSERT OVERWRITE ${t} PARTITION (dt = 'd3') VALUES (4, 'd'), (8, 'x'), (9, 'y')");

    tested.rollBack();

    twins.assertAlike();
  }

  @ParameterizedTest
  @ValueSource(strings = {"spec bucket(2, id)", "spec bucket(2, id); rewrite"})
  void rowsGoBackIntoHivesPartitionsAfterAChangeOfSpec(String change) {
    twins.both(CREATE, FILL);
    tested.migrate();
    evolve(change);
    tested.sql("DELETE FROM ${t} WHERE id = 1");
    twin.sql(OVERWRITE_D1);
    twins.both("INSERT INTO ${t} VALUES (5, 'e', 'd2'), (6, 'f', 'd4'), (7, 'g', 'd4')");

    tested.rollBack();

    twins.assertAlike();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(id INT) PARTITIONED BY (day DATE, n INT, tag STRING) STORED AS PARQUET",
        "(id INT, day DATE, n INT, tag STRING) USING parquet PARTITIONED BY (day, n, tag)"
      })
  void severalKeysWithNullAndEscapedValuesKeepTheirFolders(String definition) {
    String insert = "INSERT INTO ${t} SELECT /*+ COALESCE(1) */ * FROM VALUES ";
    twins.both(
        "CREATE TABLE ${t} " + definition,
        insert + "(2, DATE '2024-01-01', 1, 'a/b=c%'), (4, NULL, NULL, NULL)");
    tested.sql(insert + "(1, DATE '2024-01-01', 1, 'a/b=c%'), (3, NULL, NULL, NULL)");
    tested.migrate().sql("DELETE FROM ${t} WHERE id = 1", "UPDATE ${t} SET id = 13 WHERE id = 3");
    twin.sql("INSERT INTO ${t} VALUES (13, NULL, NULL, NULL)");
    twins.both(
        insert + "(5, DATE '2024-02-29', -7, 'x: #y+z'), (6, DATE '2024-01-01', NULL, 'Up')");

    tested.rollBack();

    twins.assertAlike();
    twins.assertAlikeAfter(insert + "(7, DATE '2024-02-29', -7, 'x: #y+z'), (8, NULL, NULL, NULL)");
  }

  @Test
  void aPartitionKeepsItsCustomLocation() {
    twins.both(
        CREATE, "ALTER TABLE ${t} ADD PARTITION (dt = 'd1') LOCATION '${folder}-elsewhere'", FILL);
    tested.migrate().sql("DELETE FROM ${t} WHERE id = 1");
    twin.sql(OVERWRITE_D1);

    tested.rollBack();

    twins.assertAlike();
    assertThat(tested.sql("SELECT * FROM parquet.`${folder}-elsewhere`").lines())
        .containsExactly("2|b");
  }

  @Test
  void aPartitionWithAFormatOfItsOwnStaysReadable() {
    twins.both(CREATE.replace("PARQUET", "TEXTFILE"), FILL);
    try (Session session = Lake.spark().hiveSession()) {
      for (SqlTable table : List.of(tested, twin)) {
        session.hive("ALTER TABLE %s SET FILEFORMAT SEQUENCEFILE".formatted(table.name()));
      }
    }
    twins.both("INSERT INTO ${t} VALUES (5, 'e', 'd4')");
    tested.migrate().sql("DELETE FROM ${t} WHERE id = 1", "INSERT INTO ${t} VALUES (6, 'f', 'd2')");
    twin.sql(OVERWRITE_D1, "INSERT OVERWRITE ${t} PARTITION (dt = 'd2') VALUES (3, 'c'), (6, 'f')");

    tested.rollBack();

    twins.assertAlike();
    assertThat(tested.rows()).containsExactly("2|b|d1", "3|c|d2", "4|d|d3", "5|e|d4", "6|f|d2");
  }

  @Test
  void aFolderThatAnotherTableReadsIsLeftAloneUntilThatTableIsGone() {
    twins.both(CREATE, FILL);
    tested.sql(
        "CREATE EXTERNAL TABLE ${t}_day (id INT, name STRING) STORED AS PARQUET LOCATION '${folder}/dt=d1'");
    tested.migrate().sql("DELETE FROM ${t} WHERE id = 1");
    twin.sql(OVERWRITE_D1);

    assertThat(codes(expect(tested.run(Action.ROLLBACK), Phase.ROLLED_BACK)))
        .contains(Code.ROLLBACK_UNSETTLED);

    assertThat(codes(tested.status())).contains(Code.ROLLBACK_UNSETTLED);
    assertThat(tested.rows()).isEqualTo(twin.rows());
    assertThat(tested.sql("SELECT * FROM ${t}_day").lines()).containsExactly("1|a", "2|b");

    tested.sql("DROP TABLE ${t}_day");
    tested.rollBack();
    twins.assertAlike();
  }

  @Test
  void afterAppendsEverySourceFileIsWhereItWas() {
    twins.both(CREATE, FILL);
    Map<Path, String> files = Checksums.of(folder());
    tested.migrate();
    twins.both("INSERT INTO ${t} VALUES (5, 'e', 'd1'), (6, 'f', 'd4')");

    tested.rollBack();

    twins.assertAlike();
    assertThat(Checksums.of(folder())).containsAllEntriesOf(files);
  }

  @Test
  void aSupersededSourceFileIsMovedAsideAndNotDeleted() {
    tested.sql(CREATE, FILL);
    Map<Path, String> files = Checksums.of(folder());
    files.keySet().removeIf(file -> !file.toString().endsWith(".parquet"));
    tested.migrate().sql("DELETE FROM ${t} WHERE id IN (1, 3)");

    tested.rollBack();

    assertThat(Checksums.of(folder().getParent()).values()).containsAll(files.values());
    assertThat(Checksums.of(folder()).keySet())
        .filteredOn(files::containsKey)
        .singleElement()
        .matches(file -> file.getParent().endsWith("dt=d3"));
  }

  /** Hive answers count(*) from these numbers, and Spark plans joins by them. */
  @Test
  void noStatisticOutlivesTheRowsThatItCounted() {
    SqlTable flat = warehouse.table("flat");
    flat.sql("CREATE TABLE ${t} (id INT, name STRING, dt STRING) STORED AS PARQUET", FILL);
    tested.sql(CREATE, FILL, "ANALYZE TABLE ${t} PARTITION (dt) COMPUTE STATISTICS");
    for (SqlTable table : List.of(flat, tested)) {
      table.sql("ANALYZE TABLE ${t} COMPUTE STATISTICS FOR ALL COLUMNS");
      table.migrate().sql("DELETE FROM ${t} WHERE id = 1");
      table.rollBack();
      Map<String, String> parameters =
          Thrift.table(warehouse.database(), table.table()).getParameters();
      assertCounts(parameters, 3);
      assertThat(parameters.get("spark.sql.statistics.colStats.id.min")).isIn(null, "2");
    }
    Partition changed =
        Thrift.call(client -> client.get_partition(warehouse.database(), "t", List.of("d1")));
    assertCounts(changed.getParameters(), 1);
  }

  private static void assertCounts(Map<String, String> parameters, int rows) {
    for (String key : List.of("numRows", "spark.sql.statistics.numRows")) {
      assertThat(parameters.get(key)).as(key).isIn(null, "-1", String.valueOf(rows));
    }
  }

  @Test
  void rowsOnABranchBlockUntilTheirLossIsAccepted() {
    twins.both(CREATE, FILL);
    tested
        .migrate()
        .sql(
            "ALTER TABLE ice.${t} CREATE BRANCH audit",
            "INSERT INTO ice.${t}.branch_audit VALUES (5, 'e', 'd1')");

    assertThat(
            expect(tested.run(Action.ROLLBACK), Phase.CONVERTED, Code.UNMERGED_BRANCH).findings())
        .anyMatch(finding -> finding.message().contains("audit"));
    assertThat(tested.sql("SELECT * FROM ice.${t}.branch_audit").values()).hasSize(5);

    expect(tested.run(Action.ROLLBACK, Code.UNMERGED_BRANCH), Phase.ROLLED_BACK);
    twins.assertAlike();
  }
}
