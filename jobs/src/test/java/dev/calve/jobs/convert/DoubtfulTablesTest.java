package dev.calve.jobs.convert;

import static dev.calve.jobs.Warehouse.DELIMITED;
import static dev.calve.jobs.Warehouse.SPARK;
import static dev.calve.jobs.Warehouse.blockers;
import static dev.calve.jobs.Warehouse.codes;
import static dev.calve.jobs.Warehouse.lines;
import static dev.calve.jobs.Warehouse.read;
import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.check.DefinitionChecks;
import dev.calve.core.finding.Code;
import dev.calve.core.job.ConvertJob;
import dev.calve.core.schema.Source;
import dev.calve.core.status.Plan;
import dev.calve.core.table.Partition;
import dev.calve.jobs.Warehouse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What calve does not understand, or what looks wrong, never passes without a finding. */
class DoubtfulTablesTest {
  @TempDir Path folder;

  private Warehouse text(String columns, String content) {
    return new Warehouse(folder, DELIMITED, columns, "")
        .parameter("field.delim", ",")
        .file("part-0", content);
  }

  private Warehouse written(String format, String columns, String query) {
    Warehouse table = new Warehouse(folder, format, columns, "");
    SPARK.sql(query).coalesce(1).write().format(format).save(table.whole().toString());
    return table;
  }

  private Warehouse partitionWith(String key, String value) {
    Warehouse table = new Warehouse(folder, DELIMITED, "a:string", "p:int");
    Warehouse.ENVIRONMENT
        .storage()
        .write(
            "file:" + table.partition("p=1", "1").resolve("f"),
            "x\ny\n".getBytes(StandardCharsets.UTF_8));
    table
        .partitions()
        .replaceAll(p -> new Partition(p.values(), p.location(), p.layout(), Map.of(key, value)));
    return table;
  }

  @Test
  void aPartitionsUnknownSettingBlocksByNameAndCanBeAccepted() {
    Warehouse table = partitionWith("serialization.made.up", "1");

    ConvertJob.Result refused = table.convert();

    assertThat(blockers(refused.findings())).containsExactly(Code.UNKNOWN_SETTING);
    assertThat(refused.findings().get(0).message()).contains("serialization.made.up", "p=1");
    assertThat(read(table.convert(Code.UNKNOWN_SETTING)).count()).isEqualTo(2);
  }

