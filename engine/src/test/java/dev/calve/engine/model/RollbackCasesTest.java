package dev.calve.engine.model;

import static dev.calve.catalog.memory.InMemoryCatalog.Like.METASTORE;
import static dev.calve.engine.memory.FileTree.Like.HDFS;
import static dev.calve.engine.model.Command.MIGRATE;
import static dev.calve.engine.model.Command.REUSE_COLUMN_NAME;
import static dev.calve.engine.model.Command.ROLLBACK;
import static dev.calve.engine.model.Command.ROLLBACK_TO_CUTOVER;
import static dev.calve.engine.model.Command.SYNC;
import static dev.calve.engine.model.Step.Ddl.STALE_ALTER;
import static dev.calve.engine.model.Step.HiveStatement.DROP_PARTITION;
import static dev.calve.engine.model.Step.HiveStatement.INSERT;
import static dev.calve.engine.model.Step.HiveStatement.MSCK_REPAIR;
import static dev.calve.engine.model.Step.HiveStatement.WRITE_BY_PATH;
import static dev.calve.engine.model.Step.IcebergStatement.APPEND;
import static dev.calve.engine.model.Step.IcebergStatement.APPEND_TO_BRANCH;
import static dev.calve.engine.model.Step.IcebergStatement.COMPACT;
import static dev.calve.engine.model.Step.IcebergStatement.DELETE_PARTITION;
import static dev.calve.engine.model.Step.IcebergStatement.DELETE_ROW_COPY_ON_WRITE;
import static dev.calve.engine.model.Step.IcebergStatement.DELETE_ROW_MERGE_ON_READ;
import static dev.calve.engine.model.Step.ask;
import static dev.calve.engine.model.Step.hive;
import static dev.calve.engine.model.Step.iceberg;
import static dev.calve.engine.model.Step.resume;
import static dev.calve.engine.model.Stop.Fate.DIE;
import static dev.calve.engine.model.Stop.Fate.FAIL;
import static dev.calve.engine.model.Stop.Fate.PAUSE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.finding.Code;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.Column;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A rolled-back table is an ordinary Hive table, whoever works on it meanwhile. */
class RollbackCasesTest extends Cases {
  @ParameterizedTest
  @MethodSource("partitioned")
  void deletedRowsDoNotReturn(Setup setup) {
    run = new Run(setup);
    then(
        ask(MIGRATE),
        iceberg(DELETE_PARTITION, "mon"),
        iceberg(DELETE_PARTITION, "tue"),
        ask(ROLLBACK));

    then(hive(INSERT, "mon"), hive(MSCK_REPAIR, ""));

    assertThat(ids()).containsExactly(5, 6);
  }

  @ParameterizedTest
  @MethodSource("partitioned")
  void aRewrittenPartitionsOldRowsDoNotReturn(Setup setup) {
    run = new Run(setup);
    then(ask(MIGRATE), iceberg(DELETE_ROW_COPY_ON_WRITE, "mon"), ask(ROLLBACK));

    then(hive(DROP_PARTITION, "mon"), hive(INSERT, "mon"));

    // An external table keeps a dropped partition's files, as its twin would.
    assertThat(ids()).isEqualTo(setup.managed() ? List.of(3, 4, 5, 6) : List.of(2, 3, 4, 5, 6));
  }

  @ParameterizedTest
  @MethodSource("all")
  void aJobThatWritesIntoTheUsualFolderIsRead(Setup setup) {
    run = new Run(setup);
    then(ask(MIGRATE), iceberg(APPEND, "mon"), ask(ROLLBACK), hive(WRITE_BY_PATH, "mon"));

    assertThat(ids()).containsExactly(1, 2, 3, 4, 5, 6, 7, 8);
  }

  @Test
  void aManagedTableCanBeDroppedAndCreatedAgain() {
    run = new Run(new Setup(METASTORE, HDFS, false, true));
    then(ask(MIGRATE), iceberg(DELETE_ROW_MERGE_ON_READ, ""), ask(ROLLBACK));

    lake().hive.drop(entry());

    assertThat(lake().files.stat(World.FOLDER)).isEmpty();
  }

  @Test
  void aSupersededFileIsMovedAsideAndTheOthersStay() {
    List<String> before = lake().hive.dataFiles(entry());
    byte[] monday = lake().files.read(before.get(0)).orElseThrow();

    then(ask(MIGRATE), iceberg(DELETE_ROW_COPY_ON_WRITE, "mon"), ask(ROLLBACK));

    assertThat(lake().hive.dataFiles(entry()))
        .contains(before.get(1))
        .doesNotContain(before.get(0));
    assertThat(lake().files.walk(World.FOLDER + "-calve/shop.orders/superseded"))
        .filteredOn(file -> !file.folder())
        .extracting(file -> lake().files.read(file.location()).orElseThrow())
        .containsExactly(monday);
  }

  @Test
  void aBranchsRowsBlockUntilAccepted() {
    TableStatus refused = then(ask(MIGRATE), iceberg(APPEND_TO_BRANCH, "mon"), ask(ROLLBACK));

    assertThat(blockers(refused)).containsExactly(Code.UNMERGED_BRANCH);
    assertThat(then(ask(ROLLBACK).accepting()).phase()).isEqualTo(Phase.ROLLED_BACK);
  }

