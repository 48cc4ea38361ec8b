package dev.calve.engine.evolve;

import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.job.Mirror;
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
final class Overwrites {
  /** Long enough to see a monthly job. */
  private static final Duration RECENT = Duration.ofDays(35);

  /** Each costs a pass over two snapshots' manifests. */
  private static final int LOOKED_INTO = 5;

  private Overwrites() {}

  static Optional<Finding> find(LiveFiles files, Instant now) {
    List<Snapshot> recent =
        files.table().snapshots().stream()
            .filter(
                s ->
                    s.timestampMillis() > now.minus(RECENT).toEpochMilli()
                        && DataOperations.OVERWRITE.equals(s.operation())
                        && !s.summary().containsKey(Mirror.SUMMARY_MARK))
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
                    .limit(LOOKED_INTO)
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
        "Change that writer to MERGE, or to DELETE and INSERT. Then accept PARTITION_OVERWRITES.");
  }

  /** A static overwrite leaves no mark: it differs from an UPDATE or a DELETE only in its files. */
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

  /** An edit adds no rows, and leaves at least half of the columns within their old range. */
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
