package dev.calve.engine.evolve;

import dev.calve.core.settings.CalveSettings;
import dev.calve.storage.LiveFiles;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.TableMetadata;

/** Selects the data files to rewrite and cuts them into batches, newest partition first. */
final class RewriteBatches {
  private RewriteBatches() {}

  /**
   * The largest batch: one Spark job and one commit. A single larger file is a batch of its own.
   */
  record Limits(long files, long bytes) {
    static Limits of(Map<String, String> conf) {
      return new Limits(
          CalveSettings.REWRITE_BATCH_FILES.in(conf), CalveSettings.REWRITE_BATCH_BYTES.in(conf));
    }
  }

  /** The live files that are not under the table's current spec. */
  static List<DataFile> underOldSpecs(LiveFiles live) {
    List<DataFile> files = new ArrayList<>();
    live.visit(
        live.table().currentSnapshot(),
        spec -> spec.specId() != live.table().defaultSpecId(),
        file -> files.add(file.copyWithoutStats()));
    return files;
  }

  static long bytes(List<DataFile> files) {
    return files.stream().mapToLong(DataFile::fileSizeInBytes).sum();
  }

  /**
   * A partition stays in one batch where it fits, so that it is rewritten into few, large files.
   */
  static List<List<DataFile>> batches(TableMetadata table, List<DataFile> files, Limits limits) {
    List<List<DataFile>> batches = new ArrayList<>();
    long bytes = 0;
    for (List<DataFile> partition : newestFirst(table, files)) {
      long comingFiles = partition.size();
      long comingBytes = bytes(partition);
      for (int i = 0; i < partition.size(); i++) {
        DataFile file = partition.get(i);
        if (i > 0) {
          comingFiles = 1;
          comingBytes = file.fileSizeInBytes();
        }
        if (batches.isEmpty()
            || batches.get(batches.size() - 1).size() + comingFiles > limits.files()
            || bytes + comingBytes > limits.bytes()) {
          batches.add(new ArrayList<>());
          bytes = 0;
        }
        batches.get(batches.size() - 1).add(file);
        bytes += file.fileSizeInBytes();
      }
    }
    return batches;
  }

  /** Sorts partitions by their date, or by their latest commit where they have no date. */
  private static List<List<DataFile>> newestFirst(TableMetadata table, List<DataFile> files) {
    record DatedPartition(LocalDate period, long sequence, List<DataFile> files) {}
    List<DatedPartition> partitions = new ArrayList<>();
    files.stream()
        .collect(Collectors.groupingBy(DataFile::specId))
        .forEach(
            (specId, ofSpec) -> {
              Map<List<?>, List<DataFile>> grouped =
                  ofSpec.stream().collect(Collectors.groupingBy(LiveFiles::partition));
              Optional<TimePartitioning> layout =
                  TimePartitioning.of(table.spec(specId), column -> true, grouped.keySet());
              grouped.forEach(
                  (values, group) ->
                      partitions.add(
                          new DatedPartition(
                              layout
                                  .flatMap(time -> time.period().apply(values))
                                  .orElse(LocalDate.MIN),
                              group.stream()
                                  .mapToLong(
                                      f -> Objects.requireNonNullElse(f.dataSequenceNumber(), 0L))
                                  .max()
                                  .orElse(0),
                              group)));
            });
    return partitions.stream()
        .sorted(
            Comparator.comparing(DatedPartition::period)
                .thenComparingLong(DatedPartition::sequence)
                .thenComparing(p -> p.files().get(0).location())
                .reversed())
        .map(DatedPartition::files)
        .toList();
  }
}
