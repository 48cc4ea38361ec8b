package dev.calve.jobs.convert;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.job.ConvertJob;
import dev.calve.core.request.VerifyLevel;
import dev.calve.jobs.Warehouse;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a job says of odd files and folders. */
class FileFindingsTest {
  @TempDir private Path folder;

  private ConvertJob.Result convert(Warehouse table) {
    return table.convert(
        Warehouse.ENVIRONMENT,
        "file:" + folder.resolve("calve"),
        Warehouse.options(true, VerifyLevel.SAMPLE),
        Safeguards.ALL);
  }

  private List<Code> blockers(Warehouse table) {
    return Warehouse.blockers(convert(table).findings());
  }

  private static void write(Path partition, String query) {
    Warehouse.SPARK.sql(query).write().parquet(partition.toString());
  }

  /** A file of one row, as a writer other than Spark leaves it. */
  private static void write(
      Path partition, String fields, Map<String, String> footer, Consumer<Group> fill)
      throws IOException {
    MessageType schema = MessageTypeParser.parseMessageType("message m { " + fields + " }");
    try (ParquetWriter<Group> writer =
        ExampleParquetWriter.builder(new org.apache.hadoop.fs.Path("file:" + partition + "/0_0"))
            .withType(schema)
            .withExtraMetaData(footer)
            .build()) {
      Group row = new SimpleGroup(schema);
      fill.accept(row);
      writer.write(row);
    }
  }

  @Test
  void whatIsIncludedAndWhatIsLeftOutIsNamed() {
    Warehouse table = new Warehouse(folder, "parquet", "a:int", "p:int");
    write(table.partition("p=1", "1").resolve("inner"), "SELECT 1 a, 'x' spare");
    Path empty = table.partition("p=2", "2");
    write(empty.resolveSibling("p=3"), "SELECT 3 a");

    ConvertJob.Result result = convert(table);

    assertThat(result.findings())
        .extracting(Finding::code)
        .containsExactlyInAnyOrder(
            Code.SUBFOLDERS,
            Code.UNDECLARED_COLUMNS,
            Code.EMPTY_PARTITIONS,
            Code.UNREGISTERED_FOLDERS,
            Code.RECENT_WRITES);
    assertThat(Warehouse.lines(Warehouse.read(result))).containsExactly("{\"a\":1,\"p\":1}");
  }

  private record Without(Code rule) implements Safeguards {
    @Override
    public boolean looksFor(Code cause) {
      return cause != rule;
    }
  }

  @Test
  void theTrialReadFindsAFileThatNoRuleCaught() {
    Warehouse table = new Warehouse(folder, "parquet", "a:decimal(9,4)", "");
    write(table.partition(""), "SELECT CAST(12.34 AS DECIMAL(9,2)) a");

    ConvertJob.Result result =
        table.convert(
            Warehouse.options(false, VerifyLevel.SAMPLE), new Without(Code.DECIMAL_SCALE));

    assertThat(Warehouse.blockers(result.findings())).containsExactly(Code.READS_DIFFERENTLY);
  }

  @Test
  void aTableWithOnlyPartitionKeysIsRefused() {
    Warehouse table = new Warehouse(folder, "parquet", "", "p:int");

    assertThat(blockers(table)).containsExactly(Code.INVALID_SCHEMA);
  }

  @Test
  void columnsThatDifferOnlyInLetterCaseAreRefused() throws IOException {
    Warehouse table = new Warehouse(folder, "parquet", "id:int", "");
    write(
        table.partition(""),
        "optional int32 Id; optional int32 ID;",
        Map.of(),
        row -> row.append("Id", 1).append("ID", 2));

    assertThat(blockers(table)).containsExactly(Code.AMBIGUOUS_COLUMN);
  }

  @Test
  void anOldDateInAnUnknownCalendarIsRefused() throws IOException {
    Warehouse table = new Warehouse(folder, "parquet", "d:date", "");
    write(
        table.partition(""),
        "optional int32 d (DATE);",
        Map.of(),
        row -> row.append("d", (int) LocalDate.of(1000, 1, 1).toEpochDay()));

    assertThat(blockers(table)).containsExactly(Code.UNKNOWN_CALENDAR);
  }

  @Test
  void aTimestampThatHiveShowsInItsWritersZoneIsRefused() throws IOException {
    Warehouse table = new Warehouse(folder, "parquet", "at:timestamp", "");
    write(
        table.partition(""),
        "optional int96 at;",
        Map.of("writer.time.zone", "Asia/Tokyo"),
        row -> row.append("at", new NanoTime(2_460_000, 0)));

    assertThat(blockers(table)).containsExactly(Code.WRITER_ZONE);
  }
}
