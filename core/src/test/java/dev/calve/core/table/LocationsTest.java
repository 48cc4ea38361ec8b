package dev.calve.core.table;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LocationsTest {
  @ParameterizedTest
  @CsvSource({
    "s3a://b/t/x, s3://b/t/, true",
    "/w/t/x, file:///w/t, true",
    "file:/w/other/../t//x, file:/w/t, true",
    "s3://b/t, s3://b, true",
    "s3://b/t-calve/x, s3://b/t, false",
    "hdfs://a/t/x, hdfs://b/t, false"
  })
  void withinSeesThroughSpellings(String location, String folder, boolean within) {
    assertThat(Locations.within(location, folder)).isEqualTo(within);
  }

  @ParameterizedTest
  @CsvSource({
    "sales.*, Sales.Orders, true",
    "*.tmp_?, a.tmp_1, true",
    "sales.*_old, sales.orders, false",
    "s*, x.y, false"
  })
  void globsMatchWholeNames(String glob, String name, boolean matches) {
    assertThat(
            TablePattern.parse(glob.contains(".") ? glob : glob + ".*")
                .matches(TableName.parse(name)))
        .isEqualTo(matches);
  }
}
