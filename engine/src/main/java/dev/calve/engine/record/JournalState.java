package dev.calve.engine.record;

import dev.calve.core.table.TableName;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The table's state after a journal entry. The components' names are the stored format.
 *
 * @param snapshot the name of the table's snapshot, which may since have been dropped
 * @param layout the partition spec that the snapshot is kept in, if not the Hive table's
 * @param resume the last finished build of a conversion that has not been cut over
 * @param cutover the build of a finished conversion, until it is rolled back or finalized
 * @param rollingBack format 1's note that a rollback has begun; format 2 has {@code rollback}
 * @param era rises with each finished conversion
 * @param settled whether every rollback so far is known to have left all partitions in their own
 *     folders
 * @param settling the plan by which partitions are being moved into their own folders
 * @param snapshotIn the REST catalog that has the snapshot
 * @param movedTo the REST catalog that has the converted table
 */
public record JournalState(
    @Nullable TableName snapshot,
    @Nullable String layout,
    @Nullable String resume,
    @Nullable String cutover,
    boolean rollingBack,
    long era,
    @Nullable RollbackClaim rollback,
    boolean settled,
    @Nullable String settling,
    @Nullable String snapshotIn,
    @Nullable String movedTo) {

  static final JournalState NONE =
      new JournalState(null, null, null, null, false, 0, null, false, null, null, null);

  JournalState withSnapshot(TableName name, @Nullable String spec, @Nullable String target) {
    return new JournalState(
        name, spec, null, cutover, rollingBack, era, rollback, settled, settling, target, movedTo);
  }

  JournalState movedTo(@Nullable String target) {
    return new JournalState(
        snapshot,
        layout,
        resume,
        cutover,
        rollingBack,
        era,
        rollback,
        settled,
        settling,
        snapshotIn,
        target);
  }

  JournalState resumingFrom(@Nullable String build) {
    return new JournalState(
        snapshot,
        layout,
        build,
        cutover,
        rollingBack,
        era,
        rollback,
        settled,
        settling,
        snapshotIn,
        movedTo);
  }

  /** The snapshot's name stays, so that one which was registered too late can still be dropped. */
  JournalState converted(String build) {
    return new JournalState(
        snapshot, null, null, build, false, era + 1, null, settled, settling, snapshotIn, movedTo);
  }

  JournalState withRollback(@Nullable RollbackClaim claim) {
    return new JournalState(
        snapshot,
        layout,
        resume,
        cutover,
        false,
        era,
        claim,
        settled,
        settling,
        snapshotIn,
        movedTo);
  }

  /** After a rollback or a finalize. */
  JournalState released(boolean stillSettled) {
    return new JournalState(
        null, null, null, null, false, era, null, stillSettled, settling, null, null);
  }

  JournalState withSettling(@Nullable String plan, boolean done) {
    return new JournalState(
        snapshot,
        layout,
        resume,
        cutover,
        rollingBack,
        era,
        rollback,
        done,
        plan,
        snapshotIn,
        movedTo);
  }

  /** Whether what was decided in one state still holds in the other. */
  boolean sameStage(JournalState other) {
    return era == other.era
        && Objects.equals(cutover, other.cutover)
        && Objects.equals(rollback, other.rollback)
        && Objects.equals(settling, other.settling);
  }
}
