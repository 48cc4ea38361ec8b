package dev.calve.e2e.live;

import static dev.calve.e2e.harness.Statuses.expect;
import static dev.calve.e2e.live.Orders.FIRST_ROWS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.calve.core.evolve.Evolution;
import dev.calve.core.finding.Code;
import dev.calve.core.request.Action;
import dev.calve.core.request.LifecycleOptions;
import dev.calve.core.request.Request;
import dev.calve.core.request.VerifyLevel;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.HiveTable;
import dev.calve.e2e.harness.Checksums;
import dev.calve.e2e.harness.Lake;
import dev.calve.engine.api.ProgressListener;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("external")
class SnapshotTest {
  private final Orders orders = Orders.create();

  private List<String> snapshotRows() {
    return orders.sql("SELECT * FROM ${t}_iceberg").lines();
  }

  @Test
  void syncFollowsHiveInOneCommitAndReadsOnlyTheNewFiles() {
    Path replaced = orders.land("d1", 4);
    orders.land("d3", 5);
    orders.land("d4", 6);
    orders.sql("ALTER TABLE ${t} ADD PARTITION (dt = 'd3') PARTITION (dt = 'd4')");
    HiveTable hive = orders.entry();
    expect(orders.run(Action.SNAPSHOT), Phase.SHADOWING);
    assertThat(orders.entry()).isEqualTo(hive);
    assertThat(snapshotRows()).isEqualTo(orders.rows()).hasSize(6);

    Orders.put(Orders.template(7), replaced);
    Orders.put(
        Orders.template(8), orders.database().folder().resolve(orders.table() + "-moved/part-0"));
    orders.sql(
        "ALTER TABLE ${t} DROP PARTITION (dt = 'd3')",
        "ALTER TABLE ${t} PARTITION (dt = 'd4') SET LOCATION '${folder}-moved'",
        "INSERT OVERWRITE ${t} PARTITION (dt = 'd2') VALUES (9, 'i')",
        "ALTER TABLE ${t} ADD COLUMNS (note STRING)",
        "INSERT INTO ${t} VALUES (10, 'j', 'new', 'd5')");
    TableStatus synced = expect(orders.run(Action.SYNC), Phase.SHADOWING);

    assertThat(snapshotRows())
        .isEqualTo(orders.rows())
        .containsExactlyInAnyOrder(
            "1|a|null|d1",
            "2|b|null|d1",
            "7|g|null|d1",
            "9|i|null|d2",
            "8|h|null|d4",
            "10|j|new|d5");
    assertThat(synced.summary()).contains("4 files added and 4 removed");
    assertThat(orders.sql("SELECT count(*) FROM ice.${t}_iceberg.snapshots").single())
        .isEqualTo(2L);
    assertThat(orders.run(Action.SYNC).summary()).contains("nothing to do");

    List<String> rows = orders.rows();
    expect(orders.run(Action.CUTOVER), Phase.CONVERTED);
    assertThat(orders.rows()).isEqualTo(rows);
    assertThat(orders.engine().describe(LifecycleOptions.DEFAULTS.snapshotName(orders.name())))
        .isEmpty();
  }

  @Test
  void aSyncAfterOneNewPartitionOpensNoOtherFile() throws IOException {
    expect(orders.run(Action.SNAPSHOT), Phase.SHADOWING);
    // To a listing they stay the same files, and anything that read one would fail.
    for (Path file : Checksums.of(orders.folder()).keySet()) {
      FileTime written = Files.getLastModifiedTime(file);
      Files.setLastModifiedTime(Files.write(file, new byte[(int) Files.size(file)]), written);
    }
    orders.sql("INSERT INTO ${t} VALUES (5, 'e', 'd3')");

    assertThat(expect(orders.run(Action.SYNC), Phase.SHADOWING).summary())
        .contains("1 file added and 0 removed");
  }

  @Test
  void testWritesSpareHivesFilesAndAreNeitherLostNorPublishedSilently() {
    expect(orders.run(Action.SNAPSHOT), Phase.SHADOWING);
    Map<Path, String> files = Checksums.of(orders.folder());
    orders.sql(
        "DELETE FROM ${t}_iceberg WHERE id = 1",
        "INSERT INTO ${t}_iceberg VALUES (99, 'test', 'd1')");
    assertThat(Checksums.of(orders.folder())).isEqualTo(files);

    orders.land("d2", 4);
    expect(orders.run(Action.SYNC), Phase.SHADOWING);
    assertThat(snapshotRows()).containsExactly("2|b|d1", "3|c|d2", "4|d|d2", "99|test|d1");

    expect(orders.run(Action.CUTOVER), Phase.SHADOWING, Code.SNAPSHOT_WRITTEN);
    expect(orders.run(Action.CUTOVER, false, Code.SNAPSHOT_WRITTEN), Phase.CONVERTED);
    assertThat(orders.rows()).containsExactly("1|a|d1", "2|b|d1", "3|c|d2", "4|d|d2");
  }

  @Test
  void aSnapshotInANewLayoutIsACopyThatStaysCurrentAndIsCutOver() {
    Function<String, TableStatus> snapshot =
        spec ->
            orders
                .engine()
                .run(
                    Request.of(
                            orders.name(), Action.SNAPSHOT, Lake.options(true, VerifyLevel.SAMPLE))
                        .withEvolution(Evolution.ofLayout(spec)),
                    ProgressListener.NONE);
    expect(snapshot.apply("hour(nothing)"), Phase.BLOCKED, Code.INVALID_CHANGE);
    expect(snapshot.apply("bucket(2, id)"), Phase.SHADOWING);
    orders.sql("INSERT OVERWRITE ${t} PARTITION (dt = 'd2') VALUES (9, 'i')");
    expect(orders.run(Action.SYNC), Phase.SHADOWING);
    orders.land("d1", 4);

    expect(orders.run(Action.CUTOVER), Phase.CONVERTED);

    assertThat(orders.rows()).containsExactly("1|a|d1", "2|b|d1", "4|d|d1", "9|i|d2");
    assertThat(orders.sql("SELECT file_path FROM ice.${t}.files").lines())
        .isNotEmpty()
        .allMatch(file -> file.contains("/iceberg/data/"));
    assertThat(orders.sql("SELECT DISTINCT spec_id FROM ice.${t}.files").lines())
        .containsExactly("1");
  }

  @Test
  void droppingASnapshotDeletesNoSourceFile() {
    Map<Path, String> files = Checksums.of(orders.folder());
    expect(orders.run(Action.CUTOVER), Phase.BLOCKED, Code.NO_SNAPSHOT);
    expect(
        orders.run(Action.SNAPSHOT, new LifecycleOptions(orders.table(), false, false)),
        Phase.BLOCKED,
        Code.NAME_TAKEN);
    expect(
        orders.run(Action.SNAPSHOT, new LifecycleOptions(orders.table() + "_try", false, false)),
        Phase.SHADOWING);

    assertThatThrownBy(() -> orders.sql("DROP TABLE ice.${t}_try PURGE"))
        .hasMessageContaining("GC is disabled");
    assertThatThrownBy(() -> orders.sql("CALL ice.system.remove_orphan_files(table => '${t}_try')"))
        .hasMessageContaining("GC is disabled");
    orders.sql("DROP TABLE ice.${t}_try");

    assertThat(Checksums.of(orders.folder())).isEqualTo(files);
    expect(orders.status(), Phase.HIVE);
    assertThat(orders.converted().rows()).isEqualTo(FIRST_ROWS);
  }
}
