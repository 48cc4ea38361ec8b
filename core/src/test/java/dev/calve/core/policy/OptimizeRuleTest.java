package dev.calve.core.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.status.Optimization;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Layout;
import dev.calve.core.table.TableName;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptimizeRuleTest {
  private static final Instant NOW = Instant.parse("2024-03-10T12:00:00Z");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          optimize: true                      | never                | 9 | OPTIMIZE |
          optimize: true                      | 2024-03-09T12:00:00Z | 9 | OPTIMIZE |
          optimize: true                      | 2024-03-10T11:00:00Z | 9 |          | 23
          optimize: true                      | never                | 0 |          |
          optimize: false                     | never                | 9 |          |
          optimize: true, mode: observe       | never                | 9 |          |
          optimize: true, window: 13:00-14:00 | never                | 9 |          | 1
          optimize: true, mirror: true        | never                | 9 | MIRROR   |
          optimize: true, finalizeAfter: 14d  | 2024-03-10T11:00:00Z | 9 | FINALIZE |
          """)
  void optimizesAtMostDailyAndHoldsUpNothing(
      String rule, String last, long files, Decision.Step step, Long waitHours) {
    HiveTable entry =
        new HiveTable(
            TableName.parse("sales.orders"),
            "EXTERNAL_TABLE",
            false,
            null,
            "",
            new Layout(List.of(), "", "", "", Map.of(), List.of()),
            List.of(),
            Map.of("table_type", "ICEBERG", Optimization.PROPERTY, last));
    TableStatus planned =
        TableStatus.of("default", entry, NOW)
            .withOptimization(new Optimization(null, files, files, 1, 0, 0, 0));
    Decision.TableFacts seen =
        new Decision.TableFacts(
            entry,
            Phase.CONVERTED,
            false,
            false,
            () -> NOW,
            request -> planned,
            Standing.unknown(Instant.EPOCH));

    Decision decision =
        Decision.decide(Policy.parse("rules: [{tables: sales.*, " + rule + "}]", "p"), seen, NOW);

    assertThat(decision.step()).isEqualTo(step);
    assertThat(decision.notBefore())
        .isEqualTo(waitHours == null ? null : NOW.plusSeconds(3600 * waitHours));
  }
}
