package dev.calve.jobs.convert;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.job.ConvertJob;
import dev.calve.core.request.Calendar;
import dev.calve.core.request.Options;
import dev.calve.core.request.Timestamps;
import dev.calve.core.request.VerifyLevel;
import dev.calve.core.status.Plan;
import dev.calve.jobs.Warehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables whose SerDe stock Spark lacks, so that no script can make them. */
class SerDeTablesTest {
  private static Warehouse text(Path folder, String serde, String columns, String content)
      throws IOException {
    Warehouse table = new Warehouse(folder, serde, columns, "");
    Files.writeString(Files.createDirectories(table.partition("")).resolve("part-0"), content);
    return table;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "org.apache.hive.hcatalog.data.JsonSerDe",
        "org.apache.hadoop.hive.serde2.JsonSerDe"
      })
  void jsonKeepsItsNestingAndItsWallClock(String serde, @TempDir Path folder) throws IOException {
    Warehouse table =
        text(
            folder,
            serde,
            "id:int,tags:array<string>,at:timestamp,geo:struct<lat:double>",
            "\uFEFF{\"ID\":1,\"tags\":[\"é\"],\"at\":\"2024-03-31 02:30:00\",\"geo\":{\"lat\":1.5}}\r\n{\"id\":2}\r\n");

    assertThat(
            Warehouse.lines(
                Warehouse.read(
                    table.convert(Warehouse.options(true, VerifyLevel.FULL), Safeguards.ALL))))
        .containsExactly(
            "{\"id\":1,\"tags\":[\"é\"],\"at\":\"2024-03-31 02:30:00.000000\",\"geo\":{\"lat\":1.5}}",
            "{\"id\":2}");
  }

  @Test
  void aLineThatTheSerDeRejectsBlocksTheTableAndNamesTheFile(@TempDir Path folder)
      throws IOException {
    Warehouse table =
        text(
            folder,
            "org.apache.hive.hcatalog.data.JsonSerDe",
            "id:int",
            "{\"id\":1}\n".repeat(500) + "not JSON\n");

    ConvertJob.Result result =
        table.convert(Warehouse.options(true, VerifyLevel.SAMPLE), Safeguards.ALL);

    assertThat(result.staged()).isNull();
    assertThat(result.findings())
        .anyMatch(
            finding ->
                finding.code() == Code.UNREADABLE_FILE && finding.message().contains("t/part-0"));
  }

  @Test
  void aSerDeWithoutItsJarIsAFinding(@TempDir Path folder) throws IOException {
    ConvertJob.Result result =
        text(folder, "com.example.LogSerDe", "id:int", "1\n")
            .convert(Warehouse.options(true, VerifyLevel.SAMPLE), Safeguards.ALL);

    assertThat(Warehouse.blockers(result.findings())).containsExactly(Code.MISSING_SERDE);
    assertThat(result.findings().get(0).message()).contains("com.example.LogSerDe");
  }

  @Test
  void wallClockTimesBecomeInstantsInTheSourceZone(@TempDir Path folder) throws IOException {
    Warehouse table =
        text(
            folder,
            "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe",
            "at:timestamp",
            "2024-07-01 12:00:00.000001999\n");
    Options berlin =
        new Options(
            true,
            VerifyLevel.FULL,
            Set.of(),
            Timestamps.TIMESTAMPTZ,
            ZoneId.of("Europe/Berlin"),
            Calendar.AUTO,
            null);

    ConvertJob.Result result = table.convert(berlin, Safeguards.ALL);

    assertThat(Warehouse.read(result).first().getInstant(0))
        .isEqualTo("2024-07-01T10:00:00.000001Z");
    assertThat(result.plan().columns())
        .containsExactly(new Plan.ColumnPlan("at", "timestamp", "timestamptz"));
    assertThat(result.findings()).extracting(Finding::code).contains(Code.TIMESTAMP_PRECISION);
  }
}
