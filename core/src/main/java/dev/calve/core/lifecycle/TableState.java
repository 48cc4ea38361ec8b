package dev.calve.core.lifecycle;

import static dev.calve.core.lifecycle.Operation.ASSESS;
import static dev.calve.core.lifecycle.Operation.COMPLETE_CUTOVER;
import static dev.calve.core.lifecycle.Operation.CONVERT;
import static dev.calve.core.lifecycle.Operation.CREATE_SNAPSHOT;
import static dev.calve.core.lifecycle.Operation.EVOLVE;
import static dev.calve.core.lifecycle.Operation.EXPLAIN;
import static dev.calve.core.lifecycle.Operation.FEED;
import static dev.calve.core.lifecycle.Operation.FINALIZE;
import static dev.calve.core.lifecycle.Operation.FINISH_ROLLBACK;
import static dev.calve.core.lifecycle.Operation.JOURNAL_ROLLBACK;
import static dev.calve.core.lifecycle.Operation.MIRROR;
import static dev.calve.core.lifecycle.Operation.OPTIMIZE;
import static dev.calve.core.lifecycle.Operation.RECLAIM;
import static dev.calve.core.lifecycle.Operation.REINSTATE;
import static dev.calve.core.lifecycle.Operation.REPAIR;
import static dev.calve.core.lifecycle.Operation.RESTORE_DEFINITION;
import static dev.calve.core.lifecycle.Operation.ROLL_BACK;
import static dev.calve.core.lifecycle.Operation.SETTLE;
import static dev.calve.core.lifecycle.Operation.SYNC_SNAPSHOT;
import static dev.calve.core.lifecycle.Operation.UNDO_ROLLBACK;
import static dev.calve.core.lifecycle.Operation.VERIFY;

import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.lifecycle.Next.Done;
import dev.calve.core.lifecycle.Next.Refuse;
import dev.calve.core.lifecycle.Next.Run;
import dev.calve.core.request.Action;
import dev.calve.core.request.Request;
import dev.calve.core.status.Phase;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where a table is on its way, by its catalog entry and its record. The phase follows from the
 * state, and so does what to do for a request.
 */
public sealed interface TableState {
  Phase phase();

  /** Decides from the state and the request alone. */
  Next next(Request request);

  /** What is the matter with any table in this state. */
  default List<Finding> findings() {
    return List.of();
  }

  default boolean canRollBack() {
    return false;
  }

  /**
   * A refusal leaves a table that has an Iceberg side in its phase, unless it is an evolution's.
   */
  default Phase phaseWhenRefused(Action action) {
    return action == Action.EVOLVE ? Phase.BLOCKED : phase();
  }

  /** An assessment that passes outdates an earlier setback. */
  default Phase phaseWhenAssessed() {
    return phase() == Phase.SHADOWING || phase() == Phase.ROLLED_BACK ? phase() : Phase.HIVE;
  }

  // Before the cut-over

  /** The states in which the name has no Iceberg side. */
  sealed interface HiveOnly extends TableState {
    @Override
    default Next next(Request request) {
      return switch (request.action()) {
        case ASSESS -> new Run(ASSESS);
        case EXPLAIN -> new Run(EXPLAIN);
        case MIGRATE -> building(CONVERT, request);
        case SNAPSHOT -> building(CREATE_SNAPSHOT, request);
        case SYNC, CUTOVER -> new Refuse(StateFindings.NO_SNAPSHOT);
        case VERIFY, FINALIZE, MIRROR -> new Refuse(StateFindings.NOT_CONVERTED);
        case EVOLVE, OPTIMIZE -> new Refuse(StateFindings.STILL_HIVE);
        case RECLAIM -> new Refuse(StateFindings.NOT_FINALIZED);
        case ROLLBACK ->
            new Done(phase() == Phase.ROLLED_BACK ? null : "The table is Hive: nothing to do.");
      };
    }

    @Override
    default Phase phaseWhenRefused(Action action) {
      return Phase.BLOCKED;
    }
  }

  /** A Hive table that calve is not working on. */
  record Hive() implements HiveOnly {
    @Override
    public Phase phase() {
      return Phase.HIVE;
    }
  }

  /** A conversion is running, or broke off before its swap. */
  record Building() implements HiveOnly {
    @Override
    public Phase phase() {
      return Phase.CONVERTING;
    }
  }

