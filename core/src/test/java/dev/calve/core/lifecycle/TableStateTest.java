package dev.calve.core.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.request.Action;
import dev.calve.core.request.Calendar;
import dev.calve.core.request.LifecycleOptions;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.request.Timestamps;
import dev.calve.core.request.VerifyLevel;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class TableStateTest {
  private static final TableName TABLE = TableName.parse("sales.orders");
  private static final Finding REVERTED = StateFindings.REVERTED;

  /**
   * A state, its phase, and what it decides for assess, migrate, verify, snapshot, sync, cutover,
   * rollback, finalize, evolve, explain, mirror, optimize and reclaim: an operation, "-" for
   * nothing to do, "!" and the code of a refusal, or "?" for no such table.
   */
  private record Row(TableState state, Phase phase, String decisions) {}

  private static final String HIVE =
      "ASSESS CONVERT !NOT_CONVERTED CREATE_SNAPSHOT !NO_SNAPSHOT !NO_SNAPSHOT - !NOT_CONVERTED !NOT_ICEBERG EXPLAIN !NOT_CONVERTED !NOT_ICEBERG !NOT_FINALIZED";

  private static final List<Row> ROWS =
      List.of(
          new Row(new TableState.Hive(), Phase.HIVE, HIVE),
          new Row(new TableState.Building(), Phase.CONVERTING, HIVE),
          new Row(
              new TableState.Stopped(List.of(Finding.blocker(Code.VIEW, "", ""))),
              Phase.BLOCKED,
              HIVE),
          new Row(
              new TableState.Stopped(List.of(TableStatus.failure("The disk is full."))),
              Phase.FAILED,
              HIVE),
          new Row(new TableState.RolledBack(), Phase.ROLLED_BACK, HIVE),
          new Row(
              new TableState.Snapshotted(),
              Phase.SHADOWING,
              "ASSESS CONVERT VERIFY SYNC_SNAPSHOT SYNC_SNAPSHOT CONVERT - !NOT_CONVERTED !NOT_ICEBERG EXPLAIN !NOT_CONVERTED !NOT_ICEBERG !NOT_FINALIZED"),
          new Row(
              new TableState.Swapped(),
              Phase.CONVERTING,
              "- COMPLETE_CUTOVER VERIFY COMPLETE_CUTOVER COMPLETE_CUTOVER COMPLETE_CUTOVER COMPLETE_CUTOVER COMPLETE_CUTOVER !NOT_ICEBERG EXPLAIN COMPLETE_CUTOVER !NOT_ICEBERG !NOT_FINALIZED"),
          new Row(
              new TableState.Converted(true),
              Phase.CONVERTED,
              "- - VERIFY - REPAIR - ROLL_BACK FINALIZE EVOLVE EXPLAIN MIRROR OPTIMIZE !NOT_FINALIZED"),
          new Row(
              new TableState.Finalizing(),
              Phase.FINALIZED,
              "- - VERIFY - FEED - !CANNOT_ROLL_BACK FINALIZE EVOLVE EXPLAIN MIRROR OPTIMIZE !NOT_FINALIZED"),
          new Row(
              new TableState.Finalized(),
              Phase.FINALIZED,
              "- - VERIFY - FEED - !CANNOT_ROLL_BACK - EVOLVE EXPLAIN MIRROR OPTIMIZE RECLAIM"),
          new Row(
              new TableState.RollingBack(false, false),
              Phase.CONVERTED,
              "- - !ROLLBACK_UNFINISHED - UNDO_ROLLBACK - FINISH_ROLLBACK !ROLLBACK_UNFINISHED !ROLLBACK_UNFINISHED !ROLLBACK_UNFINISHED !ROLLBACK_UNFINISHED !ROLLBACK_UNFINISHED !ROLLBACK_UNFINISHED"),
          new Row(
              new TableState.RollingBack(false, true),
              Phase.CONVERTED,
              "- - !ROLLBACK_UNFINISHED - UNDO_ROLLBACK - UNDO_ROLLBACK !ROLLBACK_UNFINISHED !ROLLBACK_UNFINISHED !ROLLBACK_UNFINISHED !ROLLBACK_UNFINISHED !ROLLBACK_UNFINISHED !ROLLBACK_UNFINISHED"),
          new Row(
              new TableState.RollingBack(true, false),
              Phase.CONVERTED,
              "- - !ROLLBACK_UNFINISHED - UNDO_ROLLBACK - UNDO_ROLLBACK UNDO_ROLLBACK !ROLLBACK_UNFINISHED !ROLLBACK_UNFINISHED !ROLLBACK_UNFINISHED !ROLLBACK_UNFINISHED !ROLLBACK_UNFINISHED"),
          new Row(
              new TableState.Restored(),
              Phase.ROLLED_BACK,
              "ASSESS JOURNAL_ROLLBACK !NOT_CONVERTED JOURNAL_ROLLBACK JOURNAL_ROLLBACK JOURNAL_ROLLBACK JOURNAL_ROLLBACK JOURNAL_ROLLBACK !NOT_ICEBERG EXPLAIN !NOT_CONVERTED !NOT_ICEBERG !NOT_FINALIZED"),
          new Row(
              new TableState.Unsettled(new TableState.RolledBack()),
              Phase.ROLLED_BACK,
              "ASSESS CONVERT !NOT_CONVERTED CREATE_SNAPSHOT SETTLE !NO_SNAPSHOT SETTLE !NOT_CONVERTED !NOT_ICEBERG EXPLAIN !NOT_CONVERTED !NOT_ICEBERG !NOT_FINALIZED"),
          new Row(
              new TableState.Reverted(REVERTED, true, true, new TableState.Hive()),
              Phase.BLOCKED,
              "!REVERTED_TO_HIVE !REVERTED_TO_HIVE !REVERTED_TO_HIVE !REVERTED_TO_HIVE REINSTATE !REVERTED_TO_HIVE REINSTATE !REVERTED_TO_HIVE !NOT_ICEBERG EXPLAIN !REVERTED_TO_HIVE !NOT_ICEBERG !NOT_FINALIZED"),
          new Row(
              new TableState.Reverted(REVERTED, false, false, new TableState.Hive()),
              Phase.BLOCKED,
              "ASSESS CONVERT !NOT_CONVERTED CREATE_SNAPSHOT !REVERTED_TO_HIVE !NO_SNAPSHOT !REVERTED_TO_HIVE !NOT_CONVERTED !NOT_ICEBERG EXPLAIN !REVERTED_TO_HIVE !NOT_ICEBERG !NOT_FINALIZED"),
          new Row(
              new TableState.Mirror("sales.source"),
              Phase.HIVE,
              "- - - - - - - - !NOT_ICEBERG EXPLAIN - - -"),
          new Row(
              new TableState.Away(false),
              Phase.CONVERTING,
              "!MOVE_UNFINISHED FINISH_MOVE !MOVE_UNFINISHED FINISH_MOVE FINISH_MOVE FINISH_MOVE FINISH_MOVE FINISH_MOVE FINISH_MOVE !MOVE_UNFINISHED FINISH_MOVE FINISH_MOVE FINISH_MOVE"),
          new Row(new TableState.Away(true), Phase.BLOCKED, "!TARGET_LOST ".repeat(13)),
          new Row(
              new TableState.Dropped(), Phase.BLOCKED, "? ? ? ? REINSTATE ? REINSTATE ? ? ? ? ? ?"),
          new Row(
              new TableState.MetadataLost(false),
              Phase.CONVERTED,
              "- - - - RESTORE_DEFINITION - RESTORE_DEFINITION - !METADATA_LOST !METADATA_LOST !METADATA_LOST !METADATA_LOST !METADATA_LOST"),
          new Row(
              new TableState.MetadataLost(true),
              Phase.CONVERTED,
              "- - - - !CANNOT_ROLL_BACK - !CANNOT_ROLL_BACK - !METADATA_LOST !METADATA_LOST !METADATA_LOST !METADATA_LOST !METADATA_LOST"),
          new Row(
              new TableState.OtherIceberg(null),
              Phase.ICEBERG,
              "- - !NOT_CONVERTED - - - !NOT_CONVERTED - EVOLVE EXPLAIN !NOT_CONVERTED OPTIMIZE !NOT_CONVERTED"),
          new Row(
              new TableState.OtherIceberg("sales.source"),
              Phase.ICEBERG,
              "- - !NOT_CONVERTED - - - !NOT_CONVERTED - !NOT_ICEBERG EXPLAIN !NOT_CONVERTED !NOT_ICEBERG !NOT_CONVERTED"));

  static Stream<Arguments> pairs() {
    List<Action> actions = List.of(Action.values());
    return ROWS.stream()
        .flatMap(
            row ->
                actions.stream()
                    .map(
                        action ->
                            Arguments.of(
                                row.state(),
                                action,
                                row.decisions().split(" ", -1)[actions.indexOf(action)])));
  }

  @ParameterizedTest
  @MethodSource("pairs")
  void eachStateDecidesEachRequest(TableState state, Action action, String decision) {
    assertThat(word(state.next(Request.of(TABLE, action, Options.DEFAULTS)))).isEqualTo(decision);
  }

  @ParameterizedTest
  @MethodSource("pairs")
  void aDryRunReachesOnlyStepsThatReadOrHaveADryRunOfTheirOwn(TableState state, Action action) {
    assertThat(word(state.next(new Request(TABLE, action, Options.DEFAULTS, true))))
        .matches(
            "[-?]|!.*|ASSESS|VERIFY|EXPLAIN|EVOLVE|ROLL_BACK|SETTLE|FINALIZE|MIRROR|OPTIMIZE|RECLAIM|FEED");
  }

  @Test
  void eachStateHasItsPhase() {
    assertThat(ROWS).allSatisfy(row -> assertThat(row.state().phase()).isEqualTo(row.phase()));
  }

  @Test
  void everyStateHasARow() {
    assertThat(ROWS.stream().map(row -> row.state().getClass().getSimpleName()).distinct())
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(TableState.class.getDeclaredClasses())
                .filter(Class::isRecord)
                .map(Class::getSimpleName)
                .toList());
  }

  @Test
  void acceptingARevertConvertsTheHiveTableAnew() {
    Options accepting =
        new Options(
            false,
            VerifyLevel.SAMPLE,
            Set.of(Code.REVERTED_TO_HIVE),
            Timestamps.AUTO,
            null,
            Calendar.AUTO,
            null);

    assertThat(
            new TableState.Reverted(REVERTED, true, true, new TableState.Hive())
                .next(Request.of(TABLE, Action.MIGRATE, accepting)))
        .isEqualTo(new Next.Run(Operation.CONVERT));
  }

  @Test
  void aRollbackToTheCutOverFinishesOnlyItsOwnKind() {
    Request toCutover =
        Request.of(TABLE, Action.ROLLBACK, Options.DEFAULTS)
            .withLifecycle(new LifecycleOptions(null, false, true));

    assertThat(word(new TableState.RollingBack(false, true).next(toCutover)))
        .isEqualTo("FINISH_ROLLBACK");
    assertThat(word(new TableState.RollingBack(false, false).next(toCutover)))
        .isEqualTo("UNDO_ROLLBACK");
  }

  private static String word(Next next) {
    if (next instanceof Next.Run run) {
      return run.operation().name();
    }
    if (next instanceof Next.Refuse refuse) {
      return "!" + refuse.blocker().code();
    }
    return next instanceof Next.Done ? "-" : "?";
  }
}
