package dev.calve.engine.steps.convert;

import dev.calve.core.CalveException;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.lifecycle.Operation;
import dev.calve.core.schema.Source;
import dev.calve.core.status.Phase;
import dev.calve.core.status.Plan;
import dev.calve.core.status.TableStatus;
import dev.calve.engine.api.BlockedException;
import dev.calve.engine.api.Waits;
import dev.calve.engine.observe.Observed;
import dev.calve.engine.record.MigrationRecord;
import dev.calve.storage.Storage;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.jspecify.annotations.Nullable;

/** Journals why a build did not go through, so that {@code status} can tell. */
public record Setbacks(Storage storage) {
  private static final Set<Operation> BUILDS =
      EnumSet.of(Operation.CONVERT, Operation.CREATE_SNAPSHOT, Operation.SYNC_SNAPSHOT);

  /** The findings of tables beside which calve must not write. */
  private static final Set<Code> KEEP_OUT =
      EnumSet.of(Code.UNSAFE_ROOT, Code.OPTED_OUT, Code.VIEW, Code.RECORD_IN_USE);

  public void note(Operation operation, Observed table, RuntimeException stopped) {
    if (!BUILDS.contains(operation)) {
      return;
    }
    if (Thread.currentThread().isInterrupted()) {
      Waits.evenIfCancelled(() -> noteCancellation(table));
    } else if (stopped instanceof BlockedException blocked) {
      note(table, blocked.findings(), blocked.plan());
    } else if (stopped instanceof CalveException failure
        && failure.kind() == CalveException.Kind.FAILED) {
      note(table, List.of(TableStatus.failure(CalveException.describe(failure))), null);
    }
  }

  /** Without this, the table would be converting until someone asked again. */
  private static void noteCancellation(Observed table) {
    try {
      table
          .foundRecord()
          .map(MigrationRecord::journal)
          .filter(
              journal ->
                  journal.last().filter(last -> last.phase() == Phase.CONVERTING).isPresent())
          .ifPresent(journal -> journal.cancelled(table.state().phaseWhenAssessed()));
    } catch (CalveException | CommitFailedException ignored) {
      // The next conversion goes on from its last build either way.
    }
  }

  private void note(Observed table, List<Finding> findings, @Nullable Plan plan) {
    String folder = Source.of(table.entry().table()).location();
    if (table.foundRecord().isEmpty()
        || folder.isEmpty()
        || table.record().location().overlaps(folder)
        || findings.stream().anyMatch(finding -> KEEP_OUT.contains(finding.code()))) {
      return;
    }
    try {
      storage.createFolderLike(table.record().location().folder(), folder);
      table.record().journal().stopped(findings, plan, table.entry());
    } catch (CalveException | CommitFailedException ignored) {
      // The caller gets the setback itself, which matters more than this failure to note it.
    }
  }
}