  /** The last conversion of this very definition was refused, or failed. */
  record Stopped(List<Finding> findings) implements HiveOnly {
    @Override
    public Phase phase() {
      return findings.stream().anyMatch(finding -> finding.code() == Code.FAILED)
          ? Phase.FAILED
          : Phase.BLOCKED;
    }
  }

  /** A Hive table with an Iceberg snapshot under another name. */
  record Snapshotted() implements TableState {
    @Override
    public Phase phase() {
      return Phase.SHADOWING;
    }

    @Override
    public Next next(Request request) {
      return switch (request.action()) {
        case SNAPSHOT, SYNC -> building(SYNC_SNAPSHOT, request);
        case MIGRATE, CUTOVER -> building(CONVERT, request);
        case VERIFY -> new Run(VERIFY);
        case ASSESS, EXPLAIN, EVOLVE, ROLLBACK, FINALIZE, MIRROR, OPTIMIZE, RECLAIM ->
            new Hive().next(request);
      };
    }
  }

  /** A Hive table that calve keeps equal to a converted one. */
  record Mirror(String source) implements TableState {
    @Override
    public Phase phase() {
      return Phase.HIVE;
    }

    @Override
    public Next next(Request request) {
      return switch (request.action()) {
        case EXPLAIN, EVOLVE -> new Hive().next(request);
        case ASSESS,
            MIGRATE,
            VERIFY,
            SNAPSHOT,
            SYNC,
            CUTOVER,
            ROLLBACK,
            FINALIZE,
            MIRROR,
            OPTIMIZE,
            RECLAIM ->
            new Done("The mirror of %s: nothing to do.".formatted(source));
      };
    }
  }

  // After the cut-over

  /** The entry is Iceberg, and what follows the swap is not done. */
  record Swapped() implements TableState {
    @Override
    public Phase phase() {
      return Phase.CONVERTING;
    }

    @Override
    public boolean canRollBack() {
      return true;
    }

    @Override
    public Next next(Request request) {
      return switch (request.action()) {
        case EVOLVE, OPTIMIZE -> new Refuse(StateFindings.CUTOVER_UNFINISHED);
        case RECLAIM -> new Refuse(StateFindings.NOT_FINALIZED);
        case ASSESS, EXPLAIN, VERIFY -> new Converted(true).next(request);
        case MIGRATE, CUTOVER, SNAPSHOT, SYNC, ROLLBACK, FINALIZE, MIRROR ->
            request.dryRun() ? new Converted(true).next(request) : new Run(COMPLETE_CUTOVER);
      };
    }
  }

  /**
   * The table is Iceberg, and its Hive files are still watched.
   *
   * @param canRollBack whether Hive can hold its columns and its writes
   */
  record Converted(boolean canRollBack) implements TableState {
    @Override
    public Phase phase() {
      return Phase.CONVERTED;
    }

    @Override
    public Next next(Request request) {
      return switch (request.action()) {
        case ASSESS, SNAPSHOT -> alreadyIceberg(request);
        case MIGRATE, CUTOVER ->
            request.options().target() == null ? alreadyIceberg(request) : new Run(Operation.MOVE);
        case EXPLAIN -> new Run(EXPLAIN);
        case VERIFY -> new Run(VERIFY);
        case EVOLVE -> new Run(EVOLVE);
        case SYNC -> unlessDryRun(REPAIR, request, "Would mend what the findings name.");
        case ROLLBACK -> new Run(ROLL_BACK);
        case FINALIZE -> new Run(FINALIZE);
        case MIRROR -> new Run(MIRROR);
        case OPTIMIZE -> new Run(OPTIMIZE);
        case RECLAIM -> new Refuse(StateFindings.NOT_FINALIZED);
      };
    }
  }

  /** Iceberg owns the files, and Hive's partition rows are still to be removed. */
  record Finalizing() implements TableState {
    @Override
    public Phase phase() {
      return Phase.FINALIZED;
    }

    @Override
    public Next next(Request request) {
      return switch (request.action()) {
        case FINALIZE -> new Run(FINALIZE);
        case RECLAIM -> new Refuse(StateFindings.NOT_FINALIZED);
        case SYNC ->
            request.lifecycle().afterFinalize() && !request.dryRun()
                ? new Run(FINALIZE)
                : new Finalized().next(request);
        default -> new Finalized().next(request);
      };
    }
  }

  /** There is no way back any more. */
  record Finalized() implements TableState {
    @Override
    public Phase phase() {
      return Phase.FINALIZED;
    }

