package dev.calve.core.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.schema.Source;
import dev.calve.core.table.Column;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Layout;
import dev.calve.core.table.TableName;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DefinitionChecksTest {
  private static List<Code> blockers(
      String type, String input, String column, Map<String, String> properties) {
    Layout layout =
        new Layout(List.of(new Column("c", column, null)), input, "", "", Map.of(), List.of());
    HiveTable table =
        new HiveTable(
            new TableName("db", "t"),
            type,
            false,
            null,
            "s3://b/t",
            layout,
            List.of(new Column("dt", "string", null)),
            properties);
    return DefinitionChecks.of(Source.of(table)).stream()
        .filter(Finding::blocks)
        .map(Finding::code)
        .toList();
  }

  @ParameterizedTest
  @CsvSource({
    "storage_handler, org.apache.hadoop.hive.hbase.HBaseStorageHandler, STORAGE_HANDLER",
    "spark.sql.sources.provider, delta, OTHER_TABLE_FORMAT",
    "projection.enabled, TRUE, PARTITION_PROJECTION",
    "calve.skip, true, OPTED_OUT"
  })
  void aPropertyCanRuleATableOut(String key, String value, Code code) {
    assertThat(blockers("EXTERNAL_TABLE", "", "int", Map.of(key, value))).containsExactly(code);
  }

  @Test
  void viewsAndIntervalsAreRefusedAndSymlinksAndUnionsAreNot() {
    assertThat(blockers("MATERIALIZED_VIEW", "", "int", Map.of())).containsExactly(Code.VIEW);
    assertThat(blockers("EXTERNAL_TABLE", "a.SymlinkTextInputFormat", "int", Map.of())).isEmpty();
    assertThat(blockers("EXTERNAL_TABLE", "", "array<uniontype<int,string>>", Map.of())).isEmpty();
    assertThat(blockers("EXTERNAL_TABLE", "", "uniontype<int,interval_day_time>", Map.of()))
        .containsExactly(Code.UNSUPPORTED_TYPE);
    assertThat(blockers("EXTERNAL_TABLE", "", "int", Map.of("transactional", "false"))).isEmpty();
  }

  @Test
  void onlyARiskCanBeAccepted() {
    List<Finding> found =
        List.of(
            Finding.blocker(Code.UNREGISTERED_PARTITIONS, "", ""),
            Finding.blocker(Code.DECIMAL_SCALE, "", ""));

    assertThat(Finding.accepting(found, Set.of(Code.values())))
        .filteredOn(Finding::blocks)
        .extracting(Finding::code)
        .containsExactly(Code.DECIMAL_SCALE);
    assertThatThrownBy(() -> Code.parseAccepted("decimal_scale"))
        .hasMessageContaining("cannot be accepted");
  }
}
