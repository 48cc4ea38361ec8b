package dev.calve.service.reconcile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.policy.Policy;
import dev.calve.core.policy.Standing;
import dev.calve.core.request.Action;
import dev.calve.core.status.HistoryEntry;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Layout;
import dev.calve.core.table.TableName;
import dev.calve.core.warehouse.Readiness;
import dev.calve.service.store.Hint;
import dev.calve.service.store.TableStore.StoredTable;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The decision alone: no database, engine or thread. */
class PolicyEvaluatorTest {
  private static final Instant NOW = Instant.parse("2026-03-14T09:30:00Z");
  private static final TableName TABLE = TableName.parse("a.b");

  private StoredTable stored;
  private Instant nextCutover;
  private int listings;
  private List<HistoryEntry> history = List.of();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "convert: in-place | HIVE | | MIGRATE | QUEUED | false",
        "convert: in-place, mode: observe | HIVE | | | HIVE | false",
        "convert: in-place, window: '22:00-23:00' | HIVE | | | QUEUED | false",
        "convert: in-place | ROLLED_BACK | ROLLBACK_UNSETTLED | | ROLLED_BACK | false",
        "convert: in-place | BLOCKED | REVERTED_TO_HIVE | | BLOCKED | true",
        "convert: snapshot | SHADOWING | | SYNC | SHADOWING | false",
        "convert: snapshot, cutover: auto | SHADOWING | | CUTOVER | SHADOWING | false",
        "convert: in-place | CONVERTED | LATE_FILES | | CONVERTED | true",
        "convert: in-place, lateWrites: sync | CONVERTED | LATE_FILES | SYNC | CONVERTED | false",
        "convert: in-place, partitionBy: [id] | CONVERTED | | EVOLVE | CONVERTED | false",
        "convert: in-place, partitionBy: [id] | CONVERTED | ROLLBACK_UNFINISHED | | CONVERTED | true"
      })
  void decides(String rule, Phase phase, Code finding, Action action, Phase shown, boolean alarm) {
    ReconcileResult result = evaluate(rule, phase, finding, Hint.SWEPT);

    assertThat(result.work() == null ? null : result.work().request().action()).isEqualTo(action);
    assertThat(result.status().phase()).isEqualTo(shown);
    assertThat(result.alarm()).isEqualTo(alarm);
    assertThat(listings).isLessThanOrEqualTo(phase == Phase.CONVERTED ? 0 : 1);
  }

  @Test
  void atTheDailyLimitASnapshotIsOnlySynced() {
    nextCutover = NOW.plusSeconds(60);

    ReconcileResult result =
        evaluate("convert: snapshot, cutover: auto", Phase.SHADOWING, null, Hint.SWEPT);

    assertThat(result.work().request().action()).isEqualTo(Action.SYNC);
    assertThat(result.again()).isEqualTo(nextCutover);
  }

  @Test
  void theSameWorkIsRepeatedOnlyAfterAChangeThatTheFingerprintCanMiss() {
    String attempt = evaluate("convert: in-place", Phase.HIVE, null, Hint.SWEPT).work().attempt();
    stored =
        new StoredTable(
            "",
            false,
            0,
            "",
            attempt,
            NOW.plusSeconds(1),
            Instant.EPOCH,
            Readiness.READY,
            null,
            null);

    assertThat(evaluate("convert: in-place", Phase.HIVE, null, Hint.CHANGED).work()).isNull();
    assertThat(evaluate("convert: in-place", Phase.HIVE, null, Hint.REARRANGED).work()).isNotNull();
  }

  @Test
  void aFinalizeThatTheJournalLacksIsFinished() {
    history = List.of(new HistoryEntry(NOW, Phase.CONVERTED, ""));
    assertThat(
            evaluate("finalizeAfter: 1d", Phase.FINALIZED, null, Hint.SWEPT)
                .work()
                .request()
                .action())
        .isEqualTo(Action.FINALIZE);

    history = List.of(history.get(0), new HistoryEntry(NOW, Phase.FINALIZED, ""));
    assertThat(evaluate("finalizeAfter: 1d", Phase.FINALIZED, null, Hint.SWEPT).work()).isNull();
  }

  private ReconcileResult evaluate(String rule, Phase phase, Code finding, Hint hint) {
    Policy policy = Policy.parse("rules: [{tables: a.b, %s}]".formatted(rule).getBytes(UTF_8), "p");
    boolean iceberg = phase == Phase.CONVERTED || phase == Phase.FINALIZED;
    Layout layout = new Layout(List.of(), "", "", "", Map.of(), List.of());
    HiveTable entry =
        new HiveTable(
            TABLE,
            "TABLE",
            false,
            "etl",
            "",
            layout,
            List.of(),
            iceberg ? Map.of("table_type", "ICEBERG") : Map.of());
    TableStatus status =
        TableStatus.of("default", entry, NOW)
            .withPhase(phase)
            .withRollBack(iceberg)
            .withHistory(1, NOW, history)
            .withFindings(finding == null ? List.of() : List.of(Finding.blocker(finding, "", "")));
    Observation seen = new Observation(entry, status, policy.ruleFor(TABLE).orElseThrow(), null);
    Supplier<Instant> lastWrite =
        () -> {
          listings++;
          return Instant.EPOCH;
        };
    return new PolicyEvaluator(
            seen, stored, Standing.unknown(NOW), NOW, lastWrite, request -> status)
        .evaluate(policy, hint, nextCutover);
  }
}
