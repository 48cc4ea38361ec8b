package dev.calve.engine.cutover;

import dev.calve.catalog.Entry;
import dev.calve.core.job.Mirror;
import dev.calve.engine.Work;
import dev.calve.engine.listing.Drift;
import dev.calve.engine.listing.LatePartitions;
import dev.calve.engine.listing.Partitions;
import dev.calve.engine.record.Build;
import dev.calve.engine.record.Marks;
import dev.calve.engine.record.MigrationRecord;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;

/**
 * A table that calve has cut over, as it is now.
 *
 * @param build the last build that it has taken in
 */
public record Converted(
    Work work,
    MigrationRecord record,
    Entry entry,
    TableOperations operations,
    TableMetadata metadata,
    Build cutover,
    Build build) {

  public static Converted load(Work work, MigrationRecord record) {
    Entry entry = work.entry();
    if (!Marks.converted(entry.table())) {
      throw new CommitFailedException(
          "The catalog entry of %s was changed by someone else.", work.table());
    }
    TableOperations operations = work.catalog().operations(entry.table());
    TableMetadata metadata = operations.current();
    return new Converted(
        work,
        record,
        entry,
        operations,
        metadata,
        record.attempts().named(Marks.CUTOVER, entry.table().properties()),
        record.attempts().named(Marks.BUILD, metadata.properties()));
  }

  public boolean finalized() {
    return metadata.properties().containsKey(Marks.FINALIZED);
  }

  public Partitions partitions(boolean followDrops) {
    return new LatePartitions(
        work.catalog(),
        work.storage(),
        entry.table(),
        record.home(),
        build.capture(),
        cutover.capture().at(),
        followDrops);
  }

  public Drift drift() {
    return Drift.of(work.storage(), build.capture().source(), partitions(false), build.mirror());
  }

  /** Whether a snapshot only took in what Hive's own files hold. */
  public boolean isImport(Snapshot snapshot) {
    return snapshot.summary().containsKey(Mirror.SUMMARY_MARK);
  }

  /** Whether all its data files are Hive's own, as nothing was rewritten or written since. */
  public boolean onlyReferences() {
    Snapshot current = metadata.currentSnapshot();
    return build.plan().filesToRewrite() == 0
        && current != null
        && current.snapshotId() == build.mirror().snapshotId();
  }
}
