package dev.calve.core.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.calve.core.Json;
import dev.calve.core.evolve.Evolution;
import dev.calve.core.evolve.EvolutionPlan;
import dev.calve.core.evolve.Grain;
import dev.calve.core.evolve.Refine;
import dev.calve.core.request.Action;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.TableName;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EvolutionKeysTest {
  private static final String POLICY =
      """
      rules:
        - tables: logs.*
          partitionBy: [day(ts), bucket(16, id)]
          refine: {column: ts, to: hour, whenPartitionsExceed: 10GiB}
          rewriteOldData: true
          columns:
            add:
              price: decimal(10,2)
            drop: [legacy]
            rename: {usr: user_id}
            retype: [id=long]
            move: {user_id: first}
      """;

  private static Evolution read(String policy) {
    return Policy.parse(policy, "policy.yaml").rules().get(0).evolution();
  }

  @Test
  void readsEveryKey() {
    assertThat(read(POLICY))
        .isEqualTo(
            new Evolution(
                List.of("price=decimal(10,2)"),
                List.of("legacy"),
                List.of("usr=user_id"),
                List.of("id=long"),
                List.of("user_id=first"),
                "day(ts), bucket(16, id)",
                true,
                new Refine("ts", Grain.HOUR, 10L << 30, 32L << 20),
                "Rule 1 (logs.*)"));
    assertThat(read("rules: [{tables: a.b, convert: in-place}]")).isNull();
    assertThat(read("rules: [{tables: a.b, partitionBy: []}]").spec()).contains(List.of());
  }

  @Test
  void readsTheSameAsWindowsSavesIt() {
    String saved =
        "\uFEFF"
            + POLICY
                .replace("\n", "\r\n")
                .replace("hour", "HOUR")
                .replace("10GiB", "10 gib")
                .replace("partitionBy", "PartitionBy");
    assertThat(read(saved)).isEqualTo(read(POLICY));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "mode: enforce | 1 | EVOLVE | Rule 1 (a.b) says to rewrite 1 file (1 B): big days.",
        "mode: enforce | 0 | | Rule 1 (a.b) has nothing to change: big days.",
        "mode: observe | 1 | | Rule 1 (a.b) would rewrite 1 file (1 B), but only observes: big days.",
        "window: 22:00-23:00 | 1 | | Rule 1 (a.b) will rewrite 1 file (1 B) in its window, 22:00-23:00 UTC: big days."
      })
  void evolutionHeedsModeAndWindow(String key, long files, Decision.Step step, String reason) {
    HiveTable entry =
        new HiveTable(
            TableName.parse("a.b"),
            "EXTERNAL_TABLE",
            false,
            null,
            "",
            null,
            List.of(),
            Map.of("table_type", "ICEBERG"));
    TableStatus planned =
        TableStatus.of("default", entry, Instant.EPOCH)
            .withEvolution(
                new EvolutionPlan(List.of(), "Rule 1 (a.b): big days", List.of(), files, files));
    Policy policy = Policy.parse("rules: [{tables: a.b, rewriteOldData: true, " + key + "}]", "p");

    Decision decision =
        Decision.decide(
            policy,
            new Decision.TableFacts(
                entry,
                Phase.ICEBERG,
                false,
                false,
                null,
                request -> planned,
                Standing.unknown(Instant.EPOCH)),
            Instant.EPOCH);

    assertThat(decision.step()).isEqualTo(step);
    assertThat(decision.reason()).isEqualTo(reason);
  }

  @Test
  void survivesTheServicesQueue() {
    Request request =
        Request.of(TableName.parse("a.b"), Action.MIGRATE, Options.DEFAULTS)
            .withEvolution(read(POLICY));
    assertThat(Json.read(Json.text(request), Request.class)).isEqualTo(request);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "day(ts) | week(ts) | line 3: partitionBy: 'week' is not a transform",
        "[day(ts), bucket(16, id)] | '' | line 3: partitionBy needs a list",
        "day(ts) | dt | line 4: refine: partitionBy must hold the grain to start from",
        "10GiB | 10 | line 4: whenPartitionsExceed: '10' is not a size",
        "to: hour | to: minute | line 4: to: 'minute' is not one of",
        "decimal(10,2) | money | line 8: add: 'money' is not a type",
        "[legacy] | [Price] | both dropped and made",
        "[legacy] | [user_id] | both dropped and made",
        "{usr: user_id} | {usr: a, USR: b} | line 10: duplicate key 'USR'"
      })
  void aMistakeNamesItsLine(String good, String bad, String message) {
    assertThatThrownBy(() -> read(POLICY.replace(good, bad))).hasMessageContaining(message);
  }
}
