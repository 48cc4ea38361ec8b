package dev.calve.engine.evolve;

import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.job.StagedMetadata;
import dev.calve.engine.record.CalveProperties;
import dev.calve.storage.LiveFiles;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * Looks in recent snapshots for a writer that replaces partitions, which a new spec would break.
 */
final class PartitionOverwrites {
  /** How far back snapshots are examined: far enough to see a monthly job. */
  private static final Duration RECENT = Duration.ofDays(35);

  /** How many snapshots are compared with their parents, which reads the manifests of both. */
  private static final int MAX_COMPARED = 5;

  private PartitionOverwrites() {}

  static Optional<Finding> find(LiveFiles files, Instant now) {
    List<Snapshot> recent =
        files.table().snapshots().stream()
            .filter(
                s ->
                    s.timestampMillis() > now.minus(RECENT).toEpochMilli()
                        && DataOperations.OVERWRITE.equals(s.operation())
                        && !s.summary().containsKey(StagedMetadata.SUMMARY_MARK)
                        && !s.summary().containsKey(CalveProperties.STATEMENT))
            .sorted(Comparator.comparingLong(Snapshot::timestampMillis).reversed())
            .toList();
    return recent.stream()
        .filter(s -> Boolean.parseBoolean(s.summary().get(SnapshotSummary.REPLACE_PARTITIONS_PROP)))
        .findFirst()
        .map(
            s ->
                finding(
                    s,
                    "would leave the old spec's files in place and double rows, or replace other rows than before"))
        .or(
            () ->
                recent.stream()
                    .filter(s -> s.summary().containsKey(SnapshotSummary.DELETED_FILES_PROP))
                    .limit(MAX_COMPARED)
                    .filter(s -> replacesPartitions(files, s))
                    .findFirst()
                    .map(s -> finding(s, "may fail, or replace other rows than before")));
  }

  private static Finding finding(Snapshot snapshot, String harm) {
    return Finding.blocker(
        Code.PARTITION_OVERWRITES,
        "Snapshot %d of %s overwrote partitions. Under a new spec, the same write %s."
            .formatted(
                snapshot.snapshotId(),
                Instant.ofEpochSecond(snapshot.timestampMillis() / 1000),
                harm),
        "Give that writer calve's Spark extension, or change it to MERGE or to DELETE and INSERT. Then accept PARTITION_OVERWRITES.");
  }

  /** A static overwrite has the same summary as an UPDATE or a DELETE; only its files differ. */
  private static boolean replacesPartitions(LiveFiles files, Snapshot snapshot) {
    Snapshot parent =
        snapshot.parentId() == null ? null : files.table().snapshot(snapshot.parentId());
    Set<String> before = new HashSet<>();
    files.visit(parent, PartitionSpec::isPartitioned, file -> before.add(file.location()));
    List<DataFile> added = new ArrayList<>();
    Set<List<?>> surviving = new HashSet<>();
    files.visit(
        snapshot,
        PartitionSpec::isPartitioned,
        file -> {
          if (before.remove(file.location())) {
            surviving.add(LiveFiles.partition(file));
          } else {
            added.add(file.copy());
          }
        });
    List<DataFile> removed = new ArrayList<>();
    files.visit(
        parent,
        PartitionSpec::isPartitioned,
        file -> {
          if (before.contains(file.location())) {
            removed.add(file.copy());
          }
        });
    return !removed.isEmpty()
        && removed.stream().noneMatch(file -> surviving.contains(LiveFiles.partition(file)))
        && !editsRows(files.table(), removed, added);
  }

  /**
   * An UPDATE or DELETE adds no rows, and leaves at least half of the columns in their old range.
   */
  private static boolean editsRows(
      TableMetadata table, List<DataFile> removed, List<DataFile> added) {
    if (rows(added) > rows(removed)) {
      return false;
    }
    int votes = 0;
    for (Types.NestedField column : table.schema().columns()) {
      if (column.type().isPrimitiveType()
          && table.spec().getFieldsBySourceId(column.fieldId()).isEmpty()) {
        Type.PrimitiveType type = column.type().asPrimitiveType();
        Comparator<Object> order = Comparators.forType(type);
        List<Object> old = bounds(removed, column.fieldId(), type).sorted(order).toList();
        if (!old.isEmpty()) {
          votes +=
              bounds(added, column.fieldId(), type)
                      .allMatch(
                          v ->
                              order.compare(v, old.get(0)) >= 0
                                  && order.compare(v, old.get(old.size() - 1)) <= 0)
                  ? 1
                  : -1;
        }
      }
    }
    return votes >= 0;
  }

  private static long rows(List<DataFile> files) {
    return files.stream().mapToLong(DataFile::recordCount).sum();
  }

  private static Stream<Object> bounds(List<DataFile> files, int column, Type type) {
    return files.stream()
        .flatMap(file -> Stream.of(file.lowerBounds(), file.upperBounds()))
        .filter(bounds -> bounds != null && bounds.containsKey(column))
        .map(bounds -> Conversions.fromByteBuffer(type, bounds.get(column)));
  }
}
