package dev.calve.engine.model;

import dev.calve.catalog.api.Entry;
import dev.calve.catalog.memory.Writes;
import dev.calve.core.request.Options;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.TableName;
import dev.calve.engine.memory.HiveClient;
import dev.calve.engine.memory.Lake;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the steps of one run change, and what its checks look at. */
final class World {
  static final TableName FIRST_NAME = TableName.parse("shop.orders");
  static final String FOLDER = Lake.WAREHOUSE + "/shop.db/orders";

  final Setup setup;
  final Lake lake;
  final Expected expected = new Expected();

  /** The contents of the files that Hive has written or read, and not deleted itself. */
  final List<byte[]> sourceFiles = new ArrayList<>();

  /** The other tables, as they were made. */
  final Map<TableName, List<Object>> bystanders = new HashMap<>();

  final Deque<Coordinator> paused = new ArrayDeque<>();

  /** The rollbacks that have begun and not answered, the dead ones included. */
  final List<Coordinator> rollbacks = new ArrayList<>();

  TableName name = FIRST_NAME;

  /** The entry as it was when it was last Hive, which a late or stale client still holds. */
  HiveTable definition;

  /** Where the entry pointed when it was last Iceberg. */
  String lastMetadata;

  /** The number of the current step. */
  int now;

  World(Setup setup) {
    this.setup = setup;
    this.lake = new Lake(setup.catalog(), setup.storage());
    lake.hive.create(name, FOLDER, setup.managed(), setup.partitioned(), Columns.FIRST.list());
    definition = lake.entries.table(name);
  }

  void createBystander(TableName other, String folder) {
    lake.hive.create(other, folder, true, true, Columns.FIRST.list());
    HiveTable table = lake.entries.table(other);
    lake.hive.write(table, HiveClient.usualFolder(table, "mon"), List.of(Map.of("id", "0")));
    lake.hive.addPartition(table, "mon");
    bystanders.put(other, look(other));
  }

  /** All that there is to a Hive table. */
  List<Object> look(TableName other) {
    Optional<Entry> entry = lake.entries.find(other);
    return List.of(
        entry,
        lake.entries.partitions(other),
        entry.map(found -> lake.files.walk(found.table().location())));
  }

  TableName snapshotName() {
    return new TableName(name.database(), name.table() + "_iceberg");
  }

  boolean renamed() {
    return !name.equals(FIRST_NAME);
  }

  boolean is(Expected.State state) {
    return expected.state == state;
  }

  /** A table without partitions has one day, which has no name. */
  String day(String wanted) {
    return setup.partitioned() ? wanted : "";
  }

  TableStatus status() {
    Writes none =
        (what, write) -> Promises.require(false, "Asking for the status made a write: %s", what);
    return lake.engine(none, none, folder -> {}).status(name, Options.DEFAULTS);
  }

  /**
   * Once the entry is not Iceberg, the metadata of a commit that broke off looks like the last
   * commit.
   */
  boolean commitIsOpen() {
    long committed = lake.files.stat(lastMetadata).orElseThrow().modifiedMillis();
    return paused.stream().anyMatch(other -> other.pausedAt(".metadata.json"))
        || lake.files.children(lastMetadata.replaceFirst("/metadata/.*", "/metadata")).stream()
            .anyMatch(
                file ->
                    file.name().endsWith(".metadata.json") && file.modifiedMillis() > committed);
  }

  boolean registered(String day) {
    return !setup.partitioned()
        || lake.entries.partitions(name).stream()
            .anyMatch(partition -> partition.values().contains(day));
  }
}
