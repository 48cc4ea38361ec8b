package dev.calve.engine.evolve;

import dev.calve.core.CalveException;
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

/** Puts the files to rewrite in order, the newest first, and cuts them into batches. */
final class OldFiles {
  private OldFiles() {}

  /** The bounds of one job and one commit. A single larger file is a batch of its own. */
  record Limits(long files, long bytes) {
    static Limits of(Map<String, String> conf) {
      return new Limits(
          positive(conf, "calve.rewrite.batch-files", 1000),
          positive(conf, "calve.rewrite.batch-bytes", 16L << 30));
    }

    private static long positive(Map<String, String> conf, String key, long otherwise) {
      String text = conf.getOrDefault(key, Long.toString(otherwise)).strip();
      if (!text.matches("[1-9]\\d{0,17}")) {
        throw CalveException.usage(
            "%s must be a whole number above 0, not '%s'.".formatted(key, text));
      }
      return Long.parseLong(text);
    }
  }

  /** The live files that are not under the table's current spec. */
  static List<DataFile> of(LiveFiles live) {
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

  /** A partition stays in one batch where it fits, so that its copies come out few and large. */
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

  /** By the period that a partition stands for; without one, by its latest commit. */
  private static List<List<DataFile>> newestFirst(TableMetadata table, List<DataFile> files) {
    record Aged(LocalDate period, long sequence, List<DataFile> files) {}
    List<Aged> partitions = new ArrayList<>();
    files.stream()
        .collect(Collectors.groupingBy(DataFile::specId))
        .forEach(
            (specId, ofSpec) -> {
              Map<List<?>, List<DataFile>> grouped =
                  ofSpec.stream().collect(Collectors.groupingBy(LiveFiles::partition));
              Optional<TimeLayout> layout =
                  TimeLayout.of(table.spec(specId), column -> true, grouped.keySet());
              grouped.forEach(
                  (values, group) ->
                      partitions.add(
                          new Aged(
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
            Comparator.comparing(Aged::period)
                .thenComparingLong(Aged::sequence)
                .thenComparing(p -> p.files().get(0).location())
                .reversed())
        .map(Aged::files)
        .toList();
  }
}
