package dev.calve.engine.model;

import dev.calve.core.evolve.Evolution;
import dev.calve.core.finding.Code;
import dev.calve.core.request.Action;
import dev.calve.core.request.Calendar;
import dev.calve.core.request.LifecycleOptions;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.request.Timestamps;
import dev.calve.core.request.VerifyLevel;
import dev.calve.core.table.TableName;
import java.util.List;
import java.util.Set;

/** The requests that the model makes. */
enum Command {
  ASSESS(Action.ASSESS),
  MIGRATE(Action.MIGRATE),
  SNAPSHOT(Action.SNAPSHOT),
  SYNC(Action.SYNC),
  CUTOVER(Action.CUTOVER),
  VERIFY(Action.VERIFY),
  ROLLBACK(Action.ROLLBACK),
  ROLLBACK_TO_CUTOVER(Action.ROLLBACK),
  FINALIZE(Action.FINALIZE),
  OPTIMIZE(Action.OPTIMIZE),
  /** Adds b, which a drop or a rename must have freed, so that old values could return. */
  REUSE_COLUMN_NAME(Action.EVOLVE),
  ADD_COLUMN(Action.EVOLVE),
  RENAME_COLUMN(Action.EVOLVE),
  DROP_COLUMN(Action.EVOLVE),
  WIDEN_COLUMN(Action.EVOLVE),
  CHANGE_SPEC(Action.EVOLVE),
  CHANGE_SPEC_AND_REWRITE(Action.EVOLVE);

  private static final Set<Code> RISKS = Set.of(Code.WRITE_IN_PROGRESS, Code.UNMERGED_BRANCH);

  final Action action;

  Command(Action action) {
    this.action = action;
  }

  boolean changesOldColumns() {
    return this == RENAME_COLUMN || this == DROP_COLUMN || this == WIDEN_COLUMN;
  }

  Request request(TableName table, boolean dryRun, boolean acceptsRisks) {
    Options options =
        new Options(
            false,
            VerifyLevel.SAMPLE,
            acceptsRisks ? RISKS : Set.of(),
            Timestamps.AUTO,
            null,
            Calendar.AUTO,
            null);
    return new Request(table, action, options, dryRun)
        .withLifecycle(new LifecycleOptions(null, false, this == ROLLBACK_TO_CUTOVER))
        .withEvolution(action == Action.EVOLVE ? evolution() : null);
  }

  private Evolution evolution() {
    return new Evolution(
        this == ADD_COLUMN ? List.of("c=int") : only(REUSE_COLUMN_NAME, "b=int"),
        only(DROP_COLUMN, "b"),
        only(RENAME_COLUMN, "b=z"),
        only(WIDEN_COLUMN, "a=long"),
        List.of(),
        this == CHANGE_SPEC || this == CHANGE_SPEC_AND_REWRITE ? "bucket(2, id)" : null,
        this == CHANGE_SPEC_AND_REWRITE,
        null,
        null);
  }

  private List<String> only(Command command, String change) {
    return this == command ? List.of(change) : List.of();
  }
}
