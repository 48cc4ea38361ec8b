package dev.calve.engine.optimize;

import dev.calve.storage.LiveFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.DeleteFileSet;

/** Tidies a table's manifests. Neither change touches a row. */
final class Manifests {
  private Manifests() {}

  /** The delete files that apply to no live data file. */
  static List<DeleteFile> danglingDeletes(TableMetadata table, FileIO io) {
    Snapshot current = table.currentSnapshot();
    if (current == null || current.deleteManifests(io).isEmpty()) {
      return List.of();
    }
    // Deletion vectors share a file, and Iceberg's set tells them apart.
    DeleteFileSet applied = DeleteFileSet.create();
    new LiveFiles(table, io).plan(task -> applied.addAll(task.deletes()));
    List<DeleteFile> dangling = new ArrayList<>();
    for (ManifestFile manifest : current.deleteManifests(io)) {
      try (ManifestReader<DeleteFile> files =
          ManifestFiles.readDeleteManifest(manifest, io, table.specsById())) {
        for (DeleteFile file : files) {
          if (!applied.contains(file)) {
            dangling.add(file.copyWithoutStats());
          }
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return dangling;
  }

  static void removeDanglingDeletes(BaseTable table) {
    TableMetadata read = table.operations().refresh();
    List<DeleteFile> dangling = danglingDeletes(read, table.io());
    if (!dangling.isEmpty()) {
      RewriteFiles rewrite =
          table.newRewrite().validateFromSnapshot(read.currentSnapshot().snapshotId());
      dangling.forEach(rewrite::deleteFile);
      rewrite.commit();
    }
  }

  /** The locations of the data manifests under half the target size, where a spec has several. */
  static Set<String> small(TableMetadata table, FileIO io) {
    if (table.currentSnapshot() == null) {
      return Set.of();
    }
    long target =
        table.propertyAsLong(
            TableProperties.MANIFEST_TARGET_SIZE_BYTES,
            TableProperties.MANIFEST_TARGET_SIZE_BYTES_DEFAULT);
    return table.currentSnapshot().dataManifests(io).stream()
        .filter(manifest -> manifest.length() < target / 2)
        .collect(Collectors.groupingBy(ManifestFile::partitionSpecId))
        .values()
        .stream()
        .filter(ofSpec -> ofSpec.size() > 1)
        .flatMap(List::stream)
        .map(ManifestFile::path)
        .collect(Collectors.toSet());
  }

  /** Returns how many it merged. One thread keeps neighbouring partitions in one manifest. */
  static long mergeSmall(BaseTable table) {
    Set<String> small = small(table.operations().refresh(), table.io());
    if (!small.isEmpty()) {
      ExecutorService inOrder = Executors.newSingleThreadExecutor();
      try {
        table
            .rewriteManifests()
            .rewriteIf(manifest -> small.contains(manifest.path()))
            .clusterBy(DataFile::specId)
            .scanManifestsWith(inOrder)
            .commit();
      } finally {
        inOrder.shutdown();
      }
    }
    return small.size();
  }
}
