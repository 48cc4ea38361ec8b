package dev.calve.jobs.convert;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.calve.core.Json;
import dev.calve.core.finding.Code;
import dev.calve.core.job.ConvertJob;
import dev.calve.jobs.Warehouse;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructField;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Converts seeded tables, and compares rows and filtered reads with stock Spark on the untouched
 * source. The properties {@code tables.count} and {@code tables.seed} give their number and the
 * first seed.
 */
@Tag("external")
class GeneratedTablesTest {
  private static final List<String> KINDS =
      List.of(
          "parquet",
          "orc",
          "avro",
          "spark parquet",
          "spark orc",
          "spark avro",
          "spark json",
          "csv",
          Warehouse.DELIMITED,
          Warehouse.DELIMITED,
          Warehouse.DELIMITED,
          Warehouse.OPEN_CSV,
          Warehouse.REGEX);

  private static final int FILTERS = 3;

  static IntStream seeds() {
    int first = Integer.getInteger("tables.seed", 0);
    return IntStream.range(first, first + Integer.getInteger("tables.count", 26));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theResultAnswersAsSparkDoesOnTheSource(int seed, @TempDir Path folder) throws IOException {
    RandomValues random = new RandomValues(new Random(seed * 0x9E3779B97F4A7C15L));
    String kind = KINDS.get(seed % KINDS.size());
    Warehouse table =
        kind.equals("csv") || kind.contains(".")
            ? new RandomTextTable(random).make(folder, kind)
            : new RandomWrittenTable(random)
                .make(folder, kind.replace("spark ", ""), kind.startsWith("spark "));
    Dataset<Row> source = StockSpark.table("generated_" + seed, table);
    List<Row> rows = rowsOrSkip(source);

    ConvertJob.Result result = table.convert(Code.ONLY_NULLS, Code.UNREGISTERED_PARTITIONS);

    Dataset<Row> iceberg = Warehouse.read(result);
    // A local copy has no statistics to go by, and so gives each filter's true answer.
    Dataset<Row> truth = source.sparkSession().createDataFrame(rows, source.schema());
    List<Column> filters = filters(random, source, rows);
    List<JsonNode> actual = answers(iceberg, source, filters);
    List<JsonNode> expected = answers(truth, source, filters);
    List<JsonNode> lost = without(expected, actual);
    List<JsonNode> gained = without(actual, expected);
    if (!lost.isEmpty() || !gained.isEmpty()) {
      // Spark's filters on the source decide. They see bytes that are no UTF-8, which the copy does
      // not, and may be misled by a referenced file's statistics.
      List<JsonNode> today = answers(source, source, filters);
      lost.retainAll(without(today, actual));
      gained.retainAll(without(actual, today));
    }
    assertThat(Stream.of(lost, gained).map(some -> some.stream().limit(3).toList()))
        .as("the first rows lost and gained by the filters %s on %s", filters, table.table())
        .containsOnly(List.of());
  }

  private static List<JsonNode> without(List<JsonNode> rows, List<JsonNode> others) {
    List<JsonNode> rest = new ArrayList<>(rows);
    others.forEach(rest::remove);
    return rest;
  }

  private static List<Row> rowsOrSkip(Dataset<Row> source) {
    try {
      return source.collectAsList();
    } catch (Exception e) {
      return Assumptions.abort("Stock Spark cannot read this table: " + e.getMessage());
    }
  }

  private static List<Column> filters(RandomValues random, Dataset<Row> source, List<Row> rows) {
    List<Column> filters = new ArrayList<>(List.of(lit(true)));
    for (int i = 0; i < FILTERS && !rows.isEmpty(); i++) {
      StructField field = random.oneOf(List.of(source.schema().fields()));
      Object value = random.oneOf(rows).getAs(field.name());
      Column column = col(field.name());
      filters.add(
          value == null || field.dataType().catalogString().contains("<")
              ? random.oneOf(List.of(column.isNull(), column.isNotNull()))
              : random.oneOf(
                  List.of(
                      column.equalTo(value),
                      column.gt(value),
                      column.leq(value),
                      column.notEqual(value))));
    }
    return filters;
  }

  /**
   * The rows that each filter leaves, after the filter's number, in the source's types. Maps have
   * no order.
   */
  private static List<JsonNode> answers(
      Dataset<Row> table, Dataset<Row> source, List<Column> filters) {
    SparkSession.setActiveSession(table.sparkSession());
    return Warehouse.lines(
            IntStream.range(0, filters.size())
                .mapToObj(
                    number ->
                        table
                            .where(filters.get(number))
                            .select(
                                Stream.concat(
                                        Stream.of(lit(number).as("filter")),
                                        Stream.of(source.schema().fields())
                                            .map(field -> shown(field).as(field.name())))
                                    .toArray(Column[]::new)))
                .reduce(Dataset::union)
                .orElseThrow())
        .stream()
        .map(line -> Json.read(line, JsonNode.class))
        .toList();
  }

  private static Column shown(StructField field) {
    return col(field.name()).cast(field.dataType());
  }
}
