package dev.calve.service.reconcile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.policy.Policy;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Layout;
import dev.calve.core.table.TableName;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ObservationTest {
  private static final String RULE =
      "{tables: a.b, convert: in-place, partitionBy: [day(ts)], window: '22:00-06:00 UTC', sourceZone: Europe/Berlin, accept: [WRITE_IN_PROGRESS, SNAPSHOT_WRITTEN]}";

  @Test
  void theFingerprintIsTheSameInEveryProcessAndWhereverTheRuleStands() {
    assertThat(basis(RULE))
        .isEqualTo(basis("{tables: x.*, convert: never}, " + RULE))
        .isEqualTo("85a67c7e-66a7-3ce8-b600-4a4502aa8d22");
  }

  @Test
  void everyKeyOfARuleChangesTheFingerprint() {
    assertThat(
            Stream.of(
                    "mode: enforce",
                    "mode: observe",
                    "allowRewrite: true",
                    "verify: full",
                    "quietFor: 1m",
                    "lateWrites: sync",
                    "cutover: auto",
                    "window: '01:00-02:00'",
                    "accept: [SNAPSHOT_WRITTEN]",
                    "timestamps: timestamp",
                    "sourceZone: Asia/Tokyo",
                    "root: /lake",
                    "partitionBy: [id]",
                    "partitionBy: [day(ts)]")
                .map(key -> basis("{tables: a.b, convert: snapshot, %s}".formatted(key))))
        .doesNotHaveDuplicates();
  }

  private static String basis(String rules) {
    TableName name = TableName.parse("a.b");
    Layout layout = new Layout(List.of(), "", "", "", Map.of(), List.of());
    HiveTable entry = new HiveTable(name, "TABLE", false, "etl", "", layout, List.of(), Map.of());
    Policy policy = Policy.parse(("rules: [" + rules + "]").getBytes(UTF_8), "policy");
    return new Observation(
            entry,
            TableStatus.of("default", entry, Instant.EPOCH),
            policy.ruleFor(name).orElseThrow(),
            null)
        .basis();
  }
}
