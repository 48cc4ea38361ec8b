package dev.calve.engine.model;

import static dev.calve.catalog.memory.InMemoryCatalog.Like.METASTORE;
import static dev.calve.engine.memory.FileTree.Like.HDFS;
import static dev.calve.engine.memory.FileTree.Like.S3;
import static dev.calve.engine.model.Command.MIGRATE;
import static dev.calve.engine.model.Command.ROLLBACK;
import static dev.calve.engine.model.Command.ROLLBACK_TO_CUTOVER;
import static dev.calve.engine.model.Command.SYNC;
import static dev.calve.engine.model.Command.WIDEN_COLUMN;
import static dev.calve.engine.model.Step.Ddl.DROP;
import static dev.calve.engine.model.Step.Ddl.STALE_ALTER;
import static dev.calve.engine.model.Step.HiveStatement.DROP_PARTITION;
import static dev.calve.engine.model.Step.HiveStatement.FOLLOW_ENTRY;
import static dev.calve.engine.model.Step.HiveStatement.INSERT;
import static dev.calve.engine.model.Step.IcebergStatement.APPEND;
import static dev.calve.engine.model.Step.IcebergStatement.COMPACT;
import static dev.calve.engine.model.Step.IcebergStatement.DELETE_ROW_COPY_ON_WRITE;
import static dev.calve.engine.model.Step.ask;
import static dev.calve.engine.model.Step.hive;
import static dev.calve.engine.model.Step.iceberg;
import static dev.calve.engine.model.Step.resume;
import static dev.calve.engine.model.Stop.Fate.DIE;
import static dev.calve.engine.model.Stop.Fate.PAUSE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.finding.Code;
import dev.calve.core.status.Phase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random sequences that once broke a promise, shortened. */
class ShortenedRunsTest extends Cases {
  @ParameterizedTest
  @MethodSource("all")
  void aLateFileInIcebergsFolderIsKeptOnce(Setup setup) {
    run = new Run(setup);

    then(ask(MIGRATE), hive(FOLLOW_ENTRY, "wed"), ask(ROLLBACK), ask(MIGRATE));
    then(hive(FOLLOW_ENTRY, "mon"), ask(ROLLBACK_TO_CUTOVER), ask(MIGRATE));

    assertThat(ids()).containsExactly(1, 2, 3, 4, 5, 6, 7, 8);
  }

  @Test
  void aRollbackThatDiedAfterItsSwapIsBelievedAfterHiveAddsAColumn() {
    then(ask(MIGRATE), iceberg(APPEND, "mon"), ask(ROLLBACK).until(DIE.after("roll back")));

    then(hive(Step.HiveStatement.ADD_COLUMN, ""));

    assertThat(run.world.status().phase()).isEqualTo(Phase.ROLLED_BACK);
  }

  @Test
  void aRevertBeforeTheJournalKnowsOfTheSwapIsReported() {
    then(ask(MIGRATE).until(DIE.after("cut over")), iceberg(APPEND, "wed"), STALE_ALTER);

    assertThat(blockers(then(ask(MIGRATE)))).containsExactly(Code.REVERTED_TO_HIVE);
    then(ask(SYNC));
    assertThat(ids()).hasSize(6);
  }

  @Test
  void aDroppedEntryThatIsHalfWayBackIsNeitherReadNorConvertedAsAnEmptyTable() {
    then(ask(MIGRATE), DROP, ask(SYNC).until(DIE.after("create shop.orders")));

    assertThat(entry().properties()).containsEntry("spark.sql.sources.provider", "iceberg");
    assertThat(blockers(then(ask(MIGRATE)))).isNotEmpty();
    then(ask(SYNC));
    assertThat(ids()).hasSize(4);
  }

  @Test
  void aLateFileIsNotLeftOutByTheRollbackThatWasPlannedBeforeIt() {
    then(
        ask(MIGRATE), ask(ROLLBACK).until(DIE.after("steps/")), hive(INSERT, "wed"), ask(ROLLBACK));

    assertThat(ids()).hasSize(6);
  }

  @Test
  void aRollbackOfAReinstatedEntryIsBelievedBeforeItIsJournaled() {
    then(
        ask(MIGRATE),
        iceberg(APPEND, "mon"),
        STALE_ALTER,
        ask(ROLLBACK).until(DIE.after("roll back")));

    assertThat(run.world.status().phase()).isEqualTo(Phase.ROLLED_BACK);
  }

