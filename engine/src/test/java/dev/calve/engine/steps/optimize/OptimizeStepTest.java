package dev.calve.engine.steps.optimize;

import static dev.calve.engine.memory.Shop.ORDERS;
import static dev.calve.engine.memory.Shop.codes;
import static dev.calve.engine.memory.Shop.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.catalog.memory.Writes;
import dev.calve.core.finding.Code;
import dev.calve.core.request.Action;
import dev.calve.core.request.LifecycleOptions;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.status.Phase;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.TableName;
import dev.calve.engine.api.ProgressListener;
import dev.calve.engine.memory.HiveClient;
import dev.calve.engine.memory.Shop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Test;

class OptimizeStepTest {
  private static final Request OPTIMIZE = Request.of(ORDERS, Action.OPTIMIZE, Options.DEFAULTS);
  private static final List<String> DAYS = List.of("d1", "d2", "d3");

  private Shop shop = new Shop();
  private HiveTable hive;
  private List<String> sources;

  /** Three files on each day. */
  private void convert() {
    shop.create(ORDERS, DAYS);
    hive = shop.lake.entries.table(ORDERS);
    for (int id = 10; id < 16; id++) {
      land(id, DAYS.get(id % 3));
    }
    sources = shop.lake.hive.dataFiles(hive);
    shop.lake.clock.advance(Duration.ofMinutes(1));
    shop.run(ORDERS, Action.MIGRATE);
  }

  private void land(int id, String day) {
    shop.lake.hive.write(hive, HiveClient.usualFolder(hive, day), List.of(Map.of("id", "" + id)));
  }

  private List<FileScanTask> tasks() {
    return shop.lake.iceberg.current(ORDERS).tasks();
  }

  /** Rolls back, and returns the days whose source files Hive reads again. */
  private List<String> rollBack() {
    List<Map<String, String>> rows = shop.lake.rows(ORDERS);
    assertThat(shop.run(ORDERS, Action.ROLLBACK).phase()).isEqualTo(Phase.ROLLED_BACK);
    assertThat(shop.lake.rows(ORDERS)).containsExactlyInAnyOrderElementsOf(rows);
    List<String> files = shop.lake.hive.dataFiles(shop.lake.entries.table(ORDERS));
    return DAYS.stream()
        .filter(
            day -> files.containsAll(sources.stream().filter(f -> f.contains("=" + day)).toList()))
        .toList();
  }

  @Test
  void itMergesFilesAndFoldsDeletesOnceAndItsPlanWritesNothing() {
    convert();
    shop.lake.iceberg.deleteMergeOnRead(ORDERS, row -> row.get("id").equals("10"));
    List<Map<String, String>> rows = shop.lake.rows(ORDERS);
    Request dryRun = new Request(ORDERS, Action.OPTIMIZE, Options.DEFAULTS, true);

    assertThat(shop.survives(dryRun, 0, () -> {})).isTrue();
    assertThat(shop.run(dryRun).summary())
        .contains("Would rewrite 9 files", "as 3 files", "fold in 1 delete file");
    assertThat(shop.run(OPTIMIZE).optimization().filesWritten()).isEqualTo(3);

    assertThat(shop.lake.rows(ORDERS)).containsExactlyInAnyOrderElementsOf(rows);
    assertThat(tasks()).hasSize(3).allMatch(task -> task.deletes().isEmpty());
    Table table = shop.lake.iceberg.table(ORDERS);
    assertThat(table.currentSnapshot().summary()).containsEntry("total-delete-files", "0");
    assertThat(table.statisticsFiles().get(0).snapshotId())
        .isEqualTo(table.currentSnapshot().snapshotId());
    assertThat(shop.survives(OPTIMIZE, 0, () -> {})).isTrue();
    assertThat(shop.run(OPTIMIZE).summary()).contains("nothing to do");
  }

