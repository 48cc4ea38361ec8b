package dev.calve.e2e.rollback;

import static dev.calve.e2e.harness.Statuses.expect;
import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.request.Action;
import dev.calve.core.status.Phase;
import dev.calve.e2e.harness.SqlTable;
import dev.calve.e2e.harness.Twins;
import dev.calve.e2e.harness.Warehouse;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In every catalog, a rollback leaves an ordinary Hive table, and harms no other. */
abstract class RollbackContract {
  static final String CREATE =
      "CREATE EXTERNAL TABLE ${t} (id INT, name STRING) PARTITIONED BY (dt STRING) STORED AS PARQUET LOCATION '${folder}'";
  static final String FILL =
      "INSERT INTO ${t} SELECT /*+ COALESCE(1) */ * FROM VALUES (1, 'a', 'd1'), (2, 'b', 'd1'), (3, 'c', 'd2'), (4, 'd', 'd3')";

  /** A new, empty database. */
  abstract Warehouse warehouse();

  /** Rewrites d1, empties d2, leaves d3 alone and adds d4, and then rolls back. */
  private Twins changedAndRolledBack() {
    Twins twins = Twins.in(warehouse()).both(CREATE, FILL);
    twins
        .tested()
        .migrate()
        .sql(
            "DELETE FROM ${t} WHERE id = 1",
            "DELETE FROM ${t} WHERE dt = 'd2'",
            "INSERT INTO ${t} VALUES (5, 'e', 'd4')");
    twins
        .twin()
        .sql(
            "INSERT OVERWRITE ${t} PARTITION (dt = 'd1') VALUES (2, 'b')",
            "INSERT OVERWRITE ${t} PARTITION (dt = 'd2') SELECT 0, '' WHERE false",
            "ALTER TABLE ${t} DROP PARTITION (dt = 'd2')",
            "INSERT INTO ${t} VALUES (5, 'e', 'd4')");
    twins.tested().rollBack();
    return twins;
  }

  @Test
  void deletedRowsStayDeleted() {
    Twins twins = changedAndRolledBack();

    twins.assertAlikeAfter("MSCK REPAIR TABLE ${t}");
    twins.assertAlikeAfter("INSERT INTO ${t} PARTITION (dt = 'd2') VALUES (6, 'f')");
    twins.assertAlikeAfter(
        "ALTER TABLE ${t} DROP PARTITION (dt = 'd1')",
        "INSERT INTO ${t} PARTITION (dt = 'd1') VALUES (7, 'g')");
    assertThat(twins.tested().rows())
        .containsExactly("2|b|d1", "4|d|d3", "5|e|d4", "6|f|d2", "7|g|d1");
  }

  @Tag("external")
  @Test
  void whatAJobWritesIntoAPartitionsUsualFolderIsRead() {
    Twins twins = changedAndRolledBack();

    twins.both(
        "INSERT OVERWRITE DIRECTORY '${folder}/dt=d1' USING parquet SELECT 6 AS id, 'f' AS name",
        "INSERT OVERWRITE DIRECTORY '${folder}/dt=d4' USING parquet SELECT 7 AS id, 'g' AS name");

    assertThat(twins.tested().rows()).containsExactly("4|d|d3", "6|f|d1", "7|g|d4");
    twins.assertAlike();
  }

  @Tag("external")
  @ParameterizedTest
  @ValueSource(strings = {"STORED AS PARQUET", "USING parquet"})
  void aManagedTableWithoutPartitionsCanBeDroppedAndCreatedAgain(String format) {
    String create = "CREATE TABLE ${t} " + format + " AS SELECT id FROM range(0, 3, 1, 1)";
    Twins twins = Twins.in(warehouse()).both(create);
    twins.tested().migrate().sql("DELETE FROM ${t} WHERE id = 1");
    twins.twin().sql("INSERT OVERWRITE ${t} VALUES (0), (2)");

    assertThat(twins.tested().rollBack().rows()).containsExactly("0", "2");

    twins.assertAlikeAfter("DROP TABLE ${t}", create);
    twins.assertAlike();
  }

  @Tag("external")
  @ParameterizedTest
  @CsvSource({"FINALIZE, FINALIZED", "ROLLBACK, ROLLED_BACK"})
  void aNewTableUnderARenamedOnesOldNameIsLeftAlone(Action action, Phase phase) {
    Warehouse warehouse = warehouse();
    SqlTable renamed = renamed(warehouse);
    SqlTable successor = warehouse.table("t");
    successor.sql(
        CREATE.replace("${folder}", "${folder}_again"),
        "INSERT INTO ${t} VALUES (8, 'h', 'd1'), (9, 'i', 'd9')");

    expect(renamed.run(action), phase);

    assertThat(successor.rows()).containsExactly("8|h|d1", "9|i|d9");
    assertThat(renamed.rows()).containsExactly("2|b|d1", "3|c|d2", "4|d|d3");
  }

  @Tag("external")
  @Test
  void aRenamedTableRollsBackUnderItsNewName() {
    Warehouse warehouse = warehouse();

    SqlTable renamed = renamed(warehouse).rollBack();

    assertThat(renamed.rows()).containsExactly("2|b|d1", "3|c|d2", "4|d|d3");
    assertThat(renamed.sql("SHOW PARTITIONS ${t}").lines())
        .containsExactly("dt=d1", "dt=d2", "dt=d3");
    assertThat(renamed.sql("SHOW TABLES IN " + warehouse.database()).lines())
        .containsExactly(warehouse.database() + "|t_old|false");
    expect(renamed.status(), Phase.ROLLED_BACK);
  }

  private static SqlTable renamed(Warehouse warehouse) {
    SqlTable table = warehouse.table("t");
    table.sql(CREATE, FILL);
    table.migrate().sql("DELETE FROM ${t} WHERE id = 1", "ALTER TABLE ice.${t} RENAME TO ${t}_old");
    return warehouse.table("t_old");
  }
}
