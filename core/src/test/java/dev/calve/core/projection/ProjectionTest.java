package dev.calve.core.projection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.calve.core.schema.Source;
import dev.calve.core.table.Column;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Layout;
import dev.calve.core.table.Partition;
import dev.calve.core.table.TableName;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProjectionTest {
  private static final Instant NOW = Instant.parse("2024-03-10T12:30:00Z");

  /**
   * Keys are "name:type", and properties "key=value" without their prefix, both between semicolons.
   */
  private static Projection projection(String keys, String template, String settings) {
    Map<String, String> properties = new HashMap<>(Map.of("projection.enabled", "true"));
    Stream.of(settings.split(";", -1))
        .map(pair -> pair.split("=", 2))
        .forEach(pair -> properties.put("projection." + pair[0], pair[1]));
    if (template != null) {
      properties.put("storage.location.template", "s3://b/t/" + template);
    }
    return Projection.of(
        Source.of(
            new HiveTable(
                new TableName("db", "t"),
                "EXTERNAL_TABLE",
                false,
                null,
                "s3://b/t/",
                new Layout(List.of(new Column("id", "int", null)), "", "", "", Map.of(), List.of()),
                Stream.of(keys.split(";", -1))
                    .map(key -> key.split(":", -1))
                    .map(key -> new Column(key[0], key[1], null))
                    .toList(),
                properties)),
        NOW);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      k:string | ${k} | k.type= ENUM ;k.values=a, b,c/d | a>a; b> b;c/d>c/d | b;c;A
      k:int | ${k}/ | k.type=integer;k.range=0, 23;k.digits=2 | 00>00;23>23 | 0;24;007;x
      k:bigint | | k.type=integer;k.range=-9000000000000000000,9000000000000000000;k.interval=10 | k=-20>-20;k=8999999999999999990>8999999999999999990 | k=5;k=020;K=20;k=99999999999999999999
      k:string | ${k} | k.type=date;k.format=yyyy/MM/dd;k.range=2020/01/01,NOW | 2020/01/01>2020/01/01;2024/03/10>2024/03/10 | 2019/12/31;2024/03/11;2023/02/30;2023/2/3
      k:date | d/${k} | k.type=date;k.format=yyyyMMdd;k.range=NOW-3DAYS,now + 1 day | d/20240307>2024-03-07;d/20240311>2024-03-11 | d/20240306;d/20240312
      k:string | ${k} | k.type=date;k.format=yyyy-MM;k.range=NOW-1YEARS,NOW;k.interval=3 | 2023-03>2023-03;2023-12>2023-12 | 2023-02;2023-04
      k:timestamp | ${k} | k.type=date;k.format=yyyy/MM/dd/HH;k.range=2024/01/01/00,NOW;k.interval=6;k.interval.unit=hours | 2024/03/10/12>2024-03-10 12:00:00 | 2024/03/10/11;2024/03/10/18
      k:string | | k.type=date;k.format=yyyy-MM-dd'T'HH:mm;k.range=0001-01-01T00:00,NOW;k.interval.unit=SECONDS | k=2024-01-01T10%3A05>2024-01-01T10:05 | k=2025-01-01T10%3A05
      y:int;m:int | ${y}${m} | y.type=integer;y.range=2000,2100;m.type=integer;m.range=1,12;m.digits=2 | 202401>2024,01 | 20241;202413
      a:string;b:string | ${b}/x-${a}/${B} | a.type=injected;b.type=enum;b.values=p,q | p/x-any thing/p>any thing,p | p/x-1/q;p/y-1/p;p/x-/p
      """)
  void readsWhatAthenaWould(
      String keys, String template, String settings, String read, String unread) {
    Projection projection = projection(keys, template, settings);
    for (String pair : read.split(";", -1)) {
      String folder = "s3://b/t/" + pair.split(">", -1)[0];
      List<String> values = List.of(pair.split(">", -1)[1].split(",", -1));
      assertThat(projection.read(folder).partitions()).as(folder).containsExactly(values);
      assertThat(projection.folderOf(values)).contains(folder);
      for (int slash = folder.indexOf('/', projection.root().length() + 1);
          slash > 0;
          slash = folder.indexOf('/', slash + 1)) {
        assertThat(projection.read(folder.substring(0, slash)).holdsMore())
            .as("the way to " + folder)
            .isTrue();
      }
    }
    for (String path : unread.split(";", -1)) {
      Projection.Reading reading = projection.read("s3://b/t/" + path);
      assertThat(reading.partitions()).as(path).isEmpty();
      assertThat(reading.holdsMore()).as(path).isEqualTo(path.equals("c"));
    }
  }

  @Test
  void aValueOutsideTheProjectionHasNoFolder() {
    Projection hours = projection("k:int", "${k}", "k.type=integer;k.range=0,23;k.digits=2");
    assertThat(hours.folderOf(List.of("7"))).contains("s3://b/t/07");
    assertThat(hours.folderOf(List.of("24"))).isEmpty();
    assertThat(
            projection("k:string", null, "k.type=injected").folderOf(List.of(Partition.NULL_VALUE)))
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ${k} | other.type=enum | projection.k.type is missing
      ${k} | k.type=list | projection.k.type cannot be 'list'
      ${k} | k.type=integer;k.range=1 | projection.k.range cannot
      ${k} | k.type=integer;k.range=1,2;k.interval=0 | projection.k.interval cannot
      ${k} | k.type=date;k.format=YYYY-MM-dd;k.range=NOW,NOW | projection.k.format cannot
      ${k} | k.type=date;k.format=yyyy-MM-dd;k.range=NOW-1FORTNIGHT,NOW | projection.k.range cannot
      ${k} | k.type=date;k.format=yyyy-MM-dd-HH;k.range=NOW,NOW | projection.k.interval.unit is missing
      ${k}/${other} | k.type=injected | a placeholder for each partition key
      fixed | k.type=injected | a placeholder for each partition key
      """)
  void aFaultyProjectionNamesItsProperty(String template, String settings, String message) {
    assertThatThrownBy(() -> projection("k:string", template, settings))
        .isInstanceOf(InvalidProjectionException.class)
        .hasMessageContaining(message);
  }
}
