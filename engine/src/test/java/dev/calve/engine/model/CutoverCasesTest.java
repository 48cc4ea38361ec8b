package dev.calve.engine.model;

import static dev.calve.engine.model.Command.CUTOVER;
import static dev.calve.engine.model.Command.FINALIZE;
import static dev.calve.engine.model.Command.MIGRATE;
import static dev.calve.engine.model.Command.ROLLBACK;
import static dev.calve.engine.model.Command.SNAPSHOT;
import static dev.calve.engine.model.Command.SYNC;
import static dev.calve.engine.model.Command.VERIFY;
import static dev.calve.engine.model.Step.Ddl.DROP;
import static dev.calve.engine.model.Step.HiveStatement.COMMIT_WRITE;
import static dev.calve.engine.model.Step.HiveStatement.OPEN_WRITE;
import static dev.calve.engine.model.Step.HiveStatement.OVERWRITE;
import static dev.calve.engine.model.Step.IcebergStatement.APPEND;
import static dev.calve.engine.model.Step.IcebergStatement.COMPACT;
import static dev.calve.engine.model.Step.ask;
import static dev.calve.engine.model.Step.hive;
import static dev.calve.engine.model.Step.iceberg;
import static dev.calve.engine.model.Step.resume;
import static dev.calve.engine.model.Stop.Fate.PAUSE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.finding.Code;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No swap is blind, and what happens around it is reported. */
class CutoverCasesTest extends Cases {
  @Test
  void anOpenWriteBlocksTheSwapUntilItEnds() {
    assertThat(blockers(then(hive(OPEN_WRITE, "mon"), ask(MIGRATE))))
        .containsExactly(Code.WRITE_IN_PROGRESS);

    assertThat(then(hive(COMMIT_WRITE, ""), ask(MIGRATE)).phase()).isEqualTo(Phase.CONVERTED);
    assertThat(ids()).hasSize(6);
  }

  @Test
  void anAcceptedOpenWriteIsReportedWhenItLands() {
    then(hive(OPEN_WRITE, "mon"), ask(MIGRATE).accepting(), hive(COMMIT_WRITE, ""));

    assertThat(blockers(run.world.status())).containsExactly(Code.LATE_FILES);
    assertThat(blockers(then(ask(SYNC)))).isEmpty();
    assertThat(ids()).hasSize(6);
  }

  @Test
  void aWriterThatKeepsReplacingFilesBlocksTheSwap() {
    then(ask(MIGRATE).until(PAUSE.after("ConvertJob")));

    while (!run.last.ended) {
      then(hive(OVERWRITE, "mon"), new Step.Resume(PAUSE.after("ConvertJob")));
    }

    assertThat(blockers(run.last.answer)).containsExactly(Code.WRITER_ACTIVE);
    assertThat(entry().iceberg()).isFalse();
  }

  @Test
  void aLateOverwriteOfRowsThatIcebergHasMovedIsNotFollowed() {
    then(ask(MIGRATE), iceberg(COMPACT, "mon"), hive(OVERWRITE, "mon"));

    assertThat(blockers(then(ask(SYNC)))).contains(Code.LATE_OVERWRITE);
    assertThat(ids()).containsExactly(1, 2, 3, 4);
  }

  @Test
  void aMissingFileIsReported() {
    List<String> files = lake().hive.dataFiles(entry());
    then(ask(MIGRATE));

    lake().files.delete(files.get(0));

    assertThat(blockers(request(run.world.name, SYNC))).containsExactly(Code.MISSING_FILES);
  }

  @ParameterizedTest
  @ValueSource(strings = {"steps/", "create shop.orders_iceberg"})
  void aSnapshotThatACutoverOvertakesLeavesNoEntry(String write) {
    then(ask(SNAPSHOT).until(PAUSE.before(write)), ask(MIGRATE), resume());

    assertThat(lake().entries.find(run.world.snapshotName())).isEmpty();
  }

  @Test
  void aHiveTableHasNothingToCutOverVerifyOrFinalize() {
    assertThat(blockers(then(ask(CUTOVER)))).containsExactly(Code.NO_SNAPSHOT);
    assertThat(blockers(then(ask(VERIFY)))).containsExactly(Code.NOT_CONVERTED);
    assertThat(blockers(then(ask(FINALIZE)))).containsExactly(Code.NOT_CONVERTED);
  }

  @Test
  void aFinalizedTableHasNoWayBack() {
    TableStatus answer = then(ask(MIGRATE), ask(FINALIZE), ask(ROLLBACK));

    assertThat(blockers(answer)).containsExactly(Code.CANNOT_ROLL_BACK);
    assertThat(answer.canRollBack()).isFalse();
  }

  @Test
  void verifyAfterExpirySaysAtOnceThatItCannot() {
    then(ask(MIGRATE), ask(FINALIZE), iceberg(COMPACT, "mon"));
    lake().iceberg.table(run.world.name).expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();

    assertThat(codes(request(run.world.name, VERIFY))).contains(Code.CANNOT_VERIFY);
  }

  @Test
  void aDroppedEntryComesBackWithIcebergsWrites() {
    then(ask(MIGRATE), iceberg(APPEND, "wed"), DROP);

    assertThat(blockers(run.world.status())).containsExactly(Code.ENTRY_DROPPED);
    then(ask(SYNC));
    assertThat(ids()).hasSize(6);
  }
}
