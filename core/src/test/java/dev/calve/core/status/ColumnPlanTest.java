package dev.calve.core.status;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.Json;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnPlanTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          tinyint       | int          | int           | integer                     | false
          decimal(9,2)  | decimal(9,2) | decimal(9,2)  | decimal(9,2)                | false
          timestamp     | timestamp    | timestamp_ntz | timestamp(6)                | true
          timestamp     | timestamptz  | timestamp     | timestamp(6) with time zone | false
          timestamp_ntz | timestamp    | timestamp_ntz | timestamp(6)                | false
          array<struct<long:timestamp>> | list<struct<long:timestamp>> | array<struct<long:timestamp_ntz>> | array(row(long timestamp(6))) | true
          map<char(2),bigint> | map<string,long> | map<string,bigint> | map(varchar,bigint) | false
          """)
  void aStoredColumnGetsTheEnginesTypes(
      String hive, String iceberg, String spark, String trino, boolean losesZone) {
    Plan.ColumnPlan column =
        Json.read(
            Json.text(Map.of("name", "c", "hiveType", hive, "icebergType", iceberg)),
            Plan.ColumnPlan.class);

    assertThat(column).isEqualTo(new Plan.ColumnPlan("c", hive, iceberg, spark, trino));
    assertThat(column.losesZoneInSpark()).isEqualTo(losesZone);
  }
}
