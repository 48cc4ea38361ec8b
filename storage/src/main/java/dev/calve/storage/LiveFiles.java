package dev.calve.storage;

import dev.calve.core.CalveException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** Reads a snapshot's data files from its manifests, one manifest at a time. */
public record LiveFiles(TableMetadata table, FileIO io) {
  public static LiveFiles of(Table table) {
    return new LiveFiles(((HasTableOperations) table).operations().current(), table.io());
  }

  /** Visits each data file of the current snapshot, with its delete files. */
  public void plan(Consumer<FileScanTask> visitor) {
    plan(List.of(), visitor);
  }

  /** The same, and the files have the bounds and counts of these columns. */
  public void plan(List<String> columns, Consumer<FileScanTask> visitor) {
    TableScan scan = new BaseTable(new InMemoryOperations(table, io), table.location()).newScan();
    try (CloseableIterable<FileScanTask> tasks =
        (columns.isEmpty() ? scan : scan.includeColumnStats(columns)).planFiles()) {
      tasks.forEach(visitor);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Visits the files of the wanted specs. The reader reuses its objects: copy a file to keep it.
   */
  public void visit(
      @Nullable Snapshot snapshot, Predicate<PartitionSpec> wanted, Consumer<DataFile> visitor) {
    if (snapshot == null) {
      return;
    }
    for (ManifestFile manifest : snapshot.dataManifests(io)) {
      if (wanted.test(table.spec(manifest.partitionSpecId()))) {
        visit(manifest, visitor);
      }
    }
  }

  /** The same for the live files of one manifest. */
  public void visit(ManifestFile manifest, Consumer<DataFile> visitor) {
    try (ManifestReader<DataFile> files = ManifestFiles.read(manifest, io, table.specsById())) {
      files.forEach(visitor);
    } catch (IOException e) {
      throw CalveException.failed(
          "Cannot read %s: %s".formatted(manifest.path(), CalveException.describe(e)), e);
    }
  }

  /** A file's partition values, usable as a map key. */
  public static List<?> partition(DataFile file) {
    StructLike values = file.partition();
    return IntStream.range(0, values.size()).mapToObj(i -> values.get(i, Object.class)).toList();
  }
}
