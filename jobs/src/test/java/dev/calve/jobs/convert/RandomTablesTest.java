package dev.calve.jobs.convert;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.finding.Code;
import dev.calve.core.job.ConvertJob;
import dev.calve.core.request.VerifyLevel;
import dev.calve.core.table.Partition;
import dev.calve.jobs.Warehouse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Whatever the schema, the values, the format and the partitioning, the result holds the rows that
 * were written.
 */
@Tag("external")
class RandomTablesTest {
  private static final List<String> FORMATS =
      List.of("parquet", "orc", "avro", "parquet", "orc", "json");

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("calve.seeds", 24));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void sourceAndResultAreEqual(int seed, @TempDir Path folder) {
    RandomValues random = new RandomValues(new Random(seed * 7919L));
    String format = FORMATS.get(seed % FORMATS.size());
    StructType drawn = random.struct(3 + random.random().nextInt(8), 2);
    // Spark cannot read its own small integers back from Avro.
    StructType columns =
        format.equals("avro")
            ? (StructType)
                DataType.fromJson(drawn.json().replaceAll("\"(byte|short)\"", "\"integer\""))
            : drawn;
    StructType keys = new StructType();
    for (int key = random.random().nextInt(3); key > 0; key--) {
      keys = keys.add("key" + key, random.key());
    }
    StructType all = columns.merge(keys, true);
    Warehouse table = new Warehouse(folder, format, ddl(columns), ddl(keys));
    if (!format.equals("parquet") && !format.equals("orc")) {
      table.dataSource(format, all);
    }

    List<Row> written = new ArrayList<>();
    for (int partition = keys.isEmpty() ? 1 : 2; partition > 0; partition--) {
      List<Object> values =
          Arrays.stream(keys.fields()).map(key -> random.value(key.dataType())).toList();
      Path location =
          table.partition(
              keys.isEmpty() ? "" : "p" + partition,
              values.stream().map(RandomTablesTest::text).toArray(String[]::new));
      List<Row> rows =
          Stream.generate(() -> random.row(columns))
              .limit(1 + random.random().nextInt(30))
              .toList();
      SparkSession writer = Warehouse.SPARK.newSession();
      writer.conf().set("spark.sql.parquet.writeLegacyFormat", random.random().nextBoolean());
      writer
          .conf()
          .set(
              "spark.sql.parquet.outputTimestampType",
              random.oneOf(List.of("INT96", "TIMESTAMP_MICROS", "TIMESTAMP_MILLIS")));
      writer
          .conf()
          .set(
              "spark.sql.parquet.datetimeRebaseModeInWrite",
              random.oneOf(List.of("LEGACY", "CORRECTED")));
      writer
          .conf()
          .set(
              "spark.sql.avro.datetimeRebaseModeInWrite",
              random.oneOf(List.of("LEGACY", "CORRECTED")));
      writer.createDataFrame(rows, columns).write().format(format).save(location.toString());
      rows.forEach(
          row ->
              written.add(
                  RowFactory.create(
                      Stream.concat(
                              IntStream.range(0, row.size()).mapToObj(row::get), values.stream())
                          .toArray())));
    }

    ConvertJob.Result result =
        table.convert(
            Warehouse.options(true, seed % 2 == 0 ? VerifyLevel.FULL : VerifyLevel.SAMPLE),
            Safeguards.ALL);

    Dataset<Row> read = Warehouse.read(result);
    Dataset<Row> respelled =
        read.select(
            Arrays.stream(all.fields())
                .map(f -> functions.col(f.name()).cast(f.dataType()).as(f.name()))
                .toArray(org.apache.spark.sql.Column[]::new));
    assertThat(Warehouse.lines(respelled))
        .isEqualTo(Warehouse.lines(Warehouse.SPARK.createDataFrame(written, all)));
    assertThat(result.evidence().rows()).isEqualTo(written.size());
    assertThat(result.findings())
        .as("a rule, not the trial read, should find each cause")
        .noneMatch(finding -> finding.code() == Code.READS_DIFFERENTLY);
  }

  /** In lower case, as a metastore keeps it. */
  static String ddl(StructType struct) {
    return Arrays.stream(struct.fields())
        .map(f -> f.name() + ":" + f.dataType().catalogString())
        .collect(Collectors.joining(","))
        .toLowerCase(Locale.ROOT);
  }

  static String text(Object value) {
    return value == null ? Partition.NULL_VALUE : value.toString();
  }
}
