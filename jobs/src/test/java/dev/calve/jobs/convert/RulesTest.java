package dev.calve.jobs.convert;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.Units;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.job.ConvertJob;
import dev.calve.core.request.Calendar;
import dev.calve.core.request.Options;
import dev.calve.core.request.Timestamps;
import dev.calve.core.request.VerifyLevel;
import dev.calve.jobs.Warehouse;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.Metadata;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each cause for rewriting is found by its rule, and without the rule, by verification. */
class RulesTest {
  /** A table whose one file is a query's result, written with some of Spark's settings. */
  private record Trap(
      Code cause, String format, String columns, String query, Map<String, String> settings) {
    Warehouse in(Path folder) {
      Warehouse table = new Warehouse(folder, format, columns, "p:int");
      SparkSession writer = Warehouse.SPARK.newSession();
      settings.forEach(writer.conf()::set);
      Dataset<Row> rows = writer.sql(query);
      if (cause == Code.FIELD_IDS) {
        rows =
            rows.withMetadata("a", Metadata.fromJson("{\"parquet.field.id\":2}"))
                .withMetadata("b", Metadata.fromJson("{\"parquet.field.id\":1}"));
      }
      rows.coalesce(1).write().format(format).save(table.partition("p=1", "1").toString());
      if (cause == Code.SHARED_LOCATION) {
        table.partition("p=1", "2");
      }
      return cause == Code.COLUMN_MAPPING
          ? table.property("parquet.column.index.access", "true")
          : table;
    }

    Options options(boolean allowRewrite) {
      boolean zoned = cause == Code.TIMESTAMP_ZONE;
      return new Options(
          allowRewrite,
          VerifyLevel.FULL,
          Set.of(),
          zoned ? Timestamps.TIMESTAMP : Timestamps.AUTO,
          zoned ? ZoneId.of("Asia/Tokyo") : null,
          Calendar.AUTO,
          null);
    }
  }

  private static Arguments trap(
      Code cause, String format, String columns, String query, String expected, String... setting) {
    return Arguments.of(
        cause,
        new Trap(
            cause,
            format,
            columns,
            query,
            setting.length == 0 ? Map.of() : Map.of(setting[0], setting[1])),
        expected);
  }

  static Stream<Arguments> traps() {
    return Stream.of(
        trap(Code.FIELD_IDS, "parquet", "a:int,b:int", "SELECT 1 a, 2 b", "\"a\":1,\"b\":2"),
        trap(Code.COLUMN_MAPPING, "parquet", "a:int,b:int", "SELECT 1 b, 2 a", "\"a\":1,\"b\":2"),
        trap(
            Code.COLUMN_MAPPING,
            "orc",
            "a:int,b:int",
            "SELECT 1 _col0, 2 _col1",
            "\"a\":1,\"b\":2"),
        trap(Code.COLUMN_TYPE, "parquet", "a:string", "SELECT X'6869' a", "\"a\":\"hi\""),
        trap(Code.COLUMN_TYPE, "orc", "a:string", "SELECT 7 a", "\"a\":\"7\""),
        trap(
            Code.DECIMAL_SCALE,
            "parquet",
            "a:decimal(9,4)",
            "SELECT CAST(12.34 AS DECIMAL(9,2)) a",
            "\"a\":12.3400"),
        trap(
            Code.NESTED_LAYOUT,
            "parquet",
            "a:array<struct<x:int>>",
            "SELECT array(named_struct('x', 1)) a",
            "\"a\":[{\"x\":1}]",
            "spark.sql.parquet.writeLegacyFormat",
            "true"),
        trap(
            Code.TIMESTAMP_UNIT,
            "parquet",
            "a:timestamp",
            "SELECT TIMESTAMP '2024-01-01 10:00:00.123' a",
            "10:00:00.123000",
            "spark.sql.parquet.outputTimestampType",
            "TIMESTAMP_MILLIS"),
        trap(
            Code.TIMESTAMP_ZONE,
            "parquet",
            "a:timestamp",
            "SELECT TIMESTAMP '2024-01-01 10:00:00' a",
            "2024-01-01 19:00:00"),
        trap(
            Code.LEGACY_CALENDAR,
            "parquet",
            "a:date",
            "SELECT DATE '0001-01-01' a",
            "0001-01-01",
            "spark.sql.parquet.datetimeRebaseModeInWrite",
            "LEGACY"),
        trap(Code.LEGACY_CALENDAR, "orc", "a:date", "SELECT DATE '0001-01-01' a", "0001-01-01"),
        trap(Code.CHAR_PADDING, "parquet", "a:char(4)", "SELECT 'ab  ' a", "\"a\":\"ab\""),
        trap(Code.SHARED_LOCATION, "parquet", "a:int", "SELECT 1 a", "\"a\":1"));
  }

