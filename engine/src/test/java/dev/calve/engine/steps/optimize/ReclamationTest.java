package dev.calve.engine.steps.optimize;

import static dev.calve.engine.memory.Shop.ORDERS;
import static dev.calve.engine.memory.Shop.codes;
import static dev.calve.engine.memory.Shop.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.finding.Code;
import dev.calve.core.request.Action;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.status.Phase;
import dev.calve.core.status.Reclaimed;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.TableName;
import dev.calve.engine.memory.HiveClient;
import dev.calve.engine.memory.Lake;
import dev.calve.engine.memory.Shop;
import dev.calve.storage.StoredFile;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ReclamationTest {
  private static final String BESIDE = Lake.WAREHOUSE + "/shop.db/orders-calve/shop.orders";

  private final Shop shop = new Shop();
  private HiveTable hive;

  @BeforeEach
  void create() {
    shop.create(ORDERS, List.of("d1", "d2"));
    hive = shop.lake.entries.table(ORDERS);
  }

  private Reclaimed reclaim(boolean delete) {
    return shop.run(new Request(ORDERS, Action.RECLAIM, Options.DEFAULTS, !delete)).reclaimed();
  }

  private List<String> files(String folder) {
    return shop.lake.files.walk(folder).stream()
        .filter(file -> !file.folder())
        .map(StoredFile::location)
        .toList();
  }

  private void land(int id) {
    shop.lake.hive.write(hive, HiveClient.usualFolder(hive, "d1"), List.of(Map.of("id", "" + id)));
    shop.lake.clock.advance(Duration.ofMinutes(1));
  }

  /** Leaves both source files on the disk, with no snapshot that references them. */
  private void compactAndExpire() {
    shop.lake.iceberg.compact(ORDERS, row -> true);
    shop.lake
        .iceberg
        .table(ORDERS)
        .expireSnapshots()
        .expireOlderThan(Long.MAX_VALUE)
        .deleteWith(file -> {})
        .commit();
  }

  @Test
  void itDeletesExactlyWhatItListed() {
    shop.run(ORDERS, Action.MIGRATE);
    shop.lake.iceberg.deleteCopyOnWrite(ORDERS, row(1, "d1")::equals);
    shop.run(ORDERS, Action.ROLLBACK);
    shop.lake.clock.advance(Duration.ofMinutes(1));
    shop.run(ORDERS, Action.MIGRATE);
    assertThat(codes(shop.run(ORDERS, Action.RECLAIM))).contains(Code.NOT_FINALIZED);
    shop.run(ORDERS, Action.FINALIZE);
    List<String> before = files(Lake.WAREHOUSE);
    List<String> superseded = files(BESIDE + "/superseded");

    assertThat(reclaim(false).listed())
        .extracting(Reclaimed.File::location)
        .hasSize(1)
        .isEqualTo(superseded);
    assertThat(files(Lake.WAREHOUSE)).isEqualTo(before);

    assertThat(reclaim(true).files()).isOne();
    assertThat(files(Lake.WAREHOUSE))
        .filteredOn(file -> !file.endsWith("/records/reclaimed.json"))
        .isEqualTo(before.stream().filter(file -> !superseded.contains(file)).toList());
    assertThat(shop.lake.rows(ORDERS)).containsExactly(row(2, "d2"));
    assertThat(reclaim(true).files()).isZero();
  }

  @Test
  void anOldSnapshotKeepsItsFiles() {
    shop.run(ORDERS, Action.MIGRATE);
    shop.run(ORDERS, Action.FINALIZE);
    shop.lake.iceberg.compact(ORDERS, row -> true);
    assertThat(reclaim(true).files()).isZero();

    compactAndExpire();
    assertThat(reclaim(true).files()).isEqualTo(2);
    assertThat(shop.lake.rows(ORDERS)).hasSize(2);
  }

  @Test
  void filesThatAreNewReplacedOrAnotherTablesStay() {
    String first = shop.lake.hive.dataFiles(hive).stream().sorted().findFirst().orElseThrow();
    shop.run(ORDERS, Action.MIGRATE);
    shop.run(ORDERS, Action.FINALIZE);
    compactAndExpire();
    land(7);
    shop.lake.files.write(first, new byte[] {1});
    shop.lake.hive.create(
        TableName.parse("shop.reader"),
        HiveClient.usualFolder(hive, "d2"),
        false,
        false,
        List.of(Shop.column("id int")));

    assertThat(codes(shop.run(ORDERS, Action.RECLAIM))).contains(Code.FILES_SHARED);
    assertThat(files(hive.location())).hasSize(3);
  }

  @Test
  void anOriginalStaysWhileItsCopyIsMissing() {
    shop.run(ORDERS, Action.MIGRATE);
    shop.run(ORDERS, Action.FINALIZE);
    compactAndExpire();
    shop.lake.files.delete(shop.lake.iceberg.current(ORDERS).tasks().get(0).file().location());

    assertThat(codes(shop.run(ORDERS, Action.RECLAIM))).contains(Code.MISSING_FILES);
    assertThat(files(hive.location())).hasSize(2);
  }

  @ParameterizedTest
  @EnumSource(names = {"MIGRATE", "SNAPSHOT"})
  void syncsLeaveNoGrowingPileOfInventories(Action start) {
    shop.run(ORDERS, start);
    List<Long> pages = new ArrayList<>();
    for (int id = 10; id < 18; id++) {
      land(id);
      shop.run(ORDERS, Action.SYNC);
      pages.add(files(BESIDE + "/records").stream().filter(file -> file.endsWith(".gz")).count());
    }

    assertThat(Set.copyOf(pages.subList(3, 8))).hasSize(1);
    shop.run(ORDERS, Action.MIGRATE);
    shop.lake.iceberg.deleteCopyOnWrite(ORDERS, row(10, "d1")::equals);
    assertThat(shop.run(ORDERS, Action.ROLLBACK).phase()).isEqualTo(Phase.ROLLED_BACK);
    assertThat(shop.lake.rows(ORDERS)).hasSize(9);
  }
}
