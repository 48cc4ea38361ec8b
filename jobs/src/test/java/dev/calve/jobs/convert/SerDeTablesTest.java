package dev.calve.jobs.convert;

import static java.nio.charset.StandardCharsets.UTF_8;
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
import dev.calve.jobs.source.CloudTrailRecords;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Set;
import java.util.zip.GZIPOutputStream;
import org.apache.spark.sql.RowFactory;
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

  private static final String NESTED_COLUMNS =
      "request:string,id:int,who:struct<role:varchar(20)>,tags:map<string,array<string>>";
  private static final String NESTED =
      """
      {"other":{"id":[9]},"Request":{"id": 7, "é\\"":[1.10,{}]},"id":1,"who":{"role":["a"]},"tags":{"k":[{"v":1},"x"]}}""";

  private static void assertNestedText(ConvertJob.Result result, String request) {
    assertThat(
            Warehouse.read(result)
                .selectExpr("request", "id", "who.role", "tags.k[0]", "tags.k[1]")
                .collectAsList())
        .containsExactly(RowFactory.create(request, 1, "[\"a\"]", "{\"v\":1}", "x"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "\uFEFF"})
  void onGlueAnObjectInAStringColumnKeepsItsText(String mark, @TempDir Path folder)
      throws IOException {
    assertNestedText(
        text(folder, Warehouse.JSON, NESTED_COLUMNS, mark + NESTED).onGlue().convert(),
        "{\"id\": 7, \"é\\\"\":[1.10,{}]}");
  }

  @Test
  void onAMetastoreAnObjectInAStringColumnAsksFirst(@TempDir Path folder) throws IOException {
    Warehouse table =
        text(folder, Warehouse.JSON, NESTED_COLUMNS, "{\"id\":2}\n".repeat(5000) + NESTED);

    ConvertJob.Result asked = table.convert();

    assertThat(asked.staged()).isNull();
    assertThat(Warehouse.blockers(asked.findings())).containsExactly(Code.ENGINES_DISAGREE);
    assertThat(
            Warehouse.read(table.convert(Code.ENGINES_DISAGREE))
                .where("id = 1")
                .first()
                .getString(0))
        .startsWith("{\"id\": 7");
  }

  private static Warehouse trail(Path folder, String content) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
      out.write(content.getBytes(UTF_8));
    }
    return new Warehouse(folder, Warehouse.JSON, NESTED_COLUMNS, "")
        .inputFormat(CloudTrailRecords.STANDS_FOR)
        .onGlue()
        .file("a.json.gz", packed.toByteArray());
  }

  @Test
  void eachRecordOfACloudTrailLogIsARow(@TempDir Path folder) throws IOException {
    assertNestedText(
        trail(folder, "{\n\"Records\": [\n" + NESTED + "\n]}\n")
            .file("none.json", "{\"Records\":[]}")
            .convert(),
        "{\"id\":7,\"é\\\"\":[1.10,{}]}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"digestStartTime\":\"x\"}",
        "{\"Records\":[{\"id\":1},",
        "{\"Records\":[{\"id\":1},2]}",
        "{\"Records\":[{\"id\":1}]}{\"Records\":[{\"id\":2}]}"
      })
  void anyOtherFileAmongCloudTrailsLogsBlocks(String content, @TempDir Path folder)
      throws IOException {
    assertThat(Warehouse.blockers(trail(folder, content).convert().findings()))
        .containsExactly(Code.UNREADABLE_FILE);
  }
}