    @Override
    public Next next(Request request) {
      return switch (request.action()) {
        case SYNC -> new Run(FEED);
        case ROLLBACK -> new Refuse(StateFindings.FINALIZED);
        case FINALIZE -> new Done("Already finalized: nothing to do.");
        case RECLAIM -> new Run(RECLAIM);
        case ASSESS, MIGRATE, SNAPSHOT, CUTOVER, EXPLAIN, VERIFY, EVOLVE, MIRROR, OPTIMIZE ->
            new Converted(false).next(request);
      };
    }
  }

  /**
   * The entry points to a REST catalog, in which the table does not answer.
   *
   * @param lost whether someone dropped or renamed it there, rather than a move being under way
   */
  record Away(boolean lost) implements TableState {
    @Override
    public Phase phase() {
      return lost ? Phase.BLOCKED : Phase.CONVERTING;
    }

    @Override
    public List<Finding> findings() {
      return List.of(lost ? StateFindings.TARGET_LOST : StateFindings.MOVE_UNFINISHED);
    }

    @Override
    public Next next(Request request) {
      boolean reads =
          Set.of(Action.ASSESS, Action.VERIFY, Action.EXPLAIN).contains(request.action());
      return reads || (lost && !request.options().accept().contains(Code.TARGET_LOST))
          ? new Refuse(findings().get(0))
          : unlessDryRun(
              Operation.FINISH_MOVE,
              request,
              "Would register the table in its REST catalog, and go on from there.");
    }
  }

  // The way back

  /**
   * The entry is Iceberg, and the journal names a rollback that may have moved files.
   *
   * @param overtaken whether the table has had a commit since, so that the rollback cannot finish
   * @param toCutover whether the rollback discards Iceberg's writes
   */
  record RollingBack(boolean overtaken, boolean toCutover) implements TableState {
    @Override
    public Phase phase() {
      return Phase.CONVERTED;
    }

    @Override
    public List<Finding> findings() {
      return List.of(StateFindings.ROLLBACK_UNFINISHED);
    }

    @Override
    public boolean canRollBack() {
      return true;
    }

    @Override
    public Next next(Request request) {
      Next undo =
          unlessDryRun(
              UNDO_ROLLBACK, request, "Would undo the unfinished rollback, and go on from there.");
      Next refuse = new Refuse(StateFindings.ROLLBACK_UNFINISHED);
      return switch (request.action()) {
        case ASSESS, MIGRATE, SNAPSHOT, CUTOVER -> alreadyIceberg(request);
        case EXPLAIN, VERIFY, EVOLVE, MIRROR, OPTIMIZE, RECLAIM -> refuse;
        case SYNC -> undo;
        case FINALIZE -> overtaken ? undo : refuse;
        case ROLLBACK ->
            overtaken || toCutover != request.lifecycle().toCutover()
                ? undo
                : unlessDryRun(FINISH_ROLLBACK, request, "Would finish the unfinished rollback.");
      };
    }
  }

  /** A rollback has made the entry Hive, and the journal does not say so yet. */
  record Restored() implements HiveOnly {
    @Override
    public Phase phase() {
      return Phase.ROLLED_BACK;
    }

    @Override
    public Next next(Request request) {
      return switch (request.action()) {
        case ASSESS, EXPLAIN, VERIFY, EVOLVE, MIRROR, OPTIMIZE, RECLAIM ->
            new RolledBack().next(request);
        case MIGRATE, SNAPSHOT, SYNC, CUTOVER, ROLLBACK, FINALIZE ->
            request.dryRun() ? new RolledBack().next(request) : new Run(JOURNAL_ROLLBACK);
      };
    }
  }

  /** Hive again, until someone asks for another conversion. */
  record RolledBack() implements HiveOnly {
    @Override
    public Phase phase() {
      return Phase.ROLLED_BACK;
    }
  }

  /**
   * A Hive table in which a rollback may have left partitions outside their own folders.
   *
   * @param otherwise its state apart from that
   */
  record Unsettled(HiveOnly otherwise) implements HiveOnly {
    @Override
    public Phase phase() {
      return otherwise.phase();
    }

    @Override
    public List<Finding> findings() {
      return otherwise.findings();
    }

    @Override
    public Next next(Request request) {
      return request.action() == Action.ROLLBACK || request.action() == Action.SYNC
          ? new Run(SETTLE)
          : otherwise.next(request);
    }
  }

  // What others did to a converted table

