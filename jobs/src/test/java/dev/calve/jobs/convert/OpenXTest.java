package dev.calve.jobs.convert;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.finding.Code;
import dev.calve.jobs.Warehouse;
import dev.calve.jobs.source.OpenXJson;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** OpenX's options, with the values that its README and Athena's guide give for them. */
class OpenXTest {
  @TempDir Path folder;

  private Warehouse table(String columns, String... lines) {
    return new Warehouse(folder, OpenXJson.STANDS_FOR, columns, "")
        .file("a.json", String.join("\n", lines).replace('\'', '"'));
  }

  private static void expect(Warehouse table, String... rows) {
    assertThat(
            Warehouse.lines(Warehouse.read(table.convert())).stream()
                .map(row -> row.replace('"', '\'')))
        .containsExactlyInAnyOrder(rows);
  }

  @Test
  void everyTypeIsRead() {
    expect(
        table(
            "id:tinyint,n:bigint,d:decimal(5,2),day:date,b:binary,v:varchar(2),ok:boolean,tags:array<string>,m:map<int,double>,s:struct<day:date>,raw:string",
            "\uFEFF{'ID':'7','n':9007199254740993,'d':1.005,'day':'1000-02-03','b':'AQI=','v':'abc','ok':'TRUE','tags':'one','m':{'1':2.5},'s':{'Day':19000},'raw':[1]}\r",
            "{'id':null,'tags':[null],'s':null}"),
        "{'id':7,'n':9007199254740993,'d':1.01,'day':'1000-02-03','b':'AQI=','v':'ab','ok':true,'tags':['one'],'m':{'1':2.5},'s':{'day':'2022-01-08'},'raw':'[1]'}",
        "{'tags':[null]}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      '2024-03-31 02:30:00.123456' | | 02:30:00.123456
      '2024-03-31T02:30:00Z' | | 02:30:00.000000
      '2024-03-31T04:30:00.5+02:00' | | 02:30:00.500000
      '2024-03-30T20:30:00-0600' | | 02:30:00.000000
      1711852200 | | 02:30:00.000000
      1711852200123 | | 02:30:00.123000
      1711852200.25 | | 02:30:00.250000
      '31/Mar/2024 02:30' | yyyyMMddHH,dd/MMM/yyyy HH:mm | 02:30:00.000000
      """)
  void timestampsComeInManyForms(String json, String formats, String time) {
    Warehouse table = table("at:timestamp", "{'at':" + json + "}");
    expect(
        formats == null ? table : table.parameter("timestamp.formats", formats),
        "{'at':'2024-03-31 " + time + "'}");
  }

  @Test
  void keysAreMappedAsTheOptionsSay() {
    expect(
        table("time1:int,time2:int,a_b:int,id:int", "{'time':1,'Time':2,'a.b':3,'ID':4}")
            .parameter("case.insensitive", "false")
            .parameter("dots.in.keys", "true")
            .parameter("mapping.time1", "time")
            .parameter("mapping.time2", "Time"),
        "{'time1':1,'time2':2,'a_b':3}");
  }

  @Test
  void malformedJsonBlocksUnlessItIsIgnoredAndIsThenARowOfNulls() {
    Warehouse table = table("id:int", "{'id':1}", "{'id':", "", "{'id':2}");
    assertThat(Warehouse.blockers(table.convert().findings()))
        .containsExactly(Code.UNREADABLE_FILE);
    expect(table.parameter("ignore.malformed.json", "true"), "{'id':1}", "{}", "{}", "{'id':2}");
  }

  @ParameterizedTest
  @CsvSource({
    "id:int, 3000000000, UNREADABLE_VALUE",
    "id:timestamp, true, UNREADABLE_VALUE",
    "id:struct<a:int>, 5, UNREADABLE_FILE"
  })
  void aValueThatDoesNotFitBlocks(String column, String value, Code code) {
    assertThat(Warehouse.blockers(table(column, "{'id':" + value + "}").convert().findings()))
        .containsExactly(code);
  }
}
