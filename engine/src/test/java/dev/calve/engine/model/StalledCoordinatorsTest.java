package dev.calve.engine.model;

import static dev.calve.catalog.memory.InMemoryCatalog.Like.GLUE;
import static dev.calve.catalog.memory.InMemoryCatalog.Like.METASTORE;
import static dev.calve.engine.memory.FileTree.Like.HDFS;
import static dev.calve.engine.memory.FileTree.Like.S3;
import static dev.calve.engine.model.Command.CHANGE_SPEC_AND_REWRITE;
import static dev.calve.engine.model.Command.MIGRATE;
import static dev.calve.engine.model.Command.ROLLBACK;
import static dev.calve.engine.model.Command.ROLLBACK_TO_CUTOVER;
import static dev.calve.engine.model.Command.SNAPSHOT;
import static dev.calve.engine.model.Command.SYNC;
import static dev.calve.engine.model.Step.Ddl.DROP;
import static dev.calve.engine.model.Step.Ddl.RENAME;
import static dev.calve.engine.model.Step.Ddl.STALE_ALTER_OF_A_PROPERTY;
import static dev.calve.engine.model.Step.HiveStatement.FOLLOW_ENTRY;
import static dev.calve.engine.model.Step.HiveStatement.INSERT;
import static dev.calve.engine.model.Step.HiveStatement.OVERWRITE;
import static dev.calve.engine.model.Step.IcebergStatement.COMPACT;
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
import org.junit.jupiter.api.Test;

/** One coordinator stands still while another takes the table further, and then carries on. */
class StalledCoordinatorsTest extends Cases {
  @Test
  void aLateDeleteOnS3DestroysNoFileThatAnUndoHasReturned() {
    run = new Run(new Setup(METASTORE, S3, false, true));
    then(
        ask(MIGRATE),
        iceberg(COMPACT, "mon"),
        ask(ROLLBACK).until(PAUSE.before("delete " + World.FOLDER + "/part-1")));

    then(
        ask(ROLLBACK).until(PAUSE.after("delete " + World.FOLDER + "/part-2")),
        ask(SYNC),
        resume(),
        resume());

    assertThat(then(ask(ROLLBACK_TO_CUTOVER)).phase()).isEqualTo(Phase.ROLLED_BACK);
    assertThat(ids()).containsExactly(1, 2, 3, 4);
  }

  @Test
  void aFileThatIsReturnedToARenamedTableIsNoLateWrite() {
    run = new Run(new Setup(GLUE, S3, true, false));
    then(
        ask(MIGRATE),
        iceberg(DELETE_ROW_COPY_ON_WRITE, "mon"),
        ask(ROLLBACK).until(PAUSE.before("delete " + World.FOLDER + "/day")));

    then(RENAME, ask(SYNC), resume());

    assertThat(blockers(run.world.status())).isEmpty();
  }

  @Test
  void aRollbackSurvivesAChangeOfSpecDuringItsRewrite() {
    then(
        ask(MIGRATE),
        iceberg(DELETE_ROW_MERGE_ON_READ, "tue"),
        ask(ROLLBACK).until(PAUSE.before("run RewriteJob")));

    assertThat(then(ask(CHANGE_SPEC_AND_REWRITE), resume()).phase()).isEqualTo(Phase.ROLLED_BACK);
  }

  @Test
  void aLateNoteOfARenamedTablesRollbackKeepsItsNewSnapshot() {
    then(ask(MIGRATE), RENAME, ask(ROLLBACK).until(PAUSE.before("shop.renamed/records/steps")));

    then(ask(ROLLBACK), ask(SNAPSHOT), resume());

    assertThat(run.world.status().phase()).isEqualTo(Phase.SHADOWING);
  }

  @Test
  void aDroppedTableComesBackUnderOneNameOnly() {
    then(
        ask(MIGRATE), DROP, ask(SYNC).until(PAUSE.before("create shop.orders")), ask(SYNC), RENAME);

    assertThat(blockers(then(resume()))).containsExactly(Code.RENAMED);
  }

  @Test
  void aRollbackDoesNotFinishUnderAReinstatement() {
    run = new Run(new Setup(GLUE, HDFS, false, false));
    then(
        ask(MIGRATE),
        iceberg(DELETE_ROW_MERGE_ON_READ, "mon"),
        ask(ROLLBACK).until(PAUSE.after("superseded")));

    then(STALE_ALTER_OF_A_PROPERTY, ask(SYNC).until(PAUSE.before("cut over")), resume(), resume());

    assertThat(ids()).containsExactly(1, 2, 4);
  }

  @Test
  void anOverwriteDuringASyncIsNotTakenForLostFiles() {
    run = new Run(new Setup(METASTORE, HDFS, true, false));
    then(
        ask(MIGRATE),
        iceberg(DELETE_ROW_COPY_ON_WRITE, "mon"),
        STALE_ALTER_OF_A_PROPERTY,
        hive(INSERT, "wed"));

    then(ask(SYNC).until(PAUSE.before("run ConvertJob")), hive(OVERWRITE, "mon"));

    assertThat(blockers(then(resume()))).contains(Code.LATE_OVERWRITE);
  }

  @Test
  void aCutOverKeepsTheFilesOfASecondSnapshotThatIsAboutToBeRegistered() {
    then(
        ask(MIGRATE).until(PAUSE.before("cut over")),
        ask(SNAPSHOT).until(PAUSE.before("create shop.orders_iceberg")),
        ask(SNAPSHOT));

    then(resume(), new Step.Resume(DIE.before("unregister")));

    assertThat(ids()).containsExactly(1, 2, 3, 4);
  }

  @Test
  void aSlowSyncCommitsNoFileThatARollbackHasMovedAway() {
    run = new Run(new Setup(GLUE, S3, true, true));
    then(ask(MIGRATE), hive(FOLLOW_ENTRY, "tue"), ask(SYNC).until(PAUSE.before("commit")));

    then(ask(ROLLBACK_TO_CUTOVER).until(FAIL.after("to " + World.FOLDER + "/day")), resume());

    assertThat(ids()).containsExactly(1, 2, 3, 4, 5, 6);
  }
}