  /**
   * The entry is Hive, though the record says that it was converted.
   *
   * @param sameTable whether it is the table that was converted, rather than a new one of its name
   * @param hidesRows whether anything was committed through Iceberg, or the entry lacks partitions
   * @param otherwise its state once the finding is accepted
   */
  record Reverted(Finding finding, boolean sameTable, boolean hidesRows, TableState otherwise)
      implements TableState {
    @Override
    public Phase phase() {
      return Phase.BLOCKED;
    }

    @Override
    public List<Finding> findings() {
      return List.of(finding);
    }

    @Override
    public boolean canRollBack() {
      return sameTable;
    }

    @Override
    public Next next(Request request) {
      return switch (request.action()) {
        case SYNC, ROLLBACK -> sameTable ? reinstating(request) : new Refuse(finding);
        case EXPLAIN, EVOLVE, OPTIMIZE, RECLAIM -> otherwise.next(request);
        case MIRROR -> new Refuse(finding);
        case ASSESS, MIGRATE, SNAPSHOT, CUTOVER, VERIFY, FINALIZE ->
            hidesRows && !request.options().accept().contains(finding.code())
                ? new Refuse(finding)
                : otherwise.next(request);
      };
    }
  }

  /** The catalog has no entry, though the record says that it was converted. */
  record Dropped() implements TableState {
    @Override
    public Phase phase() {
      return Phase.BLOCKED;
    }

    @Override
    public List<Finding> findings() {
      return List.of(StateFindings.DROPPED);
    }

    @Override
    public boolean canRollBack() {
      return true;
    }

    @Override
    public Next next(Request request) {
      return request.action() == Action.SYNC || request.action() == Action.ROLLBACK
          ? reinstating(request)
          : new Next.NotFound();
    }
  }

  /** The entry points at Iceberg metadata that is gone. */
  record MetadataLost(boolean finalized) implements TableState {
    @Override
    public Phase phase() {
      return Phase.CONVERTED;
    }

    @Override
    public List<Finding> findings() {
      return List.of(StateFindings.METADATA_LOST);
    }

    @Override
    public boolean canRollBack() {
      return !finalized;
    }

    @Override
    public Next next(Request request) {
      return switch (request.action()) {
        case SYNC, ROLLBACK ->
            finalized
                ? new Refuse(StateFindings.FINALIZED)
                : unlessDryRun(
                    RESTORE_DEFINITION,
                    request,
                    "Would restore the Hive definition, and go on from there.");
        case EXPLAIN, EVOLVE, MIRROR, OPTIMIZE, RECLAIM -> new Refuse(StateFindings.METADATA_LOST);
        case ASSESS, MIGRATE, SNAPSHOT, CUTOVER, VERIFY, FINALIZE -> new Done(null);
      };
    }
  }

  /**
   * An Iceberg table that calve did not convert.
   *
   * @param snapshotOf the Hive table that it follows, if it is a snapshot
   */
  record OtherIceberg(@Nullable String snapshotOf) implements TableState {
    @Override
    public Phase phase() {
      return Phase.ICEBERG;
    }

    @Override
    public Next next(Request request) {
      return switch (request.action()) {
        case EXPLAIN -> new Run(EXPLAIN);
        case EVOLVE ->
            snapshotOf == null ? new Run(EVOLVE) : new Refuse(StateFindings.isSnapshot(snapshotOf));
        case OPTIMIZE ->
            snapshotOf == null
                ? new Run(OPTIMIZE)
                : new Refuse(StateFindings.isSnapshot(snapshotOf));
        case ROLLBACK, VERIFY, MIRROR, RECLAIM -> new Refuse(StateFindings.NOT_CONVERTED);
        case ASSESS, MIGRATE, SNAPSHOT, CUTOVER, SYNC, FINALIZE -> alreadyIceberg(request);
      };
    }
  }

  private static Next building(Operation operation, Request request) {
    return new Run(request.dryRun() ? ASSESS : operation);
  }

  private static Next unlessDryRun(Operation operation, Request request, String would) {
    return request.dryRun() ? new Done(would) : new Run(operation);
  }

  private static Next reinstating(Request request) {
    return unlessDryRun(
        REINSTATE,
        request,
        "Would bring back the Iceberg table as of its last commit, and go on from there.");
  }

  private static Next alreadyIceberg(Request request) {
    return new Done(
        request.options().rewriteAll()
            ? "Already Iceberg: no file is copied now. --rewrite-all acts only as a table is converted or moved."
            : "Already Iceberg: nothing to do.");
  }
}
