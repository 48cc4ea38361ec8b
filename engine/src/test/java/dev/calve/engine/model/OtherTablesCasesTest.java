package dev.calve.engine.model;

import static dev.calve.engine.model.Command.FINALIZE;
import static dev.calve.engine.model.Command.MIGRATE;
import static dev.calve.engine.model.Command.ROLLBACK;
import static dev.calve.engine.model.Command.SNAPSHOT;
import static dev.calve.engine.model.Command.SYNC;
import static dev.calve.engine.model.Step.Ddl.CREATE_UNDER_OLD_NAME;
import static dev.calve.engine.model.Step.Ddl.RENAME;
import static dev.calve.engine.model.Step.IcebergStatement.APPEND;
import static dev.calve.engine.model.Step.IcebergStatement.DELETE_ROW_COPY_ON_WRITE;
import static dev.calve.engine.model.Step.ask;
import static dev.calve.engine.model.Step.iceberg;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.calve.catalog.memory.Writes;
import dev.calve.core.finding.Code;
import dev.calve.core.request.Action;
import dev.calve.core.request.Calendar;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.request.Timestamps;
import dev.calve.core.request.VerifyLevel;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.engine.api.ProgressListener;
import dev.calve.engine.memory.InMemoryStorage;
import dev.calve.engine.memory.Lake;
import dev.calve.storage.StoredFile;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** No other table is harmed. */
class OtherTablesCasesTest extends Cases {
  @ParameterizedTest
  @MethodSource("partitioned")
  void finalizeSparesANewTableUnderTheOldName(Setup setup) {
    run = new Run(setup);

    TableStatus answer = then(ask(MIGRATE), RENAME, CREATE_UNDER_OLD_NAME, ask(FINALIZE));

    assertThat(answer.phase()).isEqualTo(Phase.FINALIZED);
    assertThat(lake().rows(World.FIRST_NAME)).hasSize(1);
  }

  @ParameterizedTest
  @MethodSource("partitioned")
  void aRollbackSparesANewTableUnderTheOldName(Setup setup) {
    run = new Run(setup);

    then(ask(MIGRATE), RENAME, CREATE_UNDER_OLD_NAME, iceberg(APPEND, "wed"), ask(ROLLBACK));

    assertThat(entry().iceberg()).isFalse();
    assertThat(lake().rows(World.FIRST_NAME)).hasSize(1);
  }

  @Test
  void aRenamedTableRollsBackUnderItsNewName() {
    then(ask(MIGRATE), RENAME, iceberg(APPEND, "wed"), ask(ROLLBACK));

    assertThat(entry().iceberg()).isFalse();
    assertThat(lake().entries.find(World.FIRST_NAME)).isEmpty();
  }

  @Test
  void theOldNameIsNotBroughtBack() {
    then(ask(MIGRATE), RENAME);

    assertThat(blockers(request(World.FIRST_NAME, SYNC))).contains(Code.RENAMED);
    assertThat(lake().entries.find(World.FIRST_NAME)).isEmpty();
  }

  @Test
  void aNewTableDoesNotShareARenamedTablesRecord() {
    then(ask(MIGRATE), RENAME);
    lake().hive.create(World.FIRST_NAME, World.FOLDER, false, true, Columns.FIRST.list());

    assertThat(blockers(request(World.FIRST_NAME, MIGRATE))).contains(Code.RECORD_IN_USE);
    assertThat(lake().entries.table(World.FIRST_NAME).iceberg()).isFalse();
  }

  @Test
  void finalizeLeavesSharedFilesToTheirOtherTable() {
    then(ask(MIGRATE));
    lake()
        .hive
        .create(
            TableName.parse("shop.monday"),
            World.FOLDER + "/day=mon",
            false,
            false,
            Columns.FIRST.list());

    assertThat(blockers(request(run.world.name, FINALIZE))).containsExactly(Code.FILES_SHARED);
  }

  @Test
  void aRollbackMovesNoFileThatAnotherTableReads() {
    TableName monday = TableName.parse("shop.monday");
    then(ask(MIGRATE), iceberg(DELETE_ROW_COPY_ON_WRITE, "mon"));
    lake().hive.create(monday, World.FOLDER + "/day=mon", false, false, Columns.FIRST.list());

    assertThat(codes(then(ask(ROLLBACK)))).contains(Code.ROLLBACK_UNSETTLED);
    assertThat(lake().rows(monday)).extracting(Row::id).containsExactly(1, 2);
  }

  @Test
  void anotherTablesDamagedRecordStopsAFinalizeAndNoRollback() {
    TableName other = TableName.parse("shop.other");
    String folder = Lake.WAREHOUSE + "/shop.db/other";
    lake().hive.create(other, folder, false, false, Columns.FIRST.list());
    request(other, MIGRATE);
    lake().files.walk(folder + "-calve").stream()
        .filter(file -> file.name().equals("build.json"))
        .forEach(
            file ->
                new InMemoryStorage(lake().files, Writes.DIRECT, listed -> {})
                    .write(file.location(), new byte[] {'?'}));
    then(ask(MIGRATE), iceberg(APPEND, "wed"));

    assertThatThrownBy(() -> request(run.world.name, FINALIZE)).hasMessageContaining("is damaged");
    assertThat(then(ask(ROLLBACK)).phase()).isEqualTo(Phase.ROLLED_BACK);
  }

  @Test
  void aSnapshotTakesNoOtherTablesName() {
    run.world.createBystander(run.world.snapshotName(), World.FOLDER + "_iceberg");

    assertThat(blockers(request(run.world.name, SNAPSHOT))).containsExactly(Code.NAME_TAKEN);
    assertThat(lake().rows(run.world.snapshotName())).hasSize(1);
  }

  @Test
  void aRootInsideTheTableIsRefused() {
    List<StoredFile> before = lake().files.walk(World.FOLDER);
    Options inside =
        new Options(
            false,
            VerifyLevel.SAMPLE,
            Set.of(),
            Timestamps.AUTO,
            null,
            Calendar.AUTO,
            World.FOLDER + "/calve");

    TableStatus answer =
        lake()
            .engine()
            .run(Request.of(run.world.name, Action.MIGRATE, inside), ProgressListener.NONE);

    assertThat(blockers(answer)).containsExactly(Code.UNSAFE_ROOT);
    assertThat(lake().files.walk(World.FOLDER)).isEqualTo(before);
  }
}
