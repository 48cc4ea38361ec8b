package dev.calve.engine.insight;

import dev.calve.catalog.Catalogs;
import dev.calve.catalog.api.Catalog;
import dev.calve.core.CalveException;
import dev.calve.core.table.Column;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Partition;
import dev.calve.core.table.TableName;
import dev.calve.engine.api.EngineSettings;
import dev.calve.engine.evolve.Evolver;
import dev.calve.storage.LiveFiles;
import dev.calve.storage.Storage;
import dev.calve.storage.Storages;
import dev.calve.storage.StoredFile;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.jspecify.annotations.Nullable;

/** The sizes of a table's last partitions by name: from Iceberg's manifests, or Hive's folders. */
public final class PartitionSizes implements AutoCloseable {
  private static final int SHOWN = 120;
  private static final PartitionSize NOTHING = new PartitionSize("", 0, 0);

  private final Storage storage;
  private final Catalog catalog;

  /** One partition's size. The name is empty for a table without partitions. */
  public record PartitionSize(String name, long files, long bytes) {
    PartitionSize plus(PartitionSize other) {
      return new PartitionSize(name, files + other.files, bytes + other.bytes);
    }
  }

  /**
   * A table as it is now, with the sizes of at most 120 partitions.
   *
   * @param truncated whether the table has more, whose names sort earlier
   * @param total of all partitions; null for a Hive table with more than are shown
   */
  public record Sizes(
      List<PartitionSize> partitions,
      boolean truncated,
      @Nullable PartitionSize total,
      List<String> partitionBy,
      List<CurrentColumn> columns) {}

  /** A column, with its type in the words of the table's format. */
  public record CurrentColumn(String name, String type) {}

  public PartitionSizes(EngineSettings settings) {
    storage = Storages.open(settings.conf(), settings.environment());
    catalog = Catalogs.open(settings.catalog(), settings.conf(), settings.environment(), storage);
  }

  public Sizes of(TableName name) {
    HiveTable table =
        catalog
            .find(name)
            .orElseThrow(() -> CalveException.notFound("There is no table %s.".formatted(name)))
            .table();
    return table.iceberg() ? fromManifests(name) : ofHive(table);
  }

  private Sizes ofHive(HiveTable table) {
    List<PartitionSize> sizes = fromFolders(table);
    return sizes(
        sizes,
        sizes.size() > SHOWN ? null : sizes.stream().reduce(NOTHING, PartitionSize::plus),
        table.partitionKeys().stream().map(Column::name).toList(),
        Stream.concat(table.layout().columns().stream(), table.partitionKeys().stream())
            .map(column -> new CurrentColumn(column.name(), column.type()))
            .toList());
  }

  private static Sizes sizes(
      List<PartitionSize> last,
      @Nullable PartitionSize total,
      List<String> partitionBy,
      List<CurrentColumn> columns) {
    return new Sizes(
        last.subList(Math.max(0, last.size() - SHOWN), last.size()),
        last.size() > SHOWN,
        total,
        partitionBy,
        columns);
  }

  private Sizes fromManifests(TableName name) {
    AtomicReference<PartitionSize> total = new AtomicReference<>(NOTHING);
    TableOperations operations = catalog.operations(name);
    TableMetadata table = operations.current();
    NavigableMap<String, PartitionSize> sizes = new TreeMap<>();
    new LiveFiles(table, operations.io())
        .visit(
            table.currentSnapshot(),
            spec -> true,
            file -> {
              String path = table.spec(file.specId()).partitionToPath(file.partition());
              PartitionSize size = new PartitionSize(path, 1, file.fileSizeInBytes());
              sizes.merge(path, size, PartitionSize::plus);
              total.accumulateAndGet(size, PartitionSize::plus);
              keepLast(sizes);
            });
    return sizes(
        List.copyOf(sizes.values()),
        total.get(),
        Evolver.partitionBy(table.spec()),
        table.schema().columns().stream()
            .map(column -> new CurrentColumn(column.name(), column.type().toString()))
            .toList());
  }

  private List<PartitionSize> fromFolders(HiveTable table) {
    NavigableMap<String, String> folders = new TreeMap<>();
    List<Column> keys = table.partitionKeys();
    if (keys.isEmpty()) {
      folders.put("", table.location());
    } else {
      catalog.partitions(
          table,
          page -> {
            for (Partition partition : page) {
              folders.put(
                  IntStream.range(0, Math.min(keys.size(), partition.values().size()))
                      .mapToObj(i -> keys.get(i).name() + "=" + partition.values().get(i))
                      .collect(Collectors.joining("/")),
                  partition.location());
              keepLast(folders);
            }
          });
    }
    return folders.entrySet().stream()
        .filter(folder -> !folder.getValue().isEmpty())
        .map(folder -> measure(folder.getKey(), folder.getValue()))
        .toList();
  }

  private PartitionSize measure(String name, String folder) {
    List<StoredFile> files =
        storage.children(folder).stream()
            .filter(file -> !file.folder() && !file.location().matches(".*/[._][^/]*"))
            .toList();
    return new PartitionSize(name, files.size(), files.stream().mapToLong(StoredFile::size).sum());
  }

  /** Keeps one partition more than is shown, to know whether the list is truncated. */
  private static void keepLast(NavigableMap<String, ?> partitions) {
    if (partitions.size() > SHOWN + 1) {
      partitions.pollFirstEntry();
    }
  }

  @Override
  public void close() {
    catalog.close();
    storage.close();
  }
}
