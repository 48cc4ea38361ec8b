package dev.calve.engine.watch;

import dev.calve.core.Units;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.job.Mirror;
import dev.calve.core.table.Locations;
import dev.calve.engine.cutover.Converted;
import dev.calve.engine.cutover.Detached;
import dev.calve.engine.cutover.Guards;
import dev.calve.engine.listing.Drift;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.iceberg.util.SnapshotUtil;

/** What has gone wrong with a converted table that its fence could not stop. */
public final class Watch {
  private Watch() {}

  public static List<Finding> findings(Converted table, Drift drift) {
    List<Finding> findings = new ArrayList<>();
    if (drift.added().any()) {
      String replacing = drift.replaced().any() ? ", in place of " + drift.replaced() : "";
      findings.add(
          Finding.blocker(
              Code.LATE_FILES,
              "A Hive writer has landed %s that Iceberg does not have%s."
                  .formatted(drift.added(), replacing),
              "Run calve sync to take them in, and move that writer to Iceberg."));
    }
    Drift.Some missing = drift.missing();
    lostOwnFiles(table).forEach(file -> missing.add(file.location()));
    if (missing.any()) {
      findings.add(missing(missing));
    }
    if (Guards.unfenced(table)) {
      findings.add(
          Finding.blocker(
              Code.FENCE_REMOVED,
              "The entry no longer keeps out clients that know no Iceberg, which may read stale rows or delete live files.",
              "Run calve sync to put the fence back."));
    }
    if (Guards.gcEnabled(table)) {
      findings.add(
          Finding.blocker(
              Code.GC_ENABLED,
              "gc.enabled is no longer false, so Iceberg's maintenance may delete the files that a rollback needs.",
              "Run calve sync to set it back, or calve finalize to give up the way back."));
    }
    wholesaleRemoval(table).ifPresent(findings::add);
    return findings;
  }

  static Finding missing(Drift.Some files) {
    return Finding.blocker(
        Code.MISSING_FILES,
        "Someone has deleted %s of this table.".formatted(files),
        "Restore them, or run calve sync --drop-missing to forget them.");
  }

  /** The table's files in Iceberg's own data folder that are no longer there. */
  static List<DataFile> lostOwnFiles(Converted table) {
    if (table.onlyReferences()) {
      return List.of();
    }
    String folder = Locations.canonical(table.record().home().iceberg() + "/data") + "/";
    Map<String, DataFile> own = new TreeMap<>();
    Detached.eachFile(
        new BaseTable(new Detached(table.operations(), table.metadata()), "watched"),
        task -> {
          String location = Locations.canonical(task.file().location());
          if (location.startsWith(folder)) {
            own.put(location, task.file());
          }
        });
    if (!own.isEmpty()) {
      table
          .work()
          .storage()
          .walk(
              table.record().home().iceberg() + "/data",
              file -> own.remove(Locations.canonical(file.location())));
    }
    return List.copyOf(own.values());
  }

  /**
   * In Spark's default mode, the INSERT OVERWRITE that replaced one Hive partition replaces a whole
   * Iceberg table.
   */
  private static Optional<Finding> wholesaleRemoval(Converted table) {
    TableMetadata metadata = table.metadata();
    long partitions = table.build().plan().partitions();
    if (metadata.currentSnapshot() == null || partitions < 2) {
      return Optional.empty();
    }
    for (Snapshot snapshot :
        SnapshotUtil.ancestorsOf(metadata.currentSnapshot().snapshotId(), metadata::snapshot)) {
      Map<String, String> summary = snapshot.summary();
      long deleted = PropertyUtil.propertyAsLong(summary, SnapshotSummary.DELETED_FILES_PROP, 0);
      long added = PropertyUtil.propertyAsLong(summary, SnapshotSummary.ADDED_FILES_PROP, 0);
      long spared =
          PropertyUtil.propertyAsLong(summary, SnapshotSummary.TOTAL_DATA_FILES_PROP, 0) - added;
      long touched =
          PropertyUtil.propertyAsLong(summary, SnapshotSummary.CHANGED_PARTITION_COUNT_PROP, 0);
      boolean theirs =
          !summary.containsKey(Mirror.SUMMARY_MARK) && !"replace".equals(snapshot.operation());
      if (theirs && deleted > spared && added < deleted && touched * 2 > partitions) {
        return Optional.of(
            Finding.warning(
                Code.MOST_DATA_REMOVED,
                "Snapshot %d removed most of the table: %s from %s, for %d new."
                    .formatted(
                        snapshot.snapshotId(),
                        Units.count(deleted, "file"),
                        Units.count(touched, "partition"),
                        added),
                "If an INSERT OVERWRITE in static mode did this by mistake, return to snapshot %d with rollback_to_snapshot. The tag %s marks the cut-over."
                    .formatted(snapshot.parentId(), Mirror.TAG)));
      }
    }
    return Optional.empty();
  }
}
