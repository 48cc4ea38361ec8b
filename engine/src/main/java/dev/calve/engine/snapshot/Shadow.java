package dev.calve.engine.snapshot;

import dev.calve.catalog.Entry;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.finding.Severity;
import dev.calve.core.job.Mirror;
import dev.calve.core.request.Options;
import dev.calve.core.table.TableName;
import dev.calve.engine.Blocked;
import dev.calve.engine.Work;
import dev.calve.engine.cutover.Replay;
import dev.calve.engine.record.Build;
import dev.calve.engine.record.Marks;
import dev.calve.engine.record.MigrationRecord;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;

/**
 * A Hive table's snapshot, as it is now.
 *
 * @param build the last build that it has taken in
 */
public record Shadow(
    Work work,
    MigrationRecord record,
    TableName name,
    TableOperations operations,
    TableMetadata metadata,
    Build build) {

  public static Optional<Shadow> find(Work work, MigrationRecord record) {
    return Optional.ofNullable(record.journal().standing().snapshot())
        .filter(name -> follows(work, name))
        .map(name -> load(work, record, name));
  }

  /** Whether the name is, still, that of this table's snapshot. */
  public static boolean follows(Work work, TableName name) {
    return work.catalog()
        .find(name)
        .map(Entry::table)
        .filter(
            table ->
                table.iceberg()
                    && work.table().toString().equals(table.properties().get(Marks.SNAPSHOT_OF)))
        .isPresent();
  }

  private static Shadow load(Work work, MigrationRecord record, TableName name) {
    TableOperations operations = work.catalog().operations(name);
    TableMetadata metadata = operations.current();
    return new Shadow(
        work,
        record,
        name,
        operations,
        metadata,
        record.attempts().named(Marks.BUILD, metadata.properties()));
  }

  public Shadow reloaded() {
    return load(work, record, name);
  }

  /**
   * Whether anyone but calve has changed its rows, columns or partitioning. A compaction changes
   * none.
   */
  public boolean written() {
    TableMetadata mirror = Replay.mirror(work.storage(), build);
    Snapshot current = metadata.currentSnapshot();
    boolean ownLayout =
        record.journal().standing().layout() != null || metadata.spec().equals(mirror.spec());
    return current == null
        || current.sequenceNumber() != metadata.lastSequenceNumber()
        || !ownLayout
        || !metadata.schema().sameSchema(mirror.schema())
        || metadata.snapshots().stream()
            .anyMatch(
                snapshot ->
                    !snapshot.summary().containsKey(Mirror.SUMMARY_MARK)
                        && !"replace".equals(snapshot.operation()));
  }

  /** Whether it is still the very metadata that its build staged. */
  boolean pristine() {
    return !written()
        && metadata.currentSnapshot().snapshotId() == build.mirror().snapshotId()
        && metadata.specs().size() == 1;
  }

  public Finding writtenFinding(Severity severity) {
    return new Finding(
        Code.SNAPSHOT_WRITTEN,
        severity,
        "The snapshot %s was written to or altered, and the Hive table has none of that."
            .formatted(name),
        "Copy out what should be kept, then accept SNAPSHOT_WRITTEN to discard the rest.");
  }

  public void requireUnwritten(Options options) {
    if (written()) {
      Blocked.unlessAccepted(List.of(writtenFinding(Severity.BLOCKER)), options);
    }
  }
}
