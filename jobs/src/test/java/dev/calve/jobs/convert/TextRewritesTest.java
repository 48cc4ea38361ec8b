package dev.calve.jobs.convert;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.finding.Code;
import dev.calve.core.job.ConvertJob;
import dev.calve.core.job.ListJob;
import dev.calve.core.request.Calendar;
import dev.calve.core.request.Options;
import dev.calve.core.request.Timestamps;
import dev.calve.core.request.VerifyLevel;
import dev.calve.core.settings.CalveSettings;
import dev.calve.jobs.Warehouse;
import dev.calve.jobs.runtime.WorkerEnvironment;
import dev.calve.storage.LiveFiles;
import dev.calve.storage.source.PartitionPages;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.io.FileIO;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Large text files are rewritten in ranges, and small ones together. */
class TextRewritesTest {
  private static final WorkerEnvironment SMALL_RANGES =
      new WorkerEnvironment(
          Map.of(
              CalveSettings.SMALL_TABLE_FILES.key(),
              "0",
              "spark.sql.files.maxPartitionBytes",
              "1k"));
  private static final Options FULL = Warehouse.options(true, VerifyLevel.FULL);
  private static final String COLUMNS = "id:int,x:double,v:string";
  private static final String DDL = "id INT, x DOUBLE, v STRING";

  @TempDir Path folder;

  private Warehouse delimited(String keys) {
    return new Warehouse(folder, Warehouse.DELIMITED, COLUMNS, keys)
        .parameter("field.delim", ",")
        .property("skip.header.line.count", "1");
  }

  private static String text(int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(id -> "%d,%s,é%d\r\n".formatted(id, id == 700 ? "NaN" : id + ".5", id))
        .collect(Collectors.joining("", "id,x,v\r\n", ""));
  }

  private static Dataset<Row> bySpark(Path files) {
    return Warehouse.SPARK.read().schema(DDL).option("header", true).csv(files.toString());
  }

  private static List<DataFile> dataFiles(ConvertJob.Result result) {
    List<DataFile> files = new ArrayList<>();
    FileIO io = Warehouse.ENVIRONMENT.storage().io();
    new LiveFiles(TableMetadataParser.read(io, result.staged().metadata()), io)
        .plan(task -> files.add(task.file()));
    return files;
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLargeFileBecomesOneFileWithARowGroupForEachRange(boolean dataSource) {
    Warehouse table =
        dataSource
            ? new Warehouse(folder, Warehouse.DELIMITED, COLUMNS, "")
                .dataSource("csv", StructType.fromDDL(DDL))
                .parameter("header", "true")
            : delimited("");
    table.file("large", text(0, 1_000));

    ConvertJob.Result result =
        table.convert(SMALL_RANGES, "file:" + folder + "/out", FULL, Safeguards.ALL);

    Dataset<Row> expected = bySpark(table.whole());
    for (String filter : List.of("true", "x > 5000", "id = 999", "v < 'é1'")) {
      assertThat(Warehouse.lines(Warehouse.read(result).where(filter)))
          .isNotEmpty()
          .isEqualTo(Warehouse.lines(expected.where(filter)));
    }
    assertThat(dataFiles(result)).hasSize(1);
    assertThat(dataFiles(result).get(0).splitOffsets()).hasSize(4);
    assertThat(folder.resolve("out/data/pieces")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource({"skip.footer.line.count,1,999", "skip.header.line.count,601,400"})
  void aFileWhoseSkippedLinesCrossARangeIsReadWhole(String setting, String lines, long rows) {
    ConvertJob.Result result =
        delimited("")
            .property(setting, lines)
            .file("large", text(0, 1_000))
            .convert(
                SMALL_RANGES,
                "file:" + folder + "/out",
                new Options(
                    true,
                    VerifyLevel.SAMPLE,
                    Set.of(Code.ENGINES_DISAGREE),
                    Timestamps.AUTO,
                    null,
                    Calendar.AUTO,
                    null),
                Safeguards.ALL);

    assertThat(Warehouse.read(result).count()).isEqualTo(rows);
    assertThat(dataFiles(result).get(0).splitOffsets()).hasSize(1);
  }

  @Test
  void aPartitionsManySmallFilesBecomeOne() {
    Warehouse table = delimited("p:int");
    table.partition("p=1", "1");
    table.partition("p=2", "2");
    IntStream.range(0, 12).forEach(i -> table.file("p=1/f" + i, text(i * 3, i * 3 + i % 4)));
    IntStream.range(0, 2).forEach(i -> table.file("p=2/f" + i, text(i, i + 1)));

    ConvertJob.Result result = table.convert(FULL, Safeguards.ALL);

    assertThat(Warehouse.lines(Warehouse.read(result)))
        .isEqualTo(Warehouse.lines(bySpark(table.whole())));
    assertThat(dataFiles(result))
        .extracting(DataFile::recordCount)
        .containsExactlyInAnyOrder(18L, 1L, 1L);
    assertThat(result.evidence().files()).isEqualTo(14);
    assertThat(table.verify(result)).isEmpty();

    table.file("p=1/f7", text(0, 9));
    assertThat(table.verify(result))
        .anyMatch(finding -> finding.blocks() && finding.message().contains("p=1/f7"));
  }

  @Test
  void theUnreadableOneAmongSmallFilesIsNamed() {
    Warehouse table = new Warehouse(folder, Warehouse.JSON, "id:int", "");
    IntStream.range(0, 6)
        .forEach(i -> table.file("f" + i, i == 3 ? "{\"id\": 3}\n{\"id\": [\n" : "{\"id\": 1}\n"));

    ConvertJob.Result result = table.convert();

    assertThat(result.staged()).isNull();
    assertThat(result.findings())
        .anyMatch(finding -> finding.blocks() && finding.message().contains("/f3"));
  }

  @Test
  void aListingOnSparkFindsWhatTheConversionDidAndAWritersFolder() {
    Warehouse table = delimited("").file("f", text(0, 3)).file("_temporary/0/part", "x");
    String page =
        PartitionPages.write(
            Warehouse.ENVIRONMENT.storage(), "file:" + folder + "/pages", table.partitions());

    ListJob.Result listed =
        Relisting.run(Warehouse.job(), new ListJob(table.table(), List.of(page)));

    assertThat(listed.digest()).isEqualTo(table.convert().staged().listing());
    assertThat(listed.staging())
        .singleElement()
        .matches(staged -> staged.location().contains("/_temporary"));
  }
}
