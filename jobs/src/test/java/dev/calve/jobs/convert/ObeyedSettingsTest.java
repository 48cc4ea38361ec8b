package dev.calve.jobs.convert;

import static dev.calve.jobs.Warehouse.DELIMITED;
import static dev.calve.jobs.Warehouse.OPEN_CSV;
import static dev.calve.jobs.Warehouse.REGEX;
import static dev.calve.jobs.Warehouse.SPARK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.finding.Code;
import dev.calve.core.job.ConvertJob;
import dev.calve.core.schema.ReaderSettings;
import dev.calve.core.schema.Source;
import dev.calve.jobs.Warehouse;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each setting is obeyed, and verification catches a conversion that ignores it: the table is
 * converted without the setting, and that result is verified against the definition with it.
 */
class ObeyedSettingsTest {
  private static final String TWO = "a:string,b:string";

  private record Case(
      String key, Function<Path, Warehouse> without, Consumer<Warehouse> set, String rows) {
    @Override
    public String toString() {
      return key;
    }
  }

  private static Case hive(
      String key, String value, Function<Path, Warehouse> without, String rows) {
    return new Case(key, without, table -> table.property(key, value), rows);
  }

  private static Case option(
      String key, String value, Function<Path, Warehouse> without, String rows) {
    return new Case("option " + key, without, table -> table.parameter(key, value), rows);
  }

  private static Function<Path, Warehouse> text(
      String serde, String columns, String content, String... parameters) {
    return folder -> {
      Warehouse table = new Warehouse(folder, serde, columns, "").file("part-0", content);
      for (int i = 0; i < parameters.length; i += 2) {
        table.parameter(parameters[i], parameters[i + 1]);
      }
      return table;
    };
  }

  private static Function<Path, Warehouse> written(String format, String columns, String query) {
    return folder -> {
      Warehouse table = new Warehouse(folder, format, columns, "");
      SPARK.sql(query).write().format(format).save(table.whole().toString());
      return table;
    };
  }

  private static Function<Path, Warehouse> source(
      String provider, String ddl, Function<Path, Warehouse> files) {
    return files.andThen(table -> table.dataSource(provider, StructType.fromDDL(ddl)));
  }

  private static Schema avroWithDefault(String value) {
    return SchemaBuilder.record("row")
        .fields()
        .optionalString("a")
        .nullableString("b", value)
        .endRecord();
  }

  /** Parquet that Spark did not sign, with the day that is 1000-01-01 in the Julian calendar. */
  private static Warehouse oldDate(Path folder) {
    Warehouse table = new Warehouse(folder, "parquet", "d:date", "");
    ForeignParquet.write(
        table.whole().resolve("f.parquet"),
        "optional int32 d (DATE);",
        row -> row.add("d", -354_280));
    return table.parameter("datetimeRebaseMode", "CORRECTED");
  }

  private static Warehouse oldInt96(Path folder) {
    Warehouse table = new Warehouse(folder, "parquet", "t:timestamp", "");
    ForeignParquet.write(
        table.whole().resolve("f.parquet"),
        "optional int96 t;",
        row -> row.add("t", new NanoTime(2_440_588 - 354_280, 0)));
    return table.parameter("int96RebaseMode", "CORRECTED");
  }

