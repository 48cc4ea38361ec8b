package dev.calve.engine.model;

import static dev.calve.catalog.memory.InMemoryCatalog.Like.GLUE;
import static dev.calve.catalog.memory.InMemoryCatalog.Like.METASTORE;
import static dev.calve.engine.memory.FileTree.Like.S3;
import static dev.calve.engine.model.Command.CHANGE_SPEC_AND_REWRITE;
import static dev.calve.engine.model.Command.CUTOVER;
import static dev.calve.engine.model.Command.FINALIZE;
import static dev.calve.engine.model.Command.MIGRATE;
import static dev.calve.engine.model.Command.ROLLBACK;
import static dev.calve.engine.model.Command.ROLLBACK_TO_CUTOVER;
import static dev.calve.engine.model.Command.SNAPSHOT;
import static dev.calve.engine.model.Command.SYNC;
import static dev.calve.engine.model.Step.Ddl.DROP;
import static dev.calve.engine.model.Step.Ddl.STALE_ALTER;
import static dev.calve.engine.model.Step.HiveStatement.INSERT;
import static dev.calve.engine.model.Step.HiveStatement.OVERWRITE;
import static dev.calve.engine.model.Step.IcebergStatement.APPEND;
import static dev.calve.engine.model.Step.IcebergStatement.COMPACT;
import static dev.calve.engine.model.Step.IcebergStatement.DELETE_PARTITION;
import static dev.calve.engine.model.Step.IcebergStatement.DELETE_ROW_MERGE_ON_READ;
import static dev.calve.engine.model.Step.ask;
import static dev.calve.engine.model.Step.hive;
import static dev.calve.engine.model.Step.iceberg;
import static dev.calve.engine.model.Stop.Fate.DIE;
import static dev.calve.engine.model.Stop.Fate.FAIL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.calve.catalog.memory.Writes;
import dev.calve.core.CalveException;
import dev.calve.core.request.Request;
import dev.calve.core.status.Phase;
import dev.calve.engine.api.ProgressListener;
import dev.calve.engine.memory.Lake;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each command, cut off at each of its writes and then run again; and each without its lease. */
class EachWriteTest {
  private static final List<Setup> SETUPS =
      List.of(Setup.USUAL, new Setup(GLUE, S3, true, false), new Setup(METASTORE, S3, false, true));

  private static final List<Step> CHANGED =
      List.of(
          ask(MIGRATE),
          iceberg(DELETE_ROW_MERGE_ON_READ, "mon"),
          iceberg(DELETE_PARTITION, "tue"),
          iceberg(APPEND, "wed"));

  private record Case(String title, List<Step> before, Command command, Phase end) {
    @Override
    public String toString() {
      return title;
    }
  }

  static Stream<Arguments> cases() {
    return Stream.of(
            new Case("migrate", List.of(), MIGRATE, Phase.CONVERTED),
            new Case("snapshot", List.of(), SNAPSHOT, Phase.SHADOWING),
            new Case(
                "sync a snapshot",
                List.of(ask(SNAPSHOT), hive(OVERWRITE, "mon")),
                SYNC,
                Phase.SHADOWING),
            new Case(
                "cutover", List.of(ask(SNAPSHOT), hive(INSERT, "wed")), CUTOVER, Phase.CONVERTED),
            new Case(
                "sync late files",
                List.of(ask(MIGRATE), hive(INSERT, "wed")),
                SYNC,
                Phase.CONVERTED),
            new Case(
                "sync a reverted entry",
                List.of(ask(MIGRATE), iceberg(APPEND, "wed"), STALE_ALTER),
                SYNC,
                Phase.CONVERTED),
            new Case(
                "sync a dropped entry",
                List.of(ask(MIGRATE), iceberg(APPEND, "wed"), DROP),
                SYNC,
                Phase.CONVERTED),
            new Case("evolve", CHANGED, CHANGE_SPEC_AND_REWRITE, Phase.CONVERTED),
            new Case("rollback", CHANGED, ROLLBACK, Phase.ROLLED_BACK),
            new Case(
                "rollback after a commit",
                List.of(
                    ask(MIGRATE),
                    iceberg(COMPACT, "mon"),
                    ask(ROLLBACK).until(DIE.before("roll back")),
                    iceberg(APPEND, "mon")),
                ROLLBACK,
                Phase.ROLLED_BACK),
            new Case("rollback to the cut-over", CHANGED, ROLLBACK_TO_CUTOVER, Phase.ROLLED_BACK),
            new Case("finalize", CHANGED, FINALIZE, Phase.FINALIZED))
        .flatMap(one -> SETUPS.stream().map(setup -> Arguments.of(one, setup)));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void askingAgainFinishesTheJob(Case one, Setup setup) {
    int writes = writes(one, setup).size();

    assertThat(writes).isPositive();
    IntStream.range(0, writes)
        .parallel()
        .forEach(
            passed -> {
              cutOff(one, setup, new Stop(DIE, false, "", passed));
              cutOff(one, setup, new Stop(FAIL, true, "", passed));
            });
  }

  private static void cutOff(Case one, Setup setup, Stop stop) {
    try (Run run = new Run(setup)) {
      one.before().forEach(run::then);
      run.then(ask(one.command()).until(stop));
      assertThat(run.last.disturbed).isTrue();
      assertThat(run.then(ask(one.command())).phase()).as(run::log).isEqualTo(one.end());
      if (one.end() == Phase.ROLLED_BACK) {
        run.logged(run::finish);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("cases")
  void withoutItsLeaseItChangesNoCatalogEntry(Case one, Setup setup) {
    try (Run run = new Run(setup)) {
      one.before().forEach(run::then);
      Lake lake = run.world.lake;
      List<String> written = new ArrayList<>();
      Writes watched = (what, write) -> written.add(what);
      ProgressListener expired =
          new ProgressListener() {
            @Override
            public void beforeCommit() {
              throw CalveException.unavailable("The lease has expired.", null);
            }
          };
      Request request = one.command().request(run.world.name, false, false);

      assertThatThrownBy(
              () -> lake.engine(watched, Writes.DIRECT, folder -> {}).run(request, expired))
          .hasMessageContaining("The lease has expired.");
      assertThat(written).isEmpty();
    }
  }

  private static List<String> writes(Case one, Setup setup) {
    try (Run run = new Run(setup)) {
      one.before().forEach(run::then);
      run.then(ask(one.command()));
      return run.last.writes;
    }
  }
}
