package dev.calve.jobs.convert;

import dev.calve.core.table.Layout;
import dev.calve.core.table.Partition;
import dev.calve.jobs.Warehouse;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.spark.sql.types.StructType;

/**
 * A seeded table of text with dirty values, whose settings lie at every level of its definition.
 */
record RandomTextTable(RandomValues values) {
  private static final Map<String, List<String>> TOKENS =
      Map.ofEntries(
          Map.entry("boolean", List.of("true", "FALSE", "1", "t")),
          Map.entry("tinyint", List.of("7", "-128", "128", "1.5")),
          Map.entry("int", List.of("0", "-2147483648", "2147483648", " 5", "+3", "007", "1e3")),
          Map.entry("bigint", List.of("9223372036854775807", "-1", "12.0")),
          Map.entry("float", List.of("0.1", "NaN", "-Infinity", "-0.0", "3.4e39")),
          Map.entry("double", List.of("2.5", "NaN", "Infinity", "4.9E-324", "250", "1d")),
          Map.entry("decimal(7,2)", List.of("1.005", "99999.995", "-0.001", "1e2", "12345.6")),
          Map.entry(
              "string", List.of("plain", " padded ", "Zürich", "北京", "z".repeat(20), "a^b", "😀")),
          Map.entry("varchar(4)", List.of("abc", "abcdefg", "éééééé")),
          Map.entry(
              "date",
              List.of(
                  "2024-02-29",
                  "2023-02-29",
                  "0001-01-01",
                  "1582-10-04",
                  "9999-12-31",
                  "2024-1-5")),
          Map.entry(
              "timestamp",
              List.of(
                  "2024-03-31 02:30:00",
                  "1969-12-31 23:59:59.5",
                  "2024-01-01 00:00:00.123456789",
                  "2024-01-01T10:00:00",
                  "1500-06-01 12:00:00",
                  "20240301")),
          Map.entry("binary", List.of("aGk=", "raw!")),
          Map.entry("array<int>", List.of("1|2|x", "3", "|")),
          Map.entry("map<string,double>", List.of("w:1|h:NaN", "w:1|w:2", "k")),
          Map.entry("struct<x:int,y:string>", List.of("1|one", "2", "x|y|z")));

  private static final List<String> ANY_TYPE = List.of("", "\\N", "NA", "null", "junk");

  private static final Map<String, List<String>> DELIMITED =
      Map.of(
          "field.delim", List.of(",", ",", ";"),
          "colelction.delim", List.of("|"),
          "mapkey.delim", List.of(":"),
          "escape.delim", List.of("^", "\\"),
          "serialization.null.format", List.of("", "NA", "null"),
          "serialization.encoding", List.of("UTF-8", "GBK", "ISO-8859-1"),
          "serialization.last.column.takes.rest", List.of("true"),
          "timestamp.formats", List.of("yyyyMMdd", "yyyy-MM-dd'T'HH:mm:ss,millis"));

  private static final Map<String, List<String>> OPEN_CSV =
      Map.of(
          "separatorChar",
          List.of(",", ";"),
          "quoteChar",
          List.of("'", "\""),
          "escapeChar",
          List.of("\\"));

  private static final Map<String, List<String>> SPARK_CSV =
      Map.of(
          "header", List.of("true"),
          "nullValue", List.of("NA", "null"),
          "mode", List.of("PERMISSIVE", "DROPMALFORMED"),
          "encoding", List.of("GBK", "ISO-8859-1"),
          "ignoreLeadingWhiteSpace", List.of("true"),
          "timestampFormat", List.of("yyyy-MM-dd HH:mm:ss"),
          "multiLine", List.of("true"),
          "nanValue", List.of("junk"),
          "timeZone", List.of("Asia/Kolkata"));

