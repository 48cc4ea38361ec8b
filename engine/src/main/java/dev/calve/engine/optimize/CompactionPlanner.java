package dev.calve.engine.optimize;

import dev.calve.core.job.RewriteJob;
import dev.calve.storage.InMemoryOperations;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.StreamSupport;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.actions.BinPackRewriteFilePlanner;
import org.apache.iceberg.actions.RewriteFileGroup;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;

/**
 * Iceberg's bin-packing planner, which also takes each file that has deletes or is not in the
 * table's sort order.
 */
final class CompactionPlanner extends BinPackRewriteFilePlanner {
  /**
   * The files to rewrite.
   *
   * @param deletes the locations of the delete files that apply to them
   * @param copies about how many files they become
   */
  record Compaction(List<DataFile> files, Set<String> deletes, long copies) {
    long bytes() {
      return files.stream().mapToLong(DataFile::fileSizeInBytes).sum();
    }
  }

  private final TableMetadata metadata;

  /** The sequence numbers of the commits that only rewrote files. */
  private final Set<Long> rewrites;

  private CompactionPlanner(TableMetadata metadata, FileIO io) {
    super(new BaseTable(new InMemoryOperations(metadata, io), metadata.location()));
    this.metadata = metadata;
    this.rewrites =
        metadata.snapshots().stream()
            .filter(snapshot -> DataOperations.REPLACE.equals(snapshot.operation()))
            .map(Snapshot::sequenceNumber)
            .collect(Collectors.toSet());
  }

  static Compaction plan(TableMetadata table, FileIO io) {
    if (table.currentSnapshot() == null) {
      return new Compaction(List.of(), Set.of(), 0);
    }
    long target =
        table.propertyAsLong(
            TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, RewriteJob.USUAL_FILE_BYTES);
    CompactionPlanner planner = new CompactionPlanner(table, io);
    planner.init(
        Map.of(
            TARGET_FILE_SIZE_BYTES, Long.toString(target),
            // Readers split a large file themselves.
            MAX_FILE_SIZE_BYTES, Long.toString(Long.MAX_VALUE / 2)));
    Map<String, DataFile> files = new LinkedHashMap<>();
    Set<String> deletes = new HashSet<>();
    long copies = 0;
    try (CloseableIterable<RewriteFileGroup> groups = planner.plan().groups()) {
      for (RewriteFileGroup group : groups) {
        copies += group.expectedOutputFiles();
        for (FileScanTask task : group.fileScanTasks()) {
          files.put(task.file().location(), task.file());
          task.deletes().forEach(delete -> deletes.add(delete.location()));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Compaction(List.copyOf(files.values()), deletes, copies);
  }

  @Override
  protected Iterable<FileScanTask> filterFiles(Iterable<FileScanTask> tasks) {
    return StreamSupport.stream(tasks.spliterator(), false)
        .filter(task -> outsideDesiredFileSizeRange(task) || mustBeRewritten(task))
        .toList();
  }

  @Override
  protected Iterable<List<FileScanTask>> filterFileGroups(List<List<FileScanTask>> groups) {
    return groups.stream()
        .filter(group -> group.stream().anyMatch(this::mustBeRewritten) || worthMerging(group))
        .toList();
  }

  private boolean mustBeRewritten(FileScanTask task) {
    return !task.deletes().isEmpty()
        || (metadata.sortOrder().isSorted()
            && !Objects.equals(task.file().sortOrderId(), metadata.defaultSortOrderId()));
  }

  /** Files that one rewrite wrote together would come out of another just the same. */
  private boolean worthMerging(List<FileScanTask> group) {
    Long commit = group.get(0).file().fileSequenceNumber();
    boolean writtenTogether =
        rewrites.contains(commit)
            && group.stream()
                .allMatch(task -> Objects.equals(task.file().fileSequenceNumber(), commit));
    return !writtenTogether && expectedOutputFiles(inputSize(group)) < group.size();
  }
}
