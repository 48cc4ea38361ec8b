package dev.calve.service.events;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.calve.core.Json;
import dev.calve.core.table.TableName;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class EventDecoderTest {
  private static final JsonNode EXPECTED = Json.read(sample("expected.json"), JsonNode.class);

  static List<String> samples() {
    return EXPECTED.properties().stream().map(Map.Entry::getKey).toList();
  }

  @ParameterizedTest
  @MethodSource("samples")
  void everyShapeYieldsItsTablesInEveryWrapper(String name) throws IOException {
    String event = sample(name);
    String quoted = Json.text(event);
    String base64 = Base64.getEncoder().encodeToString(event.getBytes(UTF_8));
    List<String> expected = new ArrayList<>();
    for (JsonNode entry : EXPECTED.get(name)) {
      expected.add(
          "%s.%s %s"
              .formatted(
                  entry.get("database").asText(),
                  entry.get("table").asText(),
                  entry.get("change").asText()));
    }

    for (byte[] record :
        List.of(
            event.getBytes(UTF_8),
            ("\uFEFF" + event.replace("\n", "\r\n")).getBytes(UTF_8),
            event.getBytes(StandardCharsets.UTF_16),
            gzip(event.getBytes(UTF_8)),
            quoted.getBytes(UTF_8),
            ("{\"Records\":[{\"body\":" + quoted + "}]}").getBytes(UTF_8),
            ("{\"Records\":[{\"Sns\":{\"Message\":" + quoted + "}}]}").getBytes(UTF_8),
            ("{\"schema\":{},\"payload\":{\"Body\":" + quoted + "}}").getBytes(UTF_8),
            ("{\"schema\":null,\"payload\":" + event + "}").getBytes(UTF_8),
            ("{\"specversion\":\"1.0\",\"data_base64\":\"" + base64 + "\"}").getBytes(UTF_8))) {
      EventDecoder.Decoded decoded = EventDecoder.decode(record);
      assertThat(decoded.problem()).isNull();
      assertThat(described(decoded)).isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"eventType":"ON_DROP_TABLE","status":false,"databaseName":"a","tableName":"b"} |
          {"eventType":"CREATE_DATABASE","dbName":"a"}                                    |
          {"eventType":"COMMIT_TXN","message":"{}"}                                       |
          {"schema":null,"payload":null}                                                  |
          {"source":"aws.glue","detail-type":"Glue Crawler State Change","detail":{}}     |
          {"op":"r","after":{"event_type":"INSERT","db_name":"A","tbl_name":"B"}}         | a.b data_written
          {"eventType":"ALTER_TABLE","dbName":"a","tableName":"c","oldTableName":"b"}     | a.b dropped, a.c created
          {"eventType":"ON_ALTER_TABLE","databaseName":"a","tableName":"b","oldTable":{"dbName":"a","tableName":"b"},"newTable":{"dbName":"z","tableName":"b"}} | a.b dropped, z.b created
          """)
  void readsTheRarerForms(String record, String expected) {
    EventDecoder.Decoded decoded = EventDecoder.decode(record.getBytes(UTF_8));

    assertThat(decoded.problem()).isNull();
    assertThat(String.join(", ", described(decoded))).isEqualTo(expected == null ? "" : expected);
  }

  static Stream<Arguments> unreadable() throws IOException {
    String bomb = Base64.getEncoder().encodeToString(gzip(new byte[40 << 20]));
    return Stream.of(
        Arguments.of("empty", ""),
        Arguments.of("not JSON", "{\"detail\":"),
        Arguments.of("no Glue or Hive", "{\"hello\":1}"),
        Arguments.of("no Glue or Hive", "null"),
        Arguments.of("names no table", "{\"eventType\":\"INSERT\",\"dbName\":\"a\"}"),
        Arguments.of(
            "control", "{\"eventType\":\"INSERT\",\"dbName\":\"a\",\"tableName\":\"b\\u0000c\"}"),
        Arguments.of("not a type", "{\"eventType\":\"CLICK\"}"),
        Arguments.of("100 levels", "[".repeat(100_000)),
        Arguments.of("16 wrappers", "{\"body\":".repeat(20) + "1" + "}".repeat(20)),
        Arguments.of("8 MiB", " ".repeat(9 << 20)),
        Arguments.of("500,000 tokens", "[" + "{},".repeat(2_000_000) + "{}]"),
        Arguments.of("inflates", "{\"eventType\":\"INSERT\",\"message\":\"" + bomb + "\"}"));
  }

  /** This module's tests run with a heap of 256 MB. */
  @ParameterizedTest(name = "{0}")
  @MethodSource
  void unreadable(String reason, String record) {
    assertThat(EventDecoder.decode(record.getBytes(UTF_8)).problem()).contains(reason);
  }

  @Test
  void oneBadMessageDoesNotCostItsBatch() {
    String batch = "[{\"body\":\"oops\"}," + sample("hms2-insert.json") + "]";

    EventDecoder.Decoded decoded = EventDecoder.decode(batch.getBytes(UTF_8));

    assertThat(described(decoded)).containsExactly("sales.orders data_written");
    assertThat(decoded.problem()).contains("not JSON");
  }

  @ParameterizedTest
  @CsvSource({
    "eventbridge-create-table.json, , , hive, true",
    "eventbridge-create-table.json, 111122223333, eu-west-1, hive, true",
    "eventbridge-create-table.json, 999999999999, , hive, false",
    "eventbridge-create-table.json, , us-east-1, hive, false",
    "cloudevents-cloudtrail-delete-table.json, , , hive, true",
    "cloudevents-cloudtrail-delete-table.json, 999999999999, , hive, false",
    "hms3-alter-partition.json, , , hive, true",
    "hms3-alter-partition.json, , , spark, false"
  })
  void knowsWhoseEventItIs(String name, String account, String region, String hive, boolean ours) {
    TableEvent event = EventDecoder.decode(sample(name).getBytes(UTF_8)).events().get(0);

    assertThat(event.origin().within(new TableEvent.Origin(account, null, region, hive)))
        .isEqualTo(ours);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void anyMutationYieldsValidNamesOrAReason(long seed) {
    Random random = new Random(seed);
    List<String> texts = samples().stream().map(EventDecoderTest::sample).toList();
    List<String> values =
        List.of("null", "[]", "{}", "7", "\"\"", "\".\"", "true", "[[null]]", "\"H4sI\"");
    Pattern value = Pattern.compile("(?<=: )\"(?:[^\"\\\\]++|\\\\.)*+\"");
    int unreadable = 0;
    for (int round = 0; round < 2_000; round++) {
      String text = texts.get(random.nextInt(texts.size()));
      byte[] record =
          value
              .matcher(text)
              .replaceAll(
                  m -> random.nextInt(10) == 0 ? values.get(random.nextInt(values.size())) : "$0")
              .getBytes(UTF_8);
      for (int flips = random.nextInt(3); flips > 0; flips--) {
        record[random.nextInt(record.length)] = (byte) random.nextInt(256);
      }

      EventDecoder.Decoded decoded = EventDecoder.decode(record);

      decoded
          .events()
          .forEach(e -> assertThat(TableName.parse(e.table().toString())).isEqualTo(e.table()));
      unreadable += decoded.problem() == null ? 0 : 1;
    }
    assertThat(unreadable).isBetween(200, 1_800);
  }

  private static List<String> described(EventDecoder.Decoded decoded) {
    return decoded.events().stream()
        .map(event -> event.table() + " " + event.change().name().toLowerCase(Locale.ROOT))
        .toList();
  }

  private static String sample(String name) {
    try (InputStream in = EventDecoderTest.class.getResourceAsStream("/events/" + name)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static byte[] gzip(byte[] content) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(content);
    }
    return bytes.toByteArray();
  }
}