  @Test
  void aRollbackCopiesOnlyThePartitionsWhoseRowsChanged() {
    convert();
    shop.lake.iceberg.deleteMergeOnRead(ORDERS, row -> row.get("id").equals("1"));
    shop.run(OPTIMIZE);
    shop.lake.iceberg.deleteMergeOnRead(ORDERS, row -> row.get("id").equals("2"));
    shop.lake.iceberg.append(ORDERS, "main", List.of(row(20, "d3")));

    assertThat(rollBack()).containsExactly("d3");
  }

  @Test
  void theSourceFilesAreFoundThroughSeveralOptimizations() {
    convert();
    shop.run(OPTIMIZE);
    land(20, "d1");
    shop.run(ORDERS, Action.SYNC);
    shop.lake.iceberg.append(ORDERS, "main", List.of(row(21, "d2")));
    assertThat(shop.run(OPTIMIZE).optimization().filesToRewrite()).isEqualTo(4);

    assertThat(rollBack()).containsExactly("d1", "d3");
  }

  @Test
  void aPartitionThatMustMoveIsWrittenFromItsOptimizedFiles() {
    convert();
    shop.run(OPTIMIZE);
    shop.lake.iceberg.append(ORDERS, "main", List.of(row(20, "d1")));
    shop.lake.hive.create(
        TableName.parse("shop.reader"),
        HiveClient.usualFolder(hive, "d1"),
        false,
        false,
        List.of(Shop.column("id int")));

    assertThat(rollBack()).containsExactly("d2", "d3");
  }

  @Test
  void aSourceFileThatWasForgottenLosesNoRows() {
    convert();
    shop.run(OPTIMIZE);
    shop.lake.files.delete(
        sources.stream().filter(f -> f.contains("=d1")).findFirst().orElseThrow());
    shop.run(
        Request.of(ORDERS, Action.SYNC, Options.DEFAULTS)
            .withLifecycle(new LifecycleOptions(null, true, false)));

    assertThat(rollBack()).containsExactly("d2", "d3");
  }

  @Test
  void aCrashAtAnyWriteChangesNoRowAndTheNextRunFinishes() {
    boolean finished = false;
    for (int writes = 0; !finished; writes++) {
      shop = new Shop();
      convert();
      shop.lake.iceberg.deleteMergeOnRead(ORDERS, row -> row.get("id").equals("1"));
      List<Map<String, String>> rows = shop.lake.rows(ORDERS);
      finished =
          shop.survives(
              OPTIMIZE,
              writes,
              () -> assertThat(shop.lake.rows(ORDERS)).containsExactlyInAnyOrderElementsOf(rows));
      shop.run(OPTIMIZE);
      assertThat(tasks()).hasSize(3);
      assertThat(rollBack()).containsExactly("d2", "d3");
    }
  }

  @Test
  void aWriterAtAnyMomentLosesNothing() {
    boolean reached = true;
    for (int writes = 0; reached; writes++) {
      shop = new Shop();
      convert();
      List<Map<String, String>> rows = new ArrayList<>(shop.lake.rows(ORDERS));
      AtomicInteger left = new AtomicInteger(writes);
      Writes busy =
          (what, write) -> {
            if (left.getAndDecrement() == 0) {
              shop.lake.iceberg.deleteMergeOnRead(ORDERS, row(1, "d1")::equals);
              shop.lake.iceberg.append(ORDERS, "main", List.of(row(20, "d2")));
              rows.remove(row(1, "d1"));
              rows.add(row(20, "d2"));
            }
            write.run();
          };
      shop.lake.engine(busy, busy, folder -> {}).run(OPTIMIZE, ProgressListener.NONE);
      reached = left.get() < 0;
      assertThat(shop.lake.rows(ORDERS)).containsExactlyInAnyOrderElementsOf(rows);
      assertThat(rollBack()).contains("d3");
    }
  }

  @Test
  void lateFilesAndAnUnknownColumnStopIt() {
    convert();
    assertThat(codes(shop.run(OPTIMIZE.withSortBy("idd")))).contains(Code.INVALID_CHANGE);
    land(20, "d1");
    assertThat(codes(shop.run(OPTIMIZE))).contains(Code.LATE_FILES);
    assertThat(tasks()).hasSize(9);
  }
}