  @Test
  void aSlowUndoReturnsNoFileThatALaterRollbackHasSuperseded() {
    run = new Run(new Setup(METASTORE, S3, true, true));
    then(
        ask(MIGRATE),
        iceberg(DELETE_ROW_COPY_ON_WRITE, "mon"),
        ask(ROLLBACK).until(DIE.after("superseded")));

    then(ask(SYNC).until(PAUSE.after("undone")), ask(ROLLBACK), resume());

    assertThat(ids()).containsExactly(2, 3, 4);
  }

  @Test
  void aSyncDoesNotTakeARollbacksFilesForLateOnes() {
    then(
        ask(MIGRATE),
        iceberg(APPEND, "mon"),
        ask(SYNC).until(PAUSE.before(Stop.LISTING + World.FOLDER + "/")));

    then(ask(ROLLBACK).until(DIE.before("roll back")), resume());

    assertThat(ids()).containsExactly(1, 2, 3, 4, 5, 6);
  }

  @ParameterizedTest
  @MethodSource("all")
  void aRollbackThatMovesAFileAfterItWasUndoneLeavesTheWayBackOpen(Setup setup) {
    run = new Run(setup);
    then(
        ask(MIGRATE),
        iceberg(DELETE_ROW_COPY_ON_WRITE, "mon"),
        ask(ROLLBACK).until(PAUSE.before("superseded")));

    then(ask(SYNC), resume());

    assertThat(then(ask(ROLLBACK)).phase()).isEqualTo(Phase.ROLLED_BACK);
  }

  @Test
  void theLastPartitionsDropJustBeforeTheSwapIsFollowed() {
    run = new Run(new Setup(METASTORE, HDFS, true, false));
    then(hive(DROP_PARTITION, "mon"), ask(MIGRATE).until(PAUSE.before("cut over")));

    then(hive(DROP_PARTITION, "tue"), resume());

    assertThat(ids()).isEmpty();
  }

  @Test
  void aLateFileUnderAnUnfinishedRollbackIsNotReadWithOtherColumns() {
    then(ask(MIGRATE), ask(WIDEN_COLUMN), ask(ROLLBACK).until(PAUSE.before("superseded")));

    then(hive(INSERT, "mon"), resume());

    assertThat(ids()).hasSize(6);
  }

  @Test
  void aRevertAmidARollbacksMovesIsNotTakenForANewTable() {
    then(ask(MIGRATE), iceberg(COMPACT, "mon"), ask(ROLLBACK).until(DIE.after("superseded")));

    then(Step.Ddl.STALE_ALTER_OF_A_PROPERTY, ask(SYNC));

    assertThat(ids()).containsExactly(1, 2, 3, 4);
    assertThat(entry().iceberg()).isTrue();
  }

  @Test
  void anUndoLeavesNoCopyOfALateFileInIcebergsFolder() {
    run = new Run(new Setup(METASTORE, S3, true, true));
    then(
        ask(MIGRATE),
        hive(FOLLOW_ENTRY, "mon"),
        ask(ROLLBACK_TO_CUTOVER).until(DIE.after(" to " + World.FOLDER + "/")));

    then(ask(ROLLBACK));

    assertThat(ids()).containsExactly(1, 2, 3, 4, 5, 6);
  }

  @Test
  void aRevertedEntryThatADropLeftWithoutPartitionsIsNotConvertedAnew() {
    then(ask(MIGRATE), DROP, ask(SYNC), STALE_ALTER);

    assertThat(blockers(then(ask(MIGRATE)))).containsExactly(Code.REVERTED_TO_HIVE);
  }

  @Test
  void aRollbackThatAnotherHasJournaledDoesNotGoOnToALaterConversion() {
    then(ask(MIGRATE), ask(ROLLBACK_TO_CUTOVER).until(PAUSE.after("roll back")));

    then(ask(MIGRATE), iceberg(APPEND, "wed"), resume());

    assertThat(ids()).containsExactly(1, 2, 3, 4, 5, 6);
  }

  @Test
  void aDroppedEntryThatIsHalfWayBackIsNotTakenForARollbacksWork() {
    then(ask(MIGRATE), ask(ROLLBACK).until(DIE.before("roll back")), DROP);

    then(ask(SYNC).until(DIE.after("create shop.orders")));

    assertThat(blockers(run.world.status())).containsExactly(Code.REVERTED_TO_HIVE);
  }

  @Test
  void aSecondRevertBringsBackTheSecondConversion() {
    then(
        ask(MIGRATE),
        STALE_ALTER,
        ask(MIGRATE).until(DIE.after("cut over")),
        iceberg(APPEND, "wed"));

    then(STALE_ALTER, ask(SYNC));

    assertThat(ids()).hasSize(6);
  }
}
