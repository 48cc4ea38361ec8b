package dev.calve.engine.steps.optimize;

import dev.calve.engine.evolve.Rewriter;
import dev.calve.engine.observe.ConvertedTable;
import dev.calve.engine.record.Compactions;
import dev.calve.engine.record.Compactions.Compacted;
import dev.calve.storage.LiveFiles;
import dev.calve.storage.Storage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;

/** Notes each partition that an optimization rewrites without a change to its source rows. */
final class CompactionNotes implements Rewriter.Witness {
  private record PartitionOfSpec(int spec, List<?> values) {
    static PartitionOfSpec of(DataFile file) {
      return new PartitionOfSpec(file.specId(), LiveFiles.partition(file));
    }
  }

  private final Compactions compactions;

  /** For each live data file that holds only source rows, it and its siblings. */
  private final Map<String, Compacted> origins = new HashMap<>();

  CompactionNotes(Storage storage, ConvertedTable table) {
    compactions = new Compactions(storage, table.record().location());
    Set<String> live = new HashSet<>();
    table.eachFile(storage, task -> live.add(task.file().location()));
    Map<String, Set<UUID>> sources = new HashMap<>();
    table
        .build()
        .eachSourceFile(
            storage,
            entry -> {
              if (entry.target() != null && live.contains(entry.target())) {
                sources
                    .computeIfAbsent(entry.target(), first -> new HashSet<>())
                    .add(entry.file().identity());
              }
            });
    sources.forEach((copy, files) -> remember(new Compacted(List.of(copy), files)));
    compactions.among(live::contains).forEach(this::remember);
  }

  @Override
  public void copied(List<DataFile> replaced, List<DataFile> copies) {
    // A file of an earlier spec can have rows for any of the new partitions.
    if (Stream.concat(replaced.stream(), copies.stream()).map(DataFile::specId).distinct().count()
        > 1) {
      return;
    }
    Map<PartitionOfSpec, List<DataFile>> before =
        replaced.stream().collect(Collectors.groupingBy(PartitionOfSpec::of));
    List<Compacted> unchanged = new ArrayList<>();
    copies.stream()
        .collect(Collectors.groupingBy(PartitionOfSpec::of))
        .forEach(
            (partition, after) ->
                unchanged(before.getOrDefault(partition, List.of()), after)
                    .ifPresent(unchanged::add));
    compactions.note(unchanged);
    unchanged.forEach(this::remember);
  }

  /** A rewrite only ever leaves rows out, so an equal count means the same rows. */
  private Optional<Compacted> unchanged(List<DataFile> before, List<DataFile> after) {
    Set<String> replaced = before.stream().map(DataFile::location).collect(Collectors.toSet());
    Set<UUID> sources = new HashSet<>();
    for (String file : replaced) {
      Compacted origin = origins.get(file);
      if (origin == null || !replaced.containsAll(origin.copies())) {
        return Optional.empty();
      }
      sources.addAll(origin.sources());
    }
    return rows(before) == rows(after)
        ? Optional.of(new Compacted(after.stream().map(DataFile::location).toList(), sources))
        : Optional.empty();
  }

  private void remember(Compacted compacted) {
    compacted.copies().forEach(copy -> origins.put(copy, compacted));
  }

  private static long rows(List<DataFile> files) {
    return files.stream().mapToLong(DataFile::recordCount).sum();
  }
}
