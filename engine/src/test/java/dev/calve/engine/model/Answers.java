package dev.calve.engine.model;

import static dev.calve.engine.model.Promises.require;

import dev.calve.core.CalveException;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.request.Action;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.engine.model.Expected.State;
import java.util.Set;
import java.util.stream.Stream;

/** What must hold when a request ends: it did its job, or was refused for a cause that exists. */
record Answers(World world) {
  static String describe(TableStatus status) {
    return "%s %s: %s"
        .formatted(
            status.phase(),
            status.findings().stream()
                .filter(finding -> finding.code() != Code.BECOMES_EXTERNAL)
                .map(finding -> finding.code() + " " + finding.message())
                .toList(),
            status.summary());
  }

  void check(Coordinator request) {
    if (request.dead) {
      return;
    }
    if (request.failure != null) {
      if (!excusable(request)) {
        throw new AssertionError("The request failed: " + request.failure, request.failure);
      }
    } else if (!request.disturbed) {
      checkUndisturbed(request, request.answer);
    } else if (request.table.equals(world.name)
        && world.is(State.ICEBERG)
        && request.answer.phase() == Phase.CONVERTED
        && !blocked(request.answer)) {
      // Promise 3: what was complete before the swap is in the table when the request says so.
      requireCaughtUpTo(request.swappedAt);
    }
  }

  private boolean excusable(Coordinator request) {
    boolean named =
        request.failure instanceof CalveException
            || request.failure.getClass().getPackageName().equals("org.apache.iceberg.exceptions");
    boolean noEntry =
        world.lake.entries.find(world.name).isEmpty()
            && request.command() != Command.SYNC
            && request.command().action != Action.ROLLBACK;
    return named && (request.disturbed || noEntry);
  }

  private void checkUndisturbed(Coordinator request, TableStatus answer) {
    if (!world.is(State.LOST)) {
      require(
          answer.format().equals(world.is(State.HIVE) ? "hive" : "iceberg"),
          "The answer's format is %s.",
          answer.format());
    }
    for (Finding finding : answer.findings()) {
      require(
          !finding.blocks() || hasCause(finding.code(), request),
          "There is no cause for %s.",
          describe(answer));
    }
    if (blocked(answer) || request.ask.dryRun()) {
      return;
    }
    switch (request.command().action) {
      case MIGRATE, CUTOVER ->
          require(
              Set.of(Phase.CONVERTED, Phase.FINALIZED).contains(answer.phase()),
              "The cut-over did not finish: %s",
              describe(answer));
      case ROLLBACK ->
          require(world.is(State.HIVE), "The rollback did not finish: %s", describe(answer));
      case FINALIZE ->
          require(
              world.is(State.FINALIZED) && world.lake.entries.partitions(world.name).isEmpty(),
              "The table is not finalized: %s",
              describe(answer));
      case SNAPSHOT, SYNC -> {
        if (world.is(State.HIVE) && answer.phase() == Phase.SHADOWING) {
          Promises.requireRows(
              world.lake.rows(world.snapshotName()),
              world.expected.rows,
              Set.of(),
              world.expected.columns);
        }
      }
      default -> {}
    }
    // With nothing to rewrite, optimize lists no files.
    if (world.is(State.ICEBERG)
        && answer.phase() == Phase.CONVERTED
        && !request.does(Action.OPTIMIZE)) {
      requireCaughtUpTo(world.now);
    }
  }

  private void requireCaughtUpTo(int time) {
    Expected expected = world.expected;
    Stream.of(expected.awaited, expected.lingering)
        .flatMap(rows -> rows.entrySet().stream())
        .forEach(
            late ->
                require(
                    late.getValue() >= time,
                    "Iceberg has not followed Hive as to %s.",
                    late.getKey()));
  }

  private boolean hasCause(Code code, Coordinator request) {
    Expected expected = world.expected;
    boolean removed = expected.removedAt != Expected.NEVER;
    boolean mends = request.does(Action.SYNC) || request.does(Action.ROLLBACK);
    // The status of a Hive table repeats why its last conversion stopped.
    boolean repeated = world.is(State.HIVE) && !request.does(Action.MIGRATE);
    return switch (code) {
      case NO_SNAPSHOT ->
          world.lake.entries.find(world.snapshotName()).isEmpty() || world.is(State.LOST);
      case NOT_CONVERTED -> world.is(State.HIVE) || world.is(State.LOST);
      case NOT_ICEBERG -> Set.of(Action.EVOLVE, Action.OPTIMIZE).contains(request.command().action);
      case INVALID_CHANGE -> request.command().action == Action.EVOLVE;
      case WRITE_IN_PROGRESS ->
          repeated || (expected.openWriteSince != Expected.NEVER && !request.ask.acceptsRisks());
      case OTHER_TABLE_FORMAT -> world.is(State.LOST);
      case UNMERGED_BRANCH -> expected.unmergedBranch && !request.ask.acceptsRisks();
      case LATE_FILES ->
          removed || (!expected.awaited.isEmpty() && (!mends || expected.unmergedBranch));
      case MISSING_FILES, LATE_OVERWRITE -> removed;
      case VERIFICATION_FAILED -> removed || world.is(State.HIVE) || world.is(State.LOST);
      case REVERTED_TO_HIVE, ENTRY_DROPPED -> world.is(State.LOST) && (!mends || removed);
      case ROLLBACK_UNFINISHED -> !world.rollbacks.isEmpty() && !request.does(Action.ROLLBACK);
      case CANNOT_ROLL_BACK -> world.is(State.FINALIZED);
      case FAILED, WRITER_ACTIVE, NAME_TAKEN -> repeated;
      default -> false;
    };
  }

  private static boolean blocked(TableStatus answer) {
    return Finding.anyBlocks(answer.findings());
  }
}
