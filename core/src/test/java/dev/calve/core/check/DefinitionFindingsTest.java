package dev.calve.core.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.schema.Source;
import dev.calve.core.table.Column;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Layout;
import dev.calve.core.table.TableName;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each row differs from a plain table, which has no finding, in one thing. */
class DefinitionFindingsTest {
  @ParameterizedTest
  @CsvSource({
    "'',       false, int,            '', NO_LOCATION,       true",
    "s3://b/t, true,  int,            '', BECOMES_EXTERNAL,  false",
    "s3://b/t, false, array<char(3)>, '', CHAR_AS_STRING,    false",
    "s3://b/t, false, int,            c,  BUCKETING_DROPPED, false"
  })
  void aDefinitionRaisesItsFinding(
      String location, boolean managed, String type, String bucket, Code code, boolean blocks) {
    List<String> buckets = bucket.isEmpty() ? List.of() : List.of(bucket);
    Layout layout = new Layout(List.of(new Column("c", type, null)), "", "", "", Map.of(), buckets);
    HiveTable table =
        new HiveTable(
            new TableName("db", "t"),
            managed ? "MANAGED_TABLE" : "EXTERNAL_TABLE",
            managed,
            null,
            location,
            layout,
            List.of(),
            Map.of());

    List<Finding> findings = DefinitionChecks.of(Source.of(table));

    assertThat(findings).extracting(Finding::code).containsExactly(code);
    assertThat(Finding.anyBlocks(findings)).isEqualTo(blocks);
  }
}
