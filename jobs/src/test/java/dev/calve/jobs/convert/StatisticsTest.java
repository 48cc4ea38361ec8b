package dev.calve.jobs.convert;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.request.VerifyLevel;
import dev.calve.jobs.Warehouse;
import dev.calve.jobs.evolve.FrozenTable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Conversions;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The manifests hold what the footers reliably do. */
class StatisticsTest {
  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc"})
  void boundsAndCountsLandOnTheirColumns(String format, @TempDir Path folder) throws IOException {
    Warehouse source =
        new Warehouse(
            folder,
            format,
            "n:bigint,s:struct<text:string>,d:decimal(9,2),day:date,at:timestamp,x:double,nan:double,absent:int",
            "");
    SparkSession writer = Warehouse.SPARK.newSession();
    writer.conf().set("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS");
    writer
        .sql(
            """
        SELECT * FROM VALUES
          (1.50, named_struct('Text', 'abcdefghijklmnopqrs'), -3, DATE '2024-01-01', TIMESTAMP '2024-01-01 00:00:00.000001', 0.5D, double('NaN')),
          (NULL, named_struct('Text', 'b'), 7, DATE '2024-01-02', TIMESTAMP '2024-01-01 00:00:00.000002', 2.5D, 1D)
        AS v(d, s, n, day, at, x, nan)""")
        .coalesce(1)
        .write()
        .format(format)
        .save(source.partition("").toString());

    Table table =
        FrozenTable.open(
            Warehouse.ENVIRONMENT,
            source
                .convert(Warehouse.options(false, VerifyLevel.FULL), Safeguards.ALL)
                .staged()
                .metadata());

    try (CloseableIterable<FileScanTask> tasks = table.newScan().includeColumnStats().planFiles()) {
      DataFile file = tasks.iterator().next().file();
      assertThat(bounds(table, file.lowerBounds()))
          .isEqualTo(
              Map.of(
                  "n",
                  "-3",
                  "s.text",
                  "abcdefghijklmnop",
                  "d",
                  "1.50",
                  "day",
                  "19723",
                  "at",
                  "1704067200000001",
                  "x",
                  "0.5"));
      assertThat(bounds(table, file.upperBounds()))
          .isEqualTo(
              Map.of(
                  "n",
                  "7",
                  "s.text",
                  "b",
                  "d",
                  "1.50",
                  "day",
                  "19724",
                  "at",
                  "1704067200000002",
                  "x",
                  "2.5"));
      assertThat(file.nullValueCounts()).containsEntry(1, 0L).containsEntry(3, 1L);
      assertThat(file.columnSizes()).containsKey(1);
      assertThat(file.splitOffsets()).hasSize(1);
    }
  }

  private static Map<String, String> bounds(Table table, Map<Integer, ByteBuffer> bounds) {
    Map<String, String> shown = new HashMap<>();
    bounds.forEach(
        (id, bytes) ->
            shown.put(
                table.schema().findColumnName(id),
                Conversions.<Object>fromByteBuffer(table.schema().findType(id), bytes).toString()));
    return shown;
  }
}
