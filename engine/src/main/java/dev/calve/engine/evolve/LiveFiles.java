package dev.calve.engine.evolve;

import dev.calve.core.CalveException;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** Reads a snapshot's data files from its manifests, one manifest at a time. */
record LiveFiles(TableMetadata table, FileIO io) {
  /** The files of the specs that are wanted. A visitor that keeps a file must copy it. */
  void visit(
      @Nullable Snapshot snapshot, Predicate<PartitionSpec> wanted, Consumer<DataFile> visitor) {
    if (snapshot == null) {
      return;
    }
    for (ManifestFile manifest : snapshot.dataManifests(io)) {
      if (wanted.test(table.spec(manifest.partitionSpecId()))) {
        try (ManifestReader<DataFile> files = ManifestFiles.read(manifest, io, table.specsById())) {
          files.forEach(visitor);
        } catch (IOException e) {
          throw CalveException.failed(
              "Cannot read %s: %s".formatted(manifest.path(), CalveException.describe(e)), e);
        }
      }
    }
  }

  /** A file's partition values, as a key. */
  static List<?> partition(DataFile file) {
    StructLike values = file.partition();
    return IntStream.range(0, values.size()).mapToObj(i -> values.get(i, Object.class)).toList();
  }
}
