package dev.calve.engine.lifecycle;

import dev.calve.catalog.Entry;
import dev.calve.core.request.Action;
import dev.calve.core.request.Request;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.engine.Work;
import dev.calve.engine.convert.Importer;
import dev.calve.engine.cutover.Completion;
import dev.calve.engine.cutover.Converted;
import dev.calve.engine.record.Build;
import dev.calve.engine.record.Marks;
import dev.calve.engine.record.MigrationRecord;
import dev.calve.engine.rollback.Finalization;
import dev.calve.engine.rollback.Rollback;
import dev.calve.engine.watch.LostEntry;
import dev.calve.engine.watch.Repair;
import java.util.Optional;

/** The steps that a request takes on a table that calve has cut over. */
record ConvertedActions(Work work, Statuses statuses, MigrationRecord record) {

  /** Empty if the table has changed so much that the request starts over. */
  Optional<TableStatus> run(Entry entry) {
    Action action = work.request().action();
    boolean dryRun = work.request().dryRun() || action == Action.ASSESS;
    if (LostEntry.metadataLost(work.storage(), entry.table())) {
      if (dryRun || (action != Action.SYNC && action != Action.ROLLBACK)) {
        return Optional.of(statuses.read());
      }
      rebuild(entry);
      return Optional.empty();
    }
    Converted table = Converted.load(work, record);
    boolean unfinished =
        !table.finalized() && !table.cutover().id().equals(record.journal().standing().cutover());
    if (unfinished && !dryRun && action != Action.VERIFY) {
      new Completion(work, record).run();
      return action == Action.MIGRATE || action == Action.CUTOVER
          ? Optional.of(statuses.read())
          : Optional.empty();
    }
    return Optional.of(
        switch (action) {
          case VERIFY -> Reverification.of(work, table.build(), table.metadata(), statuses.read());
          case SYNC ->
              dryRun
                  ? statuses.read().withSummary("Would mend what the findings name.")
                  : !table.finalized() && Repair.run(work, table)
                      ? statuses.read()
                      : statuses.read().withSummary("In sync: nothing to do.");
          case ROLLBACK -> new Rollback(work, table).run(statuses::read);
          case FINALIZE -> new Finalization(work, table).run(statuses::read);
          default -> statuses.read().withSummary("Already Iceberg: nothing to do.");
        });
  }

  /** The table cannot be read at all, so passing through Hive takes nothing from its readers. */
  private void rebuild(Entry entry) {
    Build cutover = record.attempts().named(Marks.CUTOVER, entry.table().properties());
    if (!cutover.id().equals(record.journal().standing().cutover())
        && record.journal().last().filter(step -> step.phase() == Phase.FINALIZED).isPresent()) {
      throw Rollback.finalized();
    }
    Rollback.withoutMetadata(work, record, entry, cutover);
    if (work.request().action() == Action.SYNC) {
      Request again =
          Request.of(
              work.table(), Action.MIGRATE, Importer.continuing(cutover.options(), work.options()));
      new Actions(work.on(again, work.observer())).run();
    }
  }
}