  /**
   * @param kind a SerDe's class, or csv for Spark's data source
   */
  Warehouse make(Path folder, String kind) throws IOException {
    Random random = values.random();
    boolean spark = kind.equals("csv");
    List<String> choices =
        TOKENS.keySet().stream()
            .filter(
                type ->
                    kind.equals(Warehouse.DELIMITED)
                        || !(type.contains("<")
                            || type.equals("binary")
                            || (spark && type.startsWith("var"))))
            .filter(type -> type.equals("string") || !kind.equals(Warehouse.OPEN_CSV))
            .sorted()
            .toList();
    List<String> types =
        Stream.generate(() -> values.oneOf(choices)).limit(1 + random.nextInt(6)).toList();
    String columns =
        IntStream.range(0, types.size())
            .mapToObj(i -> "c" + i + ":" + types.get(i))
            .collect(Collectors.joining(","));
    boolean partitioned = random.nextInt(3) > 0;
    Warehouse table =
        new Warehouse(
            folder, spark ? Warehouse.DELIMITED : kind, columns, partitioned ? "p:int" : "");
    Map<String, List<String>> settings =
        spark
            ? SPARK_CSV
            : kind.equals(Warehouse.OPEN_CSV)
                ? OPEN_CSV
                : kind.equals(Warehouse.DELIMITED) ? DELIMITED : Map.of();
    if (spark) {
      table.dataSource(
          "csv", StructType.fromDDL(columns.replace(':', ' ') + (partitioned ? ",p int" : "")));
    } else {
      table.parameter("field.delim", ",");
      some(settings, 6).forEach(table::property);
    }
    if (kind.equals(Warehouse.REGEX)) {
      table.parameter(
          "input.regex", String.join(",", Collections.nCopies(types.size(), "([^,]*)")));
    }
    some(settings, 3).forEach(table::parameter);
    for (int number = partitioned ? 1 + random.nextInt(3) : 1; number > 0; number--) {
      Path location =
          partitioned ? table.partition("p=" + number, Integer.toString(number)) : table.whole();
      boolean sequence = partitioned && !spark && random.nextInt(6) == 0;
      if (partitioned && !spark) {
        Partition plain = table.partitions().remove(table.partitions().size() - 1);
        Map<String, String> parameters = new HashMap<>(plain.layout().serdeProperties());
        parameters.keySet().removeAll(some(settings, 6).keySet());
        parameters.putAll(some(settings, 6));
        Layout layout =
            new Layout(
                plain.layout().columns(),
                sequence
                    ? "org.apache.hadoop.mapred.SequenceFileInputFormat"
                    : plain.layout().inputFormat(),
                "",
                kind,
                parameters,
                List.of());
        table
            .partitions()
            .add(new Partition(plain.values(), plain.location(), layout, some(settings, 10)));
      }
      for (int file = random.nextInt(2); file >= 0; file--) {
        write(
            Files.createDirectories(location).resolve("part-" + file),
            sequence,
            Stream.generate(() -> line(types)).limit(1 + random.nextInt(12)).toList());
      }
    }
    return table;
  }

  /** Each setting with a chance of one in so many. */
  private Map<String, String> some(Map<String, List<String>> settings, int oneIn) {
    Map<String, String> chosen = new TreeMap<>();
    new TreeMap<>(settings)
        .forEach(
            (key, choices) -> {
              if (values.random().nextInt(oneIn) == 0) {
                chosen.put(key, values.oneOf(choices));
              }
            });
    return chosen;
  }

  private String line(List<String> types) {
    Random random = values.random();
    List<String> fields =
        new ArrayList<>(
            types.stream()
                .map(type -> values.oneOf(random.nextInt(6) == 0 ? ANY_TYPE : TOKENS.get(type)))
                .toList());
    switch (random.nextInt(12)) {
      case 0 -> fields.remove(0);
      case 1 -> fields.add("extra");
      case 2 -> fields.set(0, "\"" + fields.get(0) + ",\"");
      default -> {}
    }
    return String.join(",", fields);
  }

  private void write(Path file, boolean sequence, List<String> lines) throws IOException {
    Configuration hadoop = Warehouse.ENVIRONMENT.hadoop();
    Charset charset =
        Charset.forName(values.oneOf(List.of("UTF-8", "UTF-8", "UTF-8", "GBK", "ISO-8859-1")));
    if (sequence) {
      try (SequenceFile.Writer writer =
          SequenceFile.createWriter(
              hadoop,
              SequenceFile.Writer.file(new org.apache.hadoop.fs.Path(file.toUri())),
              SequenceFile.Writer.keyClass(BytesWritable.class),
              SequenceFile.Writer.valueClass(Text.class))) {
        for (String line : lines) {
          writer.append(new BytesWritable(), new Text(line.getBytes(charset)));
        }
      }
      return;
    }
    String extension = values.oneOf(List.of("", "", "", ".gz", ".bz2", ".deflate", ".snappy"));
    CompressionCodec codec =
        new CompressionCodecFactory(hadoop)
            .getCodec(new org.apache.hadoop.fs.Path("f" + extension));
    String end = values.oneOf(List.of("\n", "\n", "\r\n"));
    try (OutputStream plain = Files.newOutputStream(Path.of(file + extension));
        OutputStream out = codec == null ? plain : codec.createOutputStream(plain)) {
      out.write(
          (values.oneOf(List.of("", "", "", "\uFEFF"))
                  + String.join(end, lines)
                  + values.oneOf(List.of(end, "")))
              .getBytes(charset));
    }
  }
}