  @Test
  void aHeaderThatOnlyAPartitionDeclaresIsReadAsInHiveOnceAccepted() {
    Warehouse table = partitionWith("skip.header.line.count", "1");

    assertThat(blockers(table.convert().findings())).containsExactly(Code.ENGINES_DISAGREE);
    assertThat(read(table.convert(Code.ENGINES_DISAGREE)).count()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({"'1 AS id, 2 AS amt', ''", "'2 AS amount, 1 AS id', ',\"amount\":2'"})
  void onGlueOrcThatReadsOtherwiseByPositionNeedsAChoice(String stored, String amountByName) {
    Warehouse table = written("orc", "id:int,amount:int", "SELECT " + stored);
    ConvertJob.Result asHive = table.convert();

    assertThat(blockers(table.onGlue().convert().findings()))
        .containsExactly(Code.ENGINES_DISAGREE);
    assertThat(blockers(table.verify(asHive))).containsExactly(Code.ENGINES_DISAGREE);
    assertThat(lines(read(table.parameter("orc.column.index.access", "false").convert())))
        .containsExactly("{\"id\":1" + amountByName + "}");
  }

  @Test
  void onGlueOrcThatOnlyLacksLaterColumnsIsPlain() {
    ConvertJob.Result result =
        written("orc", "id:int,added:int", "SELECT 1 AS ID").onGlue().convert();

    assertThat(result.plan().strategy()).isEqualTo(Plan.Strategy.REFERENCE);
    assertThat(result.evidence().readers()).containsExactly("Spark");
  }

  @Test
  void onGlueCsvDaysThatOnlyAthenaReadsAsDatesBlock() {
    Warehouse table =
        new Warehouse(folder, Warehouse.OPEN_CSV, "id:int,day:date", "")
            .onGlue()
            .file("f", "1,18276\n");

    assertThat(blockers(table.convert().findings())).containsExactly(Code.UNREADABLE_VALUE);
  }

  @Test
  void aRenamedColumnIsNamed() {
    ConvertJob.Result result =
        written("parquet", "id:int,amount:int", "SELECT 1 AS id, 2 AS amt").convert();

    assertThat(codes(result)).contains(Code.RENAMED_COLUMN);
    assertThat(result.findings())
        .anyMatch(finding -> finding.message().contains("lacks amount, and holds amt"));
  }

  @Test
  void aTableOfNullsBlocksUntilItIsAccepted() {
    Warehouse table = text("a:int,b:int", "1;2\n3;4\n");

    assertThat(blockers(table.convert().findings())).containsExactly(Code.ONLY_NULLS);
    assertThat(lines(read(table.convert(Code.ONLY_NULLS)))).containsExactly("{}", "{}");
  }

  @Test
  void filesWithNoneOfTheColumnsAreATableOfNulls() {
    assertThat(blockers(written("parquet", "a:int", "SELECT 1 AS b").convert().findings()))
        .containsExactly(Code.ONLY_NULLS);
  }

  @Test
  void avroWhoseNamesTheSerDeDoesNotMatchIsATableOfNulls() {
    assertThat(blockers(written("avro", "id:int", "SELECT 1 AS ID").convert().findings()))
        .containsExactly(Code.ONLY_NULLS);
  }

  @Test
  void aColumnOfNullsIsNamed() {
    assertThat(codes(text("a:string,b:int", "1;2\n").convert())).contains(Code.NULL_COLUMNS);
  }

  @Test
  void aFileWithoutRowsIsNamedUnlessAHeaderExplainsIt() {
    Warehouse table =
        text("a:string", "# all comments\n")
            .dataSource("csv", StructType.fromDDL("a string"))
            .parameter("comment", "#");

    assertThat(codes(table.convert())).contains(Code.NO_ROWS);
    assertThat(codes(table.parameter("header", "true").convert())).doesNotContain(Code.NO_ROWS);
  }

  @Test
  void bytesThatAreNoUtf8AreNamedAndHideNoRowFromAFilter() {
    Warehouse table =
        text("a:string", "")
            .file(
                "part-0",
                new byte[] {(byte) 0xb1, '\n', (byte) 0xe5, (byte) 0x8c, (byte) 0x97, '\n'});

    ConvertJob.Result result = table.convert();

    assertThat(codes(result)).contains(Code.GARBLED_TEXT);
    assertThat(read(result).where("a = '北'").count()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({
    "rows, 1f8b0800",
    "rows.xz, fd377a585a00",
    "rows.br, 1b0300",
    "rows.csv, 504152311504"
  })
  void packedBytesAreNotReadAsText(String name, String start) {
    Warehouse table = text("a:string", "x\n").file(name, HexFormat.of().parseHex(start));

    assertThat(blockers(table.convert().findings())).containsExactly(Code.UNKNOWN_CODEC);
  }

  @Test
  void aFileThatTheEngineWouldNotReadBlocks() {
    Warehouse table = text("a:string", "x\n").file("_copy=1/part-0", "y\n");

    assertThat(blockers(table.convert().findings())).containsExactly(Code.OTHER_FILES_READ);
  }

  @ParameterizedTest
  @ValueSource(strings = {"at=10:00", "[raw]", "{raw"})
  void aFolderWhoseNameHadoopTakesForAPatternStillConverts(String name) {
    Warehouse table = new Warehouse(folder, "parquet", "a:int", "p:int");
    Path plain = folder.resolve("plain");
    SPARK.sql("SELECT 1 AS a").write().parquet(plain.toString());
    Path odd = table.partition(name, "1");
    assertThat(odd.getParent().toFile().mkdirs() && plain.toFile().renameTo(odd.toFile())).isTrue();

    assertThat(table.convert().evidence().rows()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"at=10:00", "[raw]", "{raw"})
  void soDoesOneOfText(String name) {
    Warehouse table = new Warehouse(folder, DELIMITED, "a:int", "p:int");
    Warehouse.ENVIRONMENT
        .storage()
        .write("file:" + table.partition(name, "1").resolve("f"), new byte[] {'1'});

    assertThat(table.convert().evidence().rows()).isEqualTo(1);
  }

  @Test
  void anAcceptedOptionThatChoosesFilesIsStillCaught() {
    Warehouse table =
        text("a:string", "x\n")
            .dataSource("csv", StructType.fromDDL("a string"))
            .parameter("modifiedBefore", "2001-01-01T00:00:00");

    assertThat(blockers(table.convert(Code.UNKNOWN_SETTING).findings()))
        .containsExactly(Code.OTHER_FILES_READ);
  }

  @Test
  void aDefaultValueIsWrittenOut() {
    StructType schema =
        StructType.fromDDL("a int")
            .add(
                "b",
                DataTypes.IntegerType,
                true,
                new MetadataBuilder().putString("EXISTS_DEFAULT", "7").build());

    assertThat(
            codes(
                written("parquet", "a:int,b:int", "SELECT 1 AS a")
                    .dataSource("parquet", schema)
                    .convert()))
        .contains(Code.COLUMN_DEFAULT);
  }

  @Test
  void aDecimalThatSparkReadsUnscaledAndHiveCannotReadIsNotGuessed() {
    Warehouse table = written("parquet", "a:bigint", "SELECT CAST(12.5 AS DECIMAL(12,2)) AS a");

    assertThat(blockers(table.convert().findings())).containsExactly(Code.UNREADABLE_VALUE);
  }

  @Test
  void theReservedNamesAreIcebergs() throws IllegalAccessException {
    List<String> reserved = new ArrayList<>(List.of(MetadataColumns.PARTITION_COLUMN_NAME));
    for (java.lang.reflect.Field constant : MetadataColumns.class.getFields()) {
      if (constant.get(null) instanceof Types.NestedField column
          && MetadataColumns.isMetadataColumn(column.name())) {
        reserved.add(column.name());
      }
    }

    assertThat(reserved)
        .contains("_file")
        .allMatch(
            name ->
                DefinitionChecks.reservedColumns(
                        Source.of(new Warehouse(folder, "orc", name + ":int", "").table()))
                    .isPresent());
  }
}
