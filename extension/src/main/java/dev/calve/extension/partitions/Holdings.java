package dev.calve.extension.partitions;

import dev.calve.extension.table.Build;
import dev.calve.extension.table.ConvertedTable;
import dev.calve.extension.table.DataFiles;
import dev.calve.extension.table.Selection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** What a table holds of some partitions, and which of Hive's files it has accounted for. */
final class Holdings {
  private final ConvertedTable table;
  private final Commit commit;
  private final Map<List<String>, List<Ledger.File>> inventory = new HashMap<>();
  private final Map<String, Build.SourceFile> sources = new HashMap<>();
  private final Map<String, DataFile> live = new HashMap<>();
  private final Map<String, Integer> sourcesOfTarget = new HashMap<>();
  private final Set<String> withDeletes = new HashSet<>();
  private final Set<List<@Nullable Object>> withRows;

  Holdings(ConvertedTable table, Commit commit, List<HivePartition> partitions) {
    this.table = table;
    this.commit = commit;
    partitions.forEach(partition -> inventory.put(partition.texts(), new ArrayList<>()));
    commit
        .partitions()
        .build()
        .sourceFiles(table.iceberg().io())
        .forEach(
            source -> {
              List<Ledger.File> files = inventory.get(source.partition());
              if (files != null && !commit.partitions().inIcebergsFolder(source.location())) {
                Ledger.File file =
                    new Ledger.File(
                        source.location(),
                        source.size(),
                        source.modifiedMillis(),
                        Ledger.State.LIVE);
                files.add(file);
                sources.put(file.identity(), source);
                Optional.ofNullable(source.target())
                    .ifPresent(target -> sourcesOfTarget.merge(target, 1, Integer::sum));
              }
            });
    DataFiles files = new DataFiles(table);
    List<FileScanTask> tasks =
        files.plan(
            commit.base(),
            Selection.of(
                table.keys(),
                partitions.stream().map(HivePartition::values).collect(Collectors.toSet())));
    tasks.forEach(task -> live.put(task.file().location(), task.file()));
    tasks.stream()
        .filter(task -> !task.deletes().isEmpty())
        .forEach(task -> withDeletes.add(task.file().location()));
    withRows = files.partitionsIn(tasks);
  }

  /** The files that a partition's folder held when it was last listed, by their identity. */
  Map<String, Ledger.File> files(HivePartition partition) {
    Optional<Ledger.Entry> entry = commit.partitions().entry(partition);
    Map<String, Ledger.File> files = new HashMap<>();
    boolean newer =
        entry.filter(noted -> noted.build().equals(commit.partitions().build().id())).isPresent();
    if (!newer) {
      inventory
          .getOrDefault(partition.texts(), List.of())
          .forEach(file -> files.put(file.identity(), file));
    }
    entry.stream()
        .flatMap(noted -> noted.files().stream())
        .filter(file -> newer || files.containsKey(file.identity()))
        .forEach(file -> files.put(file.identity(), file));
    return files;
  }

  boolean hasRows(HivePartition partition) {
    return withRows.contains(partition.values());
  }

  /** Whether another folder has the same values, as {@code hr=5} and {@code hr=05} do. */
  boolean spelledTwice(HivePartition partition) {
    return commit
        .partitions()
        .known(Selection.of(table.keys(), Set.of(partition.values())))
        .stream()
        .anyMatch(
            other ->
                !other.texts().equals(partition.texts()) && !commit.partitions().dropped(other));
  }

  /**
   * The live data file that holds a source file's rows, and perhaps those of other source files.
   */
  Optional<DataFile> standIn(Ledger.File file) {
    return Optional.ofNullable(sources.get(file.identity()))
        .map(Build.SourceFile::target)
        .map(live::get);
  }

  /**
   * Whether a source file's rows can be removed, and no other row changed. The other sources of a
   * merged file are copied anew, which would undo its deletes.
   */
  boolean separable(Ledger.File file) {
    Build.SourceFile source = sources.get(file.identity());
    if (source == null || source.target() == null) {
      return source != null;
    }
    boolean merged = sourcesOfTarget.getOrDefault(source.target(), 0) > 1;
    return live.containsKey(source.target()) && !(merged && withDeletes.contains(source.target()));
  }

  /**
   * Whether a file that is gone was meant to take its rows with it. After {@code finalize},
   * snapshot expiry deletes source files whose rows have moved, and the owner may delete those that
   * were copied.
   */
  boolean deletedByAJob(Ledger.File file) {
    Build.SourceFile source = sources.get(file.identity());
    if (source == null || !ConvertedTable.finalized(commit.base())) {
      return true;
    }
    TableMetadata base = commit.base();
    boolean nothingExpired =
        base.snapshots().stream()
            .allMatch(
                snapshot ->
                    snapshot.parentId() == null || base.snapshot(snapshot.parentId()) != null);
    return source.location().equals(source.target())
        && (nothingExpired || live.containsKey(source.location()));
  }
}
