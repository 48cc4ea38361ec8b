package dev.calve.core.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.status.Phase;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Layout;
import dev.calve.core.table.TableName;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DecisionTest {
  private static final Instant NOW = Instant.parse("2026-03-14T12:00:00Z");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          convert: in-place                      | HIVE        | a=b                | 5 | MIGRATE  |
          convert: in-place                      | HIVE        | a=b                | 2 |          | 3
          convert: in-place, quietFor: 0         | HIVE        | a=b                | -9 | MIGRATE |
          convert: in-place, mode: observe       | HIVE        | a=b                | 9 |          |
          convert: in-place, window: 13:00-14:00 | HIVE        | a=b                | 9 |          | 60
          convert: in-place                      | HIVE        | Calve.Skip=TRUE    | 9 |          |
          convert: in-place                      | ROLLED_BACK | a=b                | 9 |          |
          convert: in-place                      | CONVERTED   | a=b                | 9 |          |
          convert: never                         | HIVE        | a=b                | 9 |          |
          convert: in-place                      | CONVERTED   | table_type=ICEBERG | 9 |          |
          convert: in-place, window: 13:00-14:00 | CONVERTING  | table_type=ICEBERG | 0 | MIGRATE  |
          lateWrites: sync                       | CONVERTED   | table_type=ICEBERG | 0 | SYNC     |
          mirror: true                           | FINALIZED   | table_type=ICEBERG | 0 | MIRROR   |
          mirror: true                           | ICEBERG     | table_type=ICEBERG | 0 |          |
          mirror: true, mode: observe            | CONVERTED   | table_type=ICEBERG | 0 |          |
          mirror: true, lateWrites: sync         | CONVERTED   | table_type=ICEBERG | 0 | SYNC     |
          mirror: true, lateWrites: sync, window: 13:00-14:00 | CONVERTED | table_type=ICEBERG | 0 | MIRROR | 60
          convert: in-place, mirror: true        | HIVE        | calve.mirror-of=a.b | 9 |         |
          convert: in-place, notifyBefore: 3d    | HIVE        | a=b                | 9 | MIGRATE  |
          convert: in-place, requireReadyClients: true | HIVE  | a=b                | 9 |          | 1440
          convert: snapshot, requireReadyClients: true | HIVE  | a=b                | 9 | SNAPSHOT |
          convert: snapshot, cutover: auto, requireReadyClients: true | SHADOWING | a=b | 9 | SYNC | 1440
          finalizeAfter: 14d                     | CONVERTED   | table_type=ICEBERG | 0 | FINALIZE |
          finalizeAfter: 14d, mode: observe      | CONVERTED   | table_type=ICEBERG | 0 |          |
          finalizeAfter: 14d, window: 13:00-14:00 | CONVERTED  | table_type=ICEBERG | 0 |          | 60
          finalizeAfter: 14d, lateWrites: sync   | CONVERTED   | table_type=ICEBERG | 0 | SYNC     |
          finalizeAfter: 14d                     | ICEBERG     | table_type=ICEBERG | 0 |          |
          finalizeAfter: 14d                     | CONVERTED   | a=b                | 0 |          |
          convert: snapshot                      | HIVE        | a=b                | 9 | SNAPSHOT |
          convert: snapshot                      | SHADOWING   | a=b                | 9 | SYNC     |
          convert: snapshot, cutover: auto       | SHADOWING   | a=b                | 1 | SYNC     | 4
          convert: snapshot, cutover: auto       | SHADOWING   | a=b                | 9 | CUTOVER  |
          """)
  void decides(
      String rule, Phase phase, String property, int idleMinutes, Decision.Step step, Long wait) {
    String[] pair = property.split("=", -1);
    HiveTable entry =
        new HiveTable(
            TableName.parse("sales.orders"),
            "EXTERNAL_TABLE",
            false,
            null,
            "",
            new Layout(List.of(), "", "", "", Map.of(), List.of()),
            List.of(),
            Map.of(pair[0], pair[1]));
    Decision.TableFacts seen =
        new Decision.TableFacts(entry, phase, true, () -> NOW.minusSeconds(60L * idleMinutes));

    Decision decision =
        Decision.decide(Policy.parse("rules: [{tables: sales.*, " + rule + "}]", "p"), seen, NOW);

    assertThat(decision.step()).isEqualTo(step);
    assertThat(decision.notBefore()).isEqualTo(wait == null ? null : NOW.plusSeconds(60 * wait));
    assertThat(Decision.decide(Policy.NONE, seen, NOW).step()).isNull();
  }
}
