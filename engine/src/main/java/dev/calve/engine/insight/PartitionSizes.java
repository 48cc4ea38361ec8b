package dev.calve.engine.insight;

import dev.calve.catalog.Catalog;
import dev.calve.catalog.Catalogs;
import dev.calve.core.CalveException;
import dev.calve.core.table.Column;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Partition;
import dev.calve.core.table.TableName;
import dev.calve.engine.EngineSettings;
import dev.calve.storage.Storage;
import dev.calve.storage.Storages;
import dev.calve.storage.StoredFile;
import java.io.IOException;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;

/** The sizes of a table's last partitions by name: from Iceberg's manifests, or Hive's folders. */
public final class PartitionSizes implements AutoCloseable {
  private static final int SHOWN = 120;

  private final Storage storage;
  private final Catalog catalog;

  /** One partition. That of a table without partitions has no name. */
  public record PartitionSize(String name, long files, long bytes) {
    PartitionSize plus(PartitionSize other) {
      return new PartitionSize(name, files + other.files, bytes + other.bytes);
    }
  }

  /**
   * At most 120 partitions.
   *
   * @param truncated whether the table has more, whose names sort earlier
   */
  public record Sizes(List<PartitionSize> partitions, boolean truncated) {}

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
    List<PartitionSize> sizes = table.iceberg() ? fromManifests(name) : fromFolders(table);
    return new Sizes(
        sizes.subList(Math.max(0, sizes.size() - SHOWN), sizes.size()), sizes.size() > SHOWN);
  }

  private List<PartitionSize> fromManifests(TableName name) {
    TableOperations operations = catalog.operations(name);
    TableMetadata table = operations.current();
    NavigableMap<String, PartitionSize> sizes = new TreeMap<>();
    Snapshot snapshot = table.currentSnapshot();
    for (ManifestFile manifest :
        snapshot == null ? List.<ManifestFile>of() : snapshot.dataManifests(operations.io())) {
      PartitionSpec spec = table.spec(manifest.partitionSpecId());
      try (ManifestReader<DataFile> files =
          ManifestFiles.read(manifest, operations.io(), table.specsById())) {
        for (DataFile file : files) {
          String path = spec.partitionToPath(file.partition());
          sizes.merge(
              path, new PartitionSize(path, 1, file.fileSizeInBytes()), PartitionSize::plus);
          keepLast(sizes);
        }
      } catch (IOException e) {
        throw CalveException.failed("Cannot read %s.".formatted(manifest.path()), e);
      }
    }
    return List.copyOf(sizes.values());
  }

  private List<PartitionSize> fromFolders(HiveTable table) {
    NavigableMap<String, String> folders = new TreeMap<>();
    List<Column> keys = table.partitionKeys();
    if (keys.isEmpty()) {
      folders.put("", table.location());
    } else {
      catalog.partitions(
          table.name(),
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

  /** Keeps one more than is shown, which tells that there are more. */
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
