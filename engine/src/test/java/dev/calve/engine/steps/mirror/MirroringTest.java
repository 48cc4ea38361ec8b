package dev.calve.engine.steps.mirror;

import static dev.calve.engine.memory.Shop.ORDERS;
import static dev.calve.engine.memory.Shop.codes;
import static dev.calve.engine.memory.Shop.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.catalog.memory.InMemoryCatalog;
import dev.calve.catalog.memory.Writes;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.request.Action;
import dev.calve.core.request.LifecycleOptions;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.Partition;
import dev.calve.core.table.TableName;
import dev.calve.engine.api.ProgressListener;
import dev.calve.engine.memory.FileTree;
import dev.calve.engine.memory.Lake;
import dev.calve.engine.memory.Shop;
import dev.calve.storage.StoredFile;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MirroringTest {
  private static final TableName MIRROR = TableName.parse("shop.orders_hive");
  private static final Request REQUEST = Request.of(ORDERS, Action.MIRROR, Options.DEFAULTS);
  private static final List<String> DAYS = List.of("d1", "d2", "d3");

  private Shop shop = new Shop();

  private void convert(List<String> days) {
    shop.create(ORDERS, days, "note string");
    shop.run(ORDERS, Action.MIGRATE);
  }

  private String mirror() {
    TableStatus status = shop.run(REQUEST);
    assertThat(status.findings()).noneMatch(Finding::blocks);
    assertThat(shop.lake.rows(MIRROR)).containsExactlyInAnyOrderElementsOf(shop.lake.rows(ORDERS));
    assertThat(status.mirror().behindSince()).isNull();
    if (!shop.lake.entries.table(MIRROR).partitionKeys().isEmpty()) {
      assertThat(locations().keySet()).isEqualTo(byDay(ORDERS).keySet());
    }
    return status.summary();
  }

  private Map<String, String> locations() {
    return shop.lake.entries.partitions(MIRROR).stream()
        .collect(Collectors.toMap(partition -> partition.values().get(0), Partition::location));
  }

  private Map<String, List<String>> byDay(TableName table) {
    return shop.lake.rows(table).stream()
        .sorted(Comparator.comparing(Object::toString))
        .collect(
            Collectors.groupingBy(
                row -> row.getOrDefault("day", ""),
                Collectors.mapping(Object::toString, Collectors.toList())));
  }

  private void append(int id, String day) {
    shop.lake.iceberg.append(ORDERS, "main", List.of(row(id, day)));
  }

  private Table iceberg() {
    return shop.lake.iceberg.table(ORDERS);
  }

  private List<String> mirrorFiles() {
    return shop.lake.files.walk(Lake.WAREHOUSE).stream()
        .filter(file -> !file.folder() && file.location().contains("/mirror/"))
        .map(StoredFile::location)
        .toList();
  }

  @Test
  void onlyChangedPartitionsAreWrittenAndTheStatusShowsTheLag() {
    convert(DAYS);
    assertThat(mirror()).contains("wrote 3 partitions");
    Map<String, String> first = locations();
    assertThat(mirror()).contains("nothing to do");

    append(4, "d1");
    append(5, "d4");
    shop.lake.iceberg.deleteMergeOnRead(ORDERS, row -> row.get("day").equals("d2"));
    shop.lake.clock.advance(Duration.ofMinutes(10));
    assertThat(shop.status(ORDERS).mirror().lagSeconds()).isPositive();

    assertThat(mirror()).contains("wrote 2 partitions, dropped 1 and kept 1");
    assertThat(locations()).containsEntry("d3", first.get("d3"));
    assertThat(mirror()).contains("nothing to do");
  }

  @Test
  void underAnotherSpecTheFilesBoundsTellWhatHasChanged() {
    convert(DAYS);
    mirror();
    iceberg().updateSpec().removeField("day").commit();

    append(4, "d1");
    assertThat(mirror()).contains("wrote 1 partition,");
    shop.lake.iceberg.append(ORDERS, "main", List.of(row(5, "d3"), row(6, "d4")));
    assertThat(mirror()).contains("wrote 2 partitions, dropped 0 and kept 2");
    append(7, "d4");
    assertThat(mirror()).contains("wrote 1 partition, dropped 0 and kept 3");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6})
  void itFollowsAnyChangeAndNoCrashShowsAPartOfAPartition(int seed) {
    Random random = new Random(seed);
    shop =
        new Shop(
            seed % 2 == 0 ? InMemoryCatalog.Like.METASTORE : InMemoryCatalog.Like.GLUE,
            seed % 4 < 2 ? FileTree.Like.HDFS : FileTree.Like.S3);
    convert(seed > 4 ? List.of() : DAYS);
    Set<Map.Entry<String, List<String>>> whole = new HashSet<>();
    for (int step = 10; step < 32; step++) {
      String day = "d" + random.nextInt(6);
      int id = random.nextInt(2 * step);
      switch (random.nextInt(8)) {
        case 0 ->
            shop.lake.iceberg.deleteMergeOnRead(
                ORDERS, row -> Integer.parseInt(row.get("id")) % 5 == id % 5);
        case 1 -> shop.lake.iceberg.deleteCopyOnWrite(ORDERS, row -> day.equals(row.get("day")));
        case 2 -> iceberg().updateSchema().addColumn("c" + step, Types.IntegerType.get()).commit();
        case 3 -> {
          if (iceberg().spec().isPartitioned() && step > 15) {
            iceberg().updateSpec().removeField("day").commit();
          }
        }
        case 4 -> shop.lake.clock.advance(Duration.ofHours(2));
        default ->
            shop.lake.iceberg.append(
                ORDERS, "main", List.of(row(step, day), row(id, "d" + random.nextInt(6))));
      }
      whole.addAll(byDay(ORDERS).entrySet());
      Runnable eachIsWhole =
          () -> {
            if (shop.lake.entries.find(MIRROR).isPresent()) {
              assertThat(whole).containsAll(byDay(MIRROR).entrySet());
            }
          };
      if (shop.survives(REQUEST, random.nextInt(20), eachIsWhole)) {
        assertThat(mirror()).contains("nothing to do");
      }
    }
    mirror();
  }

  @Test
  void aSlowRunDoesNotUndoALaterOne() {
    boolean overtaken = true;
    for (int writes = 0; overtaken; writes++) {
      shop = new Shop();
      convert(DAYS);
      mirror();
      append(4, "d1");
      AtomicInteger left = new AtomicInteger(writes);
      Writes slow =
          (what, write) -> {
            if (left.getAndDecrement() == 0) {
              append(5, "d1");
              mirror();
            }
            write.run();
          };

      shop.lake.engine(slow, slow, folder -> {}).run(REQUEST, ProgressListener.NONE);

      assertThat(byDay(MIRROR)).isEqualTo(byDay(ORDERS));
      overtaken = left.get() < 0;
    }
  }

  @Test
  void aRenamedColumnIsNeverReadAsNull() {
    convert(List.of("d1", "d2"));
    mirror();
    iceberg().updateSchema().renameColumn("id", "key").commit();

    shop.survives(
        REQUEST, 1000, () -> assertThat(shop.lake.rows(MIRROR)).allMatch(row -> row.size() == 2));

    assertThat(mirror()).contains("nothing to do");
  }

  @Test
  void replacedFilesOutlastRunningQueriesAndThenGo() {
    convert(DAYS);
    mirror();
    List<String> first = mirrorFiles();
    append(4, "d1");
    mirror();
    assertThat(mirrorFiles()).containsAll(first);

    shop.lake.clock.advance(Duration.ofHours(2));
    append(5, "d4");
    mirror();

    assertThat(mirrorFiles())
        .containsExactlyInAnyOrderElementsOf(
            shop.lake.hive.dataFiles(shop.lake.entries.table(MIRROR)));
  }

  @Test
  void itOutlastsFinalizeAndIcebergsMaintenance() {
    convert(DAYS);
    mirror();
    assertThat(shop.run(ORDERS, Action.FINALIZE).phase()).isEqualTo(Phase.FINALIZED);
    Map<String, List<String>> rows = byDay(MIRROR);
    shop.lake.iceberg.compact(ORDERS, row -> true);
    iceberg().expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
    shop.lake
        .iceberg
        .current(ORDERS)
        .metadata()
        .previousFiles()
        .forEach(old -> shop.lake.files.delete(old.file()));
    assertThat(byDay(MIRROR)).isEqualTo(rows);

    append(4, "d1");

    assertThat(mirror()).contains("wrote 3 partitions");
  }

  @Test
  void whatWasDroppedComesBack() {
    convert(DAYS);
    mirror();
    shop.lake.entries.dropPartition(MIRROR, List.of("d2"));
    assertThat(mirror()).contains("wrote 1 partition,");

    shop.lake.hive.drop(shop.lake.entries.table(MIRROR));

    assertThat(shop.lake.rows(ORDERS)).hasSize(3);
    assertThat(shop.status(ORDERS).mirror()).isNull();
    assertThat(mirror()).contains("wrote 3 partitions");
  }

  @Test
  void aMirrorIsNeverConvertedAndTellsWhenItStops() {
    convert(DAYS);
    mirror();

    assertThat(shop.run(MIRROR, Action.MIGRATE).summary()).contains("The mirror of shop.orders");
    assertThat(shop.lake.entries.table(MIRROR).iceberg()).isFalse();
    assertThat(codes(shop.run(ORDERS, Action.ROLLBACK))).containsExactly(Code.MIRROR_STOPPED);
    assertThat(byDay(MIRROR)).isEqualTo(byDay(ORDERS));
  }

  @Test
  void whatCannotBeMirroredIsRefusedAndADryRunWritesNothing() {
    convert(DAYS);
    shop.create(MIRROR, List.of("theirs"));
    Function<String, Request> as =
        name -> REQUEST.withLifecycle(new LifecycleOptions(name, false, false));
    assertThat(codes(shop.run(REQUEST))).containsExactly(Code.NAME_TAKEN);
    assertThat(
            shop.survives(
                new Request(ORDERS, Action.MIRROR, Options.DEFAULTS, true)
                    .withLifecycle(as.apply("old").lifecycle()),
                0,
                () -> {}))
        .isTrue();

    shop.run(as.apply("old"));
    assertThat(shop.run(REQUEST).mirror().table()).hasToString("shop.old");
    assertThat(codes(shop.run(as.apply("second")))).containsExactly(Code.CANNOT_MIRROR);
    iceberg().updateSchema().addColumn("key", Types.UUIDType.get()).commit();
    assertThat(codes(shop.run(REQUEST))).containsExactly(Code.CANNOT_MIRROR);
    assertThat(shop.lake.rows(MIRROR)).containsExactly(row(1, "theirs"));
  }
}
