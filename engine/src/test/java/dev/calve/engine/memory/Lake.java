package dev.calve.engine.memory;

import dev.calve.catalog.api.Catalog;
import dev.calve.catalog.memory.Entries;
import dev.calve.catalog.memory.InMemoryCatalog;
import dev.calve.catalog.memory.Writes;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.TableName;
import dev.calve.engine.Engines;
import dev.calve.engine.api.Engine;
import dev.calve.engine.api.EngineSettings;
import dev.calve.storage.Storage;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A catalog, its storage and its clients, all in memory, and engines that work on them. */
public final class Lake {
  public static final String WAREHOUSE = "file:/warehouse";

  /** A blocked cut-over lists the table once for each second of its wait. */
  private static final Map<String, String> CONF = Map.of("calve.cutover.staging-wait-seconds", "2");

  public final SimulatedClock clock = new SimulatedClock();
  public final Entries entries = new Entries();
  public final FileTree files;
  public final HiveClient hive;
  public final IcebergClient iceberg;

  private final InMemoryCatalog.Like catalog;

  public Lake(InMemoryCatalog.Like catalog, FileTree.Like storage) {
    this.catalog = catalog;
    this.files = new FileTree(storage, clock);
    this.hive = new HiveClient(entries, files);
    this.iceberg = new IcebergClient(catalog(new InMemoryStorage(files), Writes.DIRECT), files);
  }

  public Engine engine() {
    return engine(Writes.DIRECT, Writes.DIRECT, folder -> {});
  }

  /** An engine whose listings and writes a test sees, except writes to its own scratch folder. */
  public Engine engine(Writes toCatalog, Writes toStorage, Consumer<String> listings) {
    Storage storage =
        new InMemoryStorage(
            files,
            (what, write) ->
                (what.contains(FakeJobs.SCRATCH) ? Writes.DIRECT : toStorage).make(what, write),
            listings);
    return Engines.over(
        new EngineSettings("memory", "memory", CONF, Map.of(), Path.of("unused")),
        catalog(storage, toCatalog),
        storage,
        new FakeJobs(files, clock, toStorage),
        clock,
        clock::advance);
  }

  /** What a query by the table's name returns to a client that knows both formats. */
  public List<Map<String, String>> rows(TableName name) {
    HiveTable table = entries.table(name);
    return table.iceberg() ? iceberg.current(name).rows() : hive.rows(table);
  }

  public boolean fenced(TableName name) {
    return new InMemoryCatalog(catalog, entries, WAREHOUSE, null, Writes.DIRECT)
        .fenced(entries.find(name).orElseThrow());
  }

  private Catalog catalog(Storage storage, Writes writes) {
    return new InMemoryCatalog(catalog, entries, WAREHOUSE, storage.io(), writes);
  }
}
