package dev.calve.engine.steps.rollback;

import dev.calve.catalog.api.Entry;
import dev.calve.catalog.api.SourceCatalog;
import dev.calve.core.Units;
import dev.calve.core.finding.Code;
import dev.calve.core.request.Action;
import dev.calve.core.request.Request;
import dev.calve.engine.api.BlockedException;
import dev.calve.engine.api.Waits;
import dev.calve.engine.evolve.Rewriter;
import dev.calve.engine.observe.ConvertedTable;
import dev.calve.engine.observe.HiveDefinition;
import dev.calve.engine.observe.Observed;
import dev.calve.engine.observe.Watch;
import dev.calve.engine.record.Build;
import dev.calve.engine.record.CalveProperties;
import dev.calve.engine.record.FileMove;
import dev.calve.engine.record.MigrationRecord;
import dev.calve.engine.record.RollbackClaim;
import dev.calve.engine.record.RollbackPlan;
import dev.calve.engine.source.Ledger;
import dev.calve.engine.steps.CommitGate;
import dev.calve.engine.steps.Outcome;
import dev.calve.engine.steps.repair.Repair;
import dev.calve.storage.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.exceptions.CommitFailedException;

/**
 * {@code rollback}: plans the way back to Hive, catches up with Iceberg's writers, and claims the
 * plan in the journal for {@link RollbackExecutor}.
 */