  @ParameterizedTest
  @EnumSource(
      names = {
        "ADD_COLUMN",
        "RENAME_COLUMN",
        "DROP_COLUMN",
        "WIDEN_COLUMN",
        "CHANGE_SPEC_AND_REWRITE"
      })
  void anEvolutionIsKept(Command evolution) {
    assertThat(then(ask(MIGRATE), ask(evolution)).canRollBack()).isTrue();

    assertThat(then(iceberg(APPEND, "mon"), ask(ROLLBACK)).phase()).isEqualTo(Phase.ROLLED_BACK);
  }

  @Test
  void aDroppedColumnsValuesDoNotReturnUnderItsName() {
    then(ask(MIGRATE), ask(Command.DROP_COLUMN), ask(REUSE_COLUMN_NAME), ask(ROLLBACK));

    assertThat(entry().layout().columns()).extracting(Column::name).containsExactly("id", "a", "b");
    assertThat(lake().rows(run.world.name)).hasSize(4).noneMatch(row -> row.containsKey("b"));
  }

  @Test
  void toTheCutoverListsWhatItDiscards() {
    TableStatus answer =
        then(
            ask(MIGRATE),
            iceberg(APPEND, "wed"),
            iceberg(DELETE_PARTITION, "mon"),
            ask(ROLLBACK_TO_CUTOVER));

    assertThat(codes(answer)).contains(Code.WRITES_DISCARDED);
    assertThat(ids()).containsExactly(1, 2, 3, 4);
  }

  @Test
  void aPartitionWhoseFolderHoldsOtherRowsStaysAside() {
    then(hive(WRITE_BY_PATH, "wed"), ask(MIGRATE), iceberg(APPEND, "wed"));

    assertThat(codes(then(ask(ROLLBACK)))).contains(Code.ROLLBACK_UNSETTLED);
    assertThat(codes(run.world.status())).contains(Code.ROLLBACK_UNSETTLED);
    assertThat(ids()).containsExactly(1, 2, 3, 4, 7, 8);
  }

  @Test
  void anUnfinishedRollbackIsReported() {
    then(ask(MIGRATE), iceberg(COMPACT, "mon"), ask(ROLLBACK).until(DIE.before("roll back")));

    assertThat(codes(run.world.status())).contains(Code.ROLLBACK_UNFINISHED);
  }

  @ParameterizedTest
  @MethodSource("partitioned")
  void anUnfinishedRollbackGivesWayToALaterCommit(Setup setup) {
    run = new Run(setup);
    then(ask(MIGRATE), iceberg(COMPACT, "mon"), ask(ROLLBACK).until(DIE.before("roll back")));

    then(iceberg(DELETE_ROW_COPY_ON_WRITE, "mon"), ask(ROLLBACK));

    assertThat(ids()).containsExactly(2, 3, 4);
  }

  @Test
  void appendsDuringARollbackAreCaughtUpWith() {
    then(ask(MIGRATE), iceberg(APPEND, "mon"), ask(ROLLBACK).until(PAUSE.after("RestoreJob")));

    then(
        iceberg(APPEND, "tue"), new Step.Resume(PAUSE.after("RestoreJob")), iceberg(APPEND, "wed"));

    assertThat(then(resume()).phase()).isEqualTo(Phase.ROLLED_BACK);
    assertThat(ids()).hasSize(10);
  }

  @Test
  void aWriterThatNeverPausesIsNamed() {
    then(ask(MIGRATE), iceberg(APPEND, "mon"), ask(ROLLBACK).until(PAUSE.after("RestoreJob")));

    while (!run.last.ended) {
      then(iceberg(APPEND, "tue"), new Step.Resume(PAUSE.after("RestoreJob")));
    }

    assertThat(blockers(run.last.answer)).containsExactly(Code.WRITER_ACTIVE);
    assertThat(then(ask(ROLLBACK)).phase()).isEqualTo(Phase.ROLLED_BACK);
  }

  @ParameterizedTest
  @MethodSource("partitioned")
  void theSlowerOfTwoRollbacksLeavesTheLiveHiveTableAlone(Setup setup) {
    run = new Run(setup);
    then(
        ask(MIGRATE),
        iceberg(DELETE_PARTITION, "mon"),
        ask(ROLLBACK).until(PAUSE.before("drop partition")));

    then(ask(ROLLBACK), hive(INSERT, "mon"), hive(INSERT, "wed"), resume());

    assertThat(ids()).containsExactly(3, 4, 5, 6, 7, 8);
  }

  @Test
  void aRevertAfterAFailedRollbackIsNotTakenForItsEnd() {
    then(
        ask(MIGRATE),
        ask(ROLLBACK).until(FAIL.before("roll back")),
        iceberg(APPEND, "wed"),
        STALE_ALTER);

    assertThat(blockers(run.world.status())).contains(Code.REVERTED_TO_HIVE);
    then(ask(SYNC));
    assertThat(ids()).containsExactly(1, 2, 3, 4, 5, 6);
  }
}