  private record Without(Code rule) implements Safeguards {
    @Override
    public boolean looksFor(Code cause) {
      return cause != rule && cause != Code.READS_DIFFERENTLY;
    }
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("traps")
  void aMisreadFileIsBlockedOrRewritten(
      Code cause, Trap trap, String expected, @TempDir Path folder) {
    Warehouse table = trap.in(folder);

    ConvertJob.Result blocked = table.convert(trap.options(false), Safeguards.ALL);
    assertThat(Warehouse.blockers(blocked.findings())).containsExactly(cause);
    assertThat(blocked.plan().filesToRewrite()).isEqualTo(1);
    assertThat(blocked.findings().get(0).message())
        .contains("p=1/part-", Units.bytes(blocked.plan().bytesToRewrite()));

    assertThat(Warehouse.lines(Warehouse.read(table.convert(trap.options(true), Safeguards.ALL))))
        .isNotEmpty()
        .allMatch(row -> row.contains(expected));

    ConvertJob.Result unguarded = table.convert(trap.options(false), new Without(cause));
    if (unguarded.staged() == null) {
      assertThat(Warehouse.blockers(unguarded.findings()))
          .containsAnyOf(Code.READS_DIFFERENTLY, Code.VERIFICATION_FAILED);
    } else {
      assertThat(cause)
          .as("only this rule is for engines other than Spark")
          .isEqualTo(Code.NESTED_LAYOUT);
      assertThat(Warehouse.lines(Warehouse.read(unguarded)))
          .allMatch(row -> row.contains(expected));
    }
  }

  @Test
  void aShapeThatFailsVerificationIsRewrittenAndVerifiedAgain(@TempDir Path folder) {
    Trap trap =
        new Trap(
            Code.DECIMAL_SCALE,
            "parquet",
            "a:decimal(9,4)",
            "SELECT CAST(12.34 AS DECIMAL(9,2)) a",
            Map.of());

    ConvertJob.Result result =
        trap.in(folder).convert(trap.options(true), new Without(Code.DECIMAL_SCALE));

    assertThat(result.plan().filesToRewrite()).isEqualTo(1);
    assertThat(Warehouse.lines(Warehouse.read(result))).containsExactly("{\"a\":12.3400,\"p\":1}");
  }

  @Test
  void aPartitionValueThatIsNotOfItsTypeReadsAsNullWithAWarning(@TempDir Path folder) {
    Warehouse table = new Warehouse(folder, "orc", "a:int", "month:int");
    Warehouse.SPARK.sql("SELECT 1 a").write().orc(table.partition("odd", "n/a").toString());

    ConvertJob.Result result =
        table.convert(Warehouse.options(false, VerifyLevel.FULL), Safeguards.ALL);

    assertThat(Warehouse.lines(Warehouse.read(result))).containsExactly("{\"a\":1}");
    assertThat(result.findings()).extracting(Finding::code).contains(Code.PARTITION_VALUE);
  }

  @Test
  void oneOddFileAmongManyCostsOneRewrite(@TempDir Path folder) {
    Warehouse table = new Warehouse(folder, "parquet", "d:date", "");
    SparkSession writer = Warehouse.SPARK.newSession();
    writer.conf().set("spark.sql.parquet.datetimeRebaseModeInWrite", "LEGACY");
    writer
        .sql("SELECT IF(id = 17, DATE '0001-01-01', DATE '2024-01-01') d FROM range(0, 70, 1, 1)")
        .write()
        .option("maxRecordsPerFile", 1)
        .parquet(table.partition("").toString());

    ConvertJob.Result result =
        table.convert(Warehouse.options(true, VerifyLevel.SAMPLE), Safeguards.ALL);

    assertThat(List.of(result.plan().files(), result.plan().filesToRewrite()))
        .containsExactly(70L, 1L);
    assertThat(Warehouse.read(result).where("d = DATE '0001-01-01'").count()).isEqualTo(1);
  }
}