  static List<Case> cases() {
    String xy = "{'a':'x','b':'y'}";
    String swapped = "SELECT 'x' AS b, 'y' AS a";
    Function<Path, Warehouse> avro =
        written("avro", TWO, "SELECT 'x' AS a")
            .andThen(
                table ->
                    table.parameter("avro.schema.literal", avroWithDefault("other").toString()));
    String deep = "a:" + "array<".repeat(9) + "int" + ">".repeat(9);
    String deepRow = "{'a':" + "[".repeat(9) + "1" + "]".repeat(9) + "}";
    return List.of(
        hive("field.delim", "|", text(DELIMITED, TWO, "x|y\n"), xy),
        hive("serialization.format", "|", text(DELIMITED, TWO, "x|y\n"), xy),
        hive(
            "collection.delim",
            "|",
            text(DELIMITED, "a:array<string>", "x|y\n"),
            "{'a':['x','y']}"),
        hive(
            "colelction.delim",
            "|",
            text(DELIMITED, "a:array<string>", "x|y\n"),
            "{'a':['x','y']}"),
        hive("mapkey.delim", ":", text(DELIMITED, "a:map<string,int>", "x:1\n"), "{'a':{'x':1}}"),
        hive(
            "escape.delim",
            "^",
            text(DELIMITED, TWO, "x^,z,y\n", "field.delim", ","),
            "{'a':'x,z','b':'y'}"),
        hive("serialization.null.format", "y", text(DELIMITED, TWO, "x\u0001y\n"), "{'a':'x'}"),
        hive(
            "serialization.encoding",
            "ISO-8859-1",
            text(DELIMITED, "a:string", "é\n"),
            "{'a':'Ã©'}"),
        hive(
            "serialization.last.column.takes.rest",
            "true",
            text(DELIMITED, TWO, "x,y,z\n", "field.delim", ","),
            "{'a':'x','b':'y,z'}"),
        hive(
            "timestamp.formats",
            "yyyyMMdd",
            text(DELIMITED, "a:int,t:timestamp", "1\u000120240301\n"),
            "{'a':1,'t':'2024-03-01 00:00:00.000000'}"),
        hive(
            "hive.serialization.extend.nesting.levels",
            "true",
            text(DELIMITED, deep, "1\n"),
            deepRow),
        hive(
            "hive.serialization.extend.additional.nesting.levels",
            "true",
            text(DELIMITED, deep, "1\n"),
            deepRow),
        hive("skip.header.line.count", "1", text(DELIMITED, "a:string", "head\nx\n"), "{'a':'x'}"),
        hive("skip.footer.line.count", "1", text(DELIMITED, "a:string", "x\nfoot\n"), "{'a':'x'}"),
        hive(
            "textinputformat.record.delimiter",
            "#",
            text(DELIMITED, "a:string", "x#y#"),
            "{'a':'x'} {'a':'y'}"),
        hive("separatorChar", ";", text(OPEN_CSV, TWO, "x;y\n"), xy),
        hive("quoteChar", "~", text(OPEN_CSV, TWO, "~x~,y\n"), xy),
        hive("escapeChar", "^", text(OPEN_CSV, TWO, "\"x^^\",y\n"), "{'a':'x^','b':'y'}"),
        hive("input.regex", "(.)-(.)", text(REGEX, TWO, "x-y\n", "input.regex", "(..)(.)"), xy),
        hive(
            "input.regex.case.insensitive",
            "true",
            text(REGEX, TWO, "x-y\n", "input.regex", "(X)-(Y)"),
            xy),
        hive("avro.schema.literal", avroWithDefault("y").toString(), avro, xy),
        new Case(
            "avro.schema.url",
            avro.andThen(table -> table.file("_schema", avroWithDefault("y").toString())),
            table ->
                table
                    .property("avro.schema.literal", "none")
                    .property("avro.schema.url", "file:" + table.whole().resolve("_schema")),
            xy),
        hive("parquet.column.index.access", "true", written("parquet", TWO, swapped), xy),
        hive("orc.force.positional.evolution", "true", written("orc", TWO, swapped), xy),
        hive("orc.column.index.access", "true", written("orc", TWO, swapped), xy),
        option(
            "orc.force.positional.evolution",
            "true",
            source("orc", "a string, b string", written("orc", TWO, swapped)),
            xy),
        option("SEP", ";", source("csv", "a string, b string", text(DELIMITED, TWO, "x;y\n")), xy),
        option(
            "header",
            "true",
            source("csv", "a string, b string", text(DELIMITED, TWO, "a,b\nx,y\n")),
            xy),
        option(
            "allowComments",
            "true",
            source("json", "a string", text(DELIMITED, "a:string", "{/**/\"a\":\"x\"}\n")),
            "{'a':'x'}"),
        option(
            "positionalFieldMatching",
            "true",
            source("avro", "a string, b string", written("avro", TWO, swapped)),
            xy),
        option(
            "pathGlobFilter",
            "*-0",
            source("csv", "a string", text(DELIMITED, "a:string", "x\n"))
                .andThen(table -> table.file("notes", "y\n")),
            "{'a':'x'}"),
        option(
            "recursiveFileLookup",
            "true",
            source("csv", "a string", text(DELIMITED, "a:string", "x\n"))
                .andThen(table -> aged(table.file("old/part-1", "y\n"))),
            "{'a':'x'} {'a':'y'}"),
        option(
            "datetimeRebaseMode",
            "LEGACY",
            source("parquet", "d date", ObeyedSettingsTest::oldDate),
            "{'d':'1000-01-01'}"),
        option(
            "int96RebaseMode",
            "LEGACY",
            source("parquet", "t timestamp", ObeyedSettingsTest::oldInt96),
            "{'t':'1000-01-01 00:00:00.000000'}"),
        withDefault("parquet"),
        withDefault("orc"));
  }

  /** A file of the conversion's own millisecond could be a late one. */
  private static Warehouse aged(Warehouse table) {
    assertThat(table.whole().resolve("old/part-1").toFile().setLastModified(0)).isTrue();
    return table;
  }

  private static Case withDefault(String format) {
    StructType schema =
        StructType.fromDDL("a string")
            .add("b", "string", true)
            .add(
                "c",
                DataTypes.ByteType,
                true,
                new MetadataBuilder().putString("EXISTS_DEFAULT", "CAST(7 AS TINYINT)").build());
    return new Case(
        "default in " + format,
        source(
            format,
            schema.toDDL().replaceAll(" DEFAULT.*", ""),
            written(format, TWO, "SELECT 'x' AS a, 'y' AS b")),
        table -> table.dataSource(format, schema),
        "{'a':'x','b':'y','c':7}");
  }

  @Test
  void everySettingHasACase() {
    assertThat(cases()).extracting(Case::key).containsAll(ReaderSettings.obeyed());
  }

  @ParameterizedTest
  @MethodSource("cases")
  void ignoringItIsCaught(Case setting, @TempDir Path folder) {
    Warehouse table = setting.without().apply(folder);
    ConvertJob.Result ignoring = table.convert(Code.ONLY_NULLS);

    setting.set().accept(table);
    ConvertJob.Result obeying = table.convert();

    assertThat(String.join(" ", Warehouse.lines(Warehouse.read(obeying))).replace('"', '\''))
        .isEqualTo(setting.rows());
    assertThat(obeying.evidence().readers())
        .isNotEmpty()
        .noneMatch(reader -> reader.contains("calve"));
    assertThat(ReaderSettings.unknown(Source.of(table.table()))).isEmpty();
    if (setting.key().contains("nesting")) {
      // Without it the SerDe does not start.
      assertThat(Warehouse.blockers(ignoring.findings())).containsExactly(Code.UNREADABLE_FILE);
    } else {
      assertThat(Warehouse.blockers(table.verify(ignoring)))
          .containsAnyOf(Code.VERIFICATION_FAILED, Code.OTHER_FILES_READ);
    }
  }
}
