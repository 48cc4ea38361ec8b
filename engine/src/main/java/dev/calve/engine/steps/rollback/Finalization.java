package dev.calve.engine.steps.rollback;

import dev.calve.catalog.api.Entry;
import dev.calve.catalog.api.SourceCatalog;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.job.StagedMetadata;
import dev.calve.core.request.Request;
import dev.calve.engine.api.BlockedException;
import dev.calve.engine.observe.CatalogIndex;
import dev.calve.engine.observe.ConvertedTable;
import dev.calve.engine.observe.Watch;
import dev.calve.engine.record.CalveProperties;
import dev.calve.engine.source.FolderSet;
import dev.calve.engine.source.Partitions;
import dev.calve.engine.steps.CommitGate;
import dev.calve.engine.steps.Outcome;
import dev.calve.engine.steps.repair.Repair;
import dev.calve.storage.Storage;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.exceptions.CommitFailedException;

/** {@code finalize}: gives up the way back, and hands the files to Iceberg's maintenance. */
public record Finalization(
    SourceCatalog catalog,
    CommitGate gate,
    CatalogIndex index,
    Storage storage,
    Clock clock,
    Repair repair) {

  /** How often the removal of Hive's partition rows starts again after another writer's commit. */
  private static final int TRIES = 20;

  public Outcome run(ConvertedTable table, Request request) {
    if (!table.finalized()) {
      List<Finding> findings = new ArrayList<>(new Watch(catalog, storage).findings(table));
      findings.removeIf(
          finding -> finding.code() != Code.LATE_FILES && finding.code() != Code.MISSING_FILES);
      if (!table.ownsItsFiles()) {
        findings.addAll(otherReaders(table));
      }
      BlockedException.unlessAccepted(findings, request.options());
    }
    if (request.dryRun()) {
      return Outcome.done(
          "Would give up the way back, and let Iceberg's maintenance own the files.");
    }
    if (!table.finalized()) {
      repair.dropSnapshot(table);
      Transaction transaction =
          new BaseTable(gate.operations(table.entry().table()), table.name().toString())
              .newTransaction();
      if (table.metadata().ref(StagedMetadata.TAG) != null) {
        transaction.manageSnapshots().removeTag(StagedMetadata.TAG).commit();
      }
      transaction
          .updateProperties()
          .set(TableProperties.GC_ENABLED, "true")
          .set(CalveProperties.FINALIZED, clock.instant().toString())
          .commit();
      transaction.commitTransaction();
    }
    releasePartitions(table);
    table.record().journal().finalized("Finalized: Iceberg owns the files.");
    return Outcome.done();
  }

  private void releasePartitions(ConvertedTable table) {
    for (int tries = 1; ; tries++) {
      Entry now = table.reloaded(catalog, storage).entry();
      try {
        gate.replacePartitions(now, table.build().capture().entry(), List.of());
        return;
      } catch (CommitFailedException overtaken) {
        if (tries == TRIES) {
          throw overtaken;
        }
      }
    }
  }

  /** The other tables from whose folders Iceberg's clean-up would delete. */
  private List<Finding> otherReaders(ConvertedTable table) {
    FolderSet folders = new FolderSet();
    folders.add(table.build().capture().source().location());
    Partitions.of(storage, table.build().capture())
        .each(
            partition -> {
              if (!folders.holds(partition.location())) {
                folders.add(partition.location());
              }
            });
    return index.readersOf(folders, table.name()).keySet().stream()
        .map(
            other ->
                Finding.blocker(
                    Code.FILES_SHARED,
                    "The table %s reads the same files, which Iceberg's maintenance would delete."
                        .formatted(other),
                    "Drop that table without its data, or give it files of its own."))
        .toList();
  }
}
