package dev.calve.core.lifecycle;

import dev.calve.core.status.Phase;
import java.util.Optional;

/** A step that the engine can apply to a table. */
public enum Operation {
  /** Reports the plan of a conversion. */
  ASSESS,
  EXPLAIN,
  VERIFY,
  CREATE_SNAPSHOT,
  SYNC_SNAPSHOT,
  /** Builds and verifies Iceberg metadata aside, and swaps the entry. */
  CONVERT,
  /** Takes in what landed around the swap, and journals the conversion. */
  COMPLETE_CUTOVER,
  EVOLVE,
  /** Takes in late files, and puts the fence back. */
  REPAIR,
  /** Names the files that have landed in a finalized table's old folders, or appends them. */
  FEED,
  /** Makes a reverted or dropped entry the Iceberg table again. */
  REINSTATE,
  /** Plans a rollback, and carries it out. */
  ROLL_BACK,
  /** Carries out the rollback that the journal names. */
  FINISH_ROLLBACK,
  /** Puts back what that rollback has moved. */
  UNDO_ROLLBACK,
  /** Journals a rollback that has swapped the entry. */
  JOURNAL_ROLLBACK,
  /** Restores the Hive definition of a table whose Iceberg metadata is gone. */
  RESTORE_DEFINITION,
  /** Moves the partitions of a rolled-back table into their own folders. */
  SETTLE,
  FINALIZE,
  /** Hands a converted table to a REST catalog. */
  MOVE,
  /** Takes a table that is between the two catalogs to the REST catalog. */
  FINISH_MOVE,
  /** Brings the Hive table that follows a converted one up to date. */
  MIRROR,
  /** Compacts data files and manifests, and writes statistics. */
  OPTIMIZE,
  /** Lists or deletes what calve left and nothing references. */
  RECLAIM;

  /** Whether the step may change the table or its record. */
  public boolean writes() {
    return this != ASSESS && this != EXPLAIN && this != VERIFY;
  }

  /** The phase to report while the step runs, if it has one of its own. */
  public Optional<Phase> passingPhase() {
    return switch (this) {
      case CONVERT, CREATE_SNAPSHOT -> Optional.of(Phase.CONVERTING);
      case EVOLVE -> Optional.of(Phase.EVOLVING);
      default -> Optional.empty();
    };
  }
}