public record Rollback(
    SourceCatalog catalog,
    CommitGate gate,
    Storage storage,
    Repair repair,
    Rewriter rewriter,
    RollbackExecutor executor,
    RollbackPlanner.Tools tools) {
  /** How often a rollback catches up with a writer before it names that writer. */
  private static final int ROUNDS = 6;

  public Outcome run(ConvertedTable observed, Request request) {
    IcebergWrites writes = new IcebergWrites(observed);
    boolean discard = request.lifecycle().toCutover();
    if (request.dryRun()) {
      definition(observed, request);
      return Outcome.done(
          "Would restore the Hive table, and %s %s made through Iceberg."
              .formatted(
                  discard ? "discard" : "keep", Units.count(observed.writes().size(), "commit")),
          writes.leftBehind(request));
    }
    repair.dropSnapshot(observed);
    ConvertedTable table = observed;
    RollbackPlanner planner = null;
    try {
      for (int round = 0; round < ROUNDS; round++) {
        if (planner == null) {
          HiveDefinition definition = definition(table, request);
          planner =
              new RollbackPlanner(
                  tools,
                  table.record(),
                  table.entry(),
                  table.build(),
                  definition,
                  discard ? Ledger.EMPTY : Ledger.of(storage, table.metadata()));
          if (!discard
              && (!table.writes().isEmpty()
                  || !definition.oldFilesFit()
                  || planner.hasStrayFiles())) {
            if (new Watch(catalog, storage).drift(table).any()) {
              // Which source files are superseded follows from the inventory, so it must be
              // current.
              repair.run(table, request);
              table = reloaded(table);
              planner = null;
              continue;
            }
            planner.keepRowsOf(table);
          }
        }
        RollbackPlan plan = planner.plan();
        ConvertedTable now = withoutSuperseded(table, plan);
        // With --to cutover, later commits are discarded like the earlier ones.
        Optional<List<String>> appended =
            discard && now.build().equals(table.build())
                ? Optional.of(List.of())
                : new IcebergWrites(now).appendedSince(table, storage);
        // Rows that the Spark extension has just copied from Hive's folders are no plain append.
        if (appended.isEmpty()
            || (!discard && !Ledger.same(table.metadata(), now.metadata()))
            || (planner.replacesPartitions() && new Watch(catalog, storage).drift(now).any())) {
          planner.discard();
          planner = null;
        } else if (!appended.get().isEmpty()) {
          planner.keepAppended(now, appended.get());
        } else {
          RollbackPlan claimed = plan.withFindings(new IcebergWrites(now).leftBehind(request));
          gate.check();
          // From here on the journal may name the plan, so its files stay whatever happens.
          String id = planner.id();
          planner = null;
          claim(now.record(), now.entry(), id, claimed, discard);
          Optional<Outcome> finished = executor.finishUnlessOvertaken(now.record(), now.entry());
          if (finished.isPresent()) {
            return finished.get();
          }
          now = reloaded(now);
        }
        table = now;
      }
    } finally {
      if (planner != null) {
        Waits.evenIfCancelled(planner::discard);
      }
    }
    throw new BlockedException(List.of(new IcebergWrites(table).activeWriter()));
  }

  /**
   * Restores the definition of a table whose Iceberg metadata is gone. It cannot be read at all, so
   * passing through Hive takes nothing from its readers.
   */
  public Outcome withoutMetadata(Observed table, Request request) {
    MigrationRecord record = table.record();
    Build cutover =
        record.attempts().named(CalveProperties.CUTOVER, table.entry().table().properties());
    if (!cutover.id().equals(record.journal().state().cutover())) {
      record
          .journal()
          .converted("Converted, and the Iceberg metadata was then lost.", cutover.id(), null);
    }
    if (record.journal().state().rollback() != null) {
      executor.putBack(record);
    }
    RollbackPlanner planner =
        new RollbackPlanner(
            tools,
            record,
            table.entry(),
            cutover,
            new HiveDefinition(cutover.capture().entry().table(), true),
            Ledger.EMPTY);
    gate.check();
    claim(record, table.entry(), planner.id(), planner.plan(), true);
    Outcome restored = executor.finish(record, table.entry());
    return request.action() == Action.SYNC
        ? new Outcome.Continue(
            Request.of(table.name(), Action.MIGRATE, cutover.continuing(request.options())))
        : restored;
  }

  private HiveDefinition definition(ConvertedTable table, Request request) {
    if (table.ownsItsFiles() && new Watch(catalog, storage).drift(table).missing().any()) {
      throw BlockedException.by(
          Code.CANNOT_ROLL_BACK,
          "Files of the Hive table have been deleted, and only Iceberg's copies still hold their rows.",
          "Restore them, or run calve sync --drop-missing to do without those rows.");
    }
    if (request.lifecycle().toCutover()) {
      return new HiveDefinition(table.build().capture().entry().table(), true);
    }
    if (table.outgrewAcid()) {
      throw HiveDefinition.fullAcid();
    }
    BlockedException.unlessAccepted(
        new IcebergWrites(table).leftBehind(request), request.options());
    return HiveDefinition.holding(storage, table.build(), table.metadata().schema());
  }

  /**
   * Has Iceberg stop reading the source files that the plan moves aside, so that its readers miss
   * none while the entry is still Iceberg.
   */
  private ConvertedTable withoutSuperseded(ConvertedTable table, RollbackPlan plan) {
    Set<String> superseded =
        plan.superseded().stream().map(FileMove::from).collect(Collectors.toSet());
    List<DataFile> stillRead = new ArrayList<>();
    if (!superseded.isEmpty()) {
      table.eachFile(
          storage,
          task -> {
            if (superseded.contains(task.file().location())) {
              stillRead.add(task.file().copyWithoutStats());
            }
          });
    }
    if (!stillRead.isEmpty()) {
      rewriter.rewrite(table.name(), gate.operations(table.entry().table()), stillRead);
    }
    return reloaded(table);
  }

  private ConvertedTable reloaded(ConvertedTable table) {
    ConvertedTable now = table.reloaded(catalog, storage);
    if (now.finalized()) {
      throw new CommitFailedException("%s was finalized meanwhile.", table.name());
    }
    return now;
  }

  private static void claim(
      MigrationRecord record, Entry entry, String id, RollbackPlan plan, boolean toCutover) {
    record.rollbacks().write(id, plan);
    try {
      record
          .journal()
          .rollingBack(
              "Began to roll back.",
              new RollbackClaim(
                  id, CalveProperties.metadataLocation(entry.table()), toCutover, null));
    } catch (CommitFailedException anotherWasFirst) {
      record.rollbacks().discard(id);
      throw anotherWasFirst;
    }
  }
}
