package dev.calve.engine.observe;

import dev.calve.catalog.api.SourceCatalog;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.table.Locations;
import dev.calve.engine.source.Drift;
import dev.calve.engine.source.LatePartitions;
import dev.calve.engine.source.Ledger;
import dev.calve.engine.source.Partitions;
import dev.calve.storage.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.util.PropertyUtil;

/** Finds what has gone wrong with a converted table that its fence could not stop. */
public record Watch(SourceCatalog catalog, Storage storage) {
  /** How many of Iceberg's own files are looked for in one pass, which bounds the memory. */
  private static final long FILES_PER_PASS = 200_000;

  /** Where Hive's writers may still land files. */
  public Partitions partitions(ConvertedTable table, boolean followDrops) {
    return partitions(table, followDrops, Ledger.of(storage, table.metadata()));
  }

  private Partitions partitions(ConvertedTable table, boolean followDrops, Ledger ledger) {
    return ledger.over(
        new LatePartitions(
            catalog,
            storage,
            table.entry().table(),
            table.record().location(),
            table.build().capture(),
            table.cutover().capture().at(),
            followDrops),
        table.build().capture().source());
  }

  public Drift drift(ConvertedTable table) {
    Ledger ledger = Ledger.of(storage, table.metadata());
    return Drift.of(
        storage,
        table.build().capture().source(),
        partitions(table, false, ledger),
        table.build(),
        ledger);
  }

  Leftovers leftovers(Observed table) {
    return Leftovers.of(catalog, storage, table.record(), table.entry().table());
  }

  public List<Finding> findings(ConvertedTable table) {
    Drift drift = drift(table);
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
    Drift.Files missing = drift.missing();
    if (table.ownsItsFiles() && missing.any()) {
      findings.add(
          Finding.warning(
              Code.SOURCE_DELETED,
              "Someone has deleted %s of the Hive table. The table has its own copies, and can no longer be rolled back."
                  .formatted(missing),
              "Run calve finalize. If those rows were meant to go, run calve sync --drop-missing."));
      missing = new Drift.Files();
    }
    for (DataFile file : lostOwnFiles(table)) {
      missing.add(file.location());
    }
    if (missing.any()) {
      findings.add(missing(missing));
    }
    new SuspectCommits(storage, table).doubling().ifPresent(findings::add);
    findings.addAll(findingsWithoutListing(table));
    return findings;
  }

  List<Finding> findingsWithoutListing(ConvertedTable table) {
    List<Finding> findings = new ArrayList<>();
    if (!catalog.fenced(table.entry())) {
      findings.add(
          Finding.blocker(
              Code.FENCE_REMOVED,
              "The entry no longer keeps out clients that know no Iceberg, which may read stale rows or delete live files.",
              "Run calve sync to put the fence back."));
    }
    if (table.gcEnabled()) {
      findings.add(
          Finding.blocker(
              Code.GC_ENABLED,
              "gc.enabled is no longer false, so Iceberg's maintenance may delete the files that a rollback needs.",
              "Run calve sync to set it back, or calve finalize to give up the way back."));
    }
    new SuspectCommits(storage, table).removal().ifPresent(findings::add);
    return findings;
  }

  public static Finding missing(Drift.Files files) {
    return Finding.blocker(
        Code.MISSING_FILES,
        "Someone has deleted %s of this table.".formatted(files),
        "Restore them, or run calve sync --drop-missing to forget them.");
  }

  /** The table's files in Iceberg's own data folder that are no longer there. */
  public List<DataFile> lostOwnFiles(ConvertedTable table) {
    Snapshot current = table.metadata().currentSnapshot();
    if (current == null || table.onlyReferences()) {
      return List.of();
    }
    String folder = table.record().location().iceberg() + "/data";
    long passes =
        1
            + PropertyUtil.propertyAsLong(
                    current.summary(), SnapshotSummary.TOTAL_DATA_FILES_PROP, 0)
                / FILES_PER_PASS;
    List<DataFile> lost = new ArrayList<>();
    for (long pass = 0; pass < passes; pass++) {
      long bucket = pass;
      Map<String, DataFile> own = new TreeMap<>();
      table.eachFile(
          storage,
          task -> {
            String location = task.file().location();
            if (Math.floorMod(location.hashCode(), passes) == bucket
                && Locations.within(location, folder)) {
              own.put(Locations.canonical(location), task.file());
            }
          });
      if (!own.isEmpty()) {
        storage.walk(folder, file -> own.remove(Locations.canonical(file.location())));
      }
      lost.addAll(own.values());
    }
    return lost;
  }
}
