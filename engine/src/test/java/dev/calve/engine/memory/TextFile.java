package dev.calve.engine.memory;

import dev.calve.catalog.commit.HiveTypes;
import dev.calve.core.table.Column;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.exceptions.NotFoundException;

/**
 * What stands in for Parquet: a line of columns, then a line of values for each row. A row maps a
 * column's name to its value, and leaves nulls out.
 */
record TextFile(List<Field> fields, List<Map<String, String>> rows) {
  /** Only Iceberg's writers give a column an id. */
  record Field(int id, String name, String type) {
    static final int NO_ID = 0;
  }

  static TextFile forHive(List<Column> columns, List<Map<String, String>> rows) {
    return new TextFile(
        columns.stream()
            .map(column -> new Field(Field.NO_ID, column.name(), column.type()))
            .toList(),
        rows);
  }

  static TextFile forIceberg(Schema schema, List<Map<String, String>> rows) {
    return new TextFile(
        schema.columns().stream()
            .map(field -> new Field(field.fieldId(), field.name(), HiveTypes.name(field.type())))
            .toList(),
        rows);
  }

  static TextFile read(FileTree files, String location) {
    List<String[]> lines =
        lines(files, location).stream().map(line -> line.split(",", -1)).toList();
    List<Field> fields =
        Stream.of(lines.get(0))
            .map(text -> text.split(":", -1))
            .map(parts -> new Field(Integer.parseInt(parts[0]), parts[1], parts[2]))
            .toList();
    List<Map<String, String>> rows = new ArrayList<>();
    for (String[] values : lines.subList(1, lines.size())) {
      Map<String, String> row = new TreeMap<>();
      for (int i = 0; i < values.length; i++) {
        if (!values[i].isEmpty()) {
          row.put(fields.get(i).name(), values[i]);
        }
      }
      rows.add(row);
    }
    return new TextFile(fields, rows);
  }

  static List<String> lines(FileTree files, String location) {
    byte[] content =
        files
            .read(location)
            .orElseThrow(() -> new NotFoundException("There is no file %s.", location));
    return new String(content, StandardCharsets.UTF_8).lines().toList();
  }

  byte[] bytes() {
    Stream<Stream<String>> header =
        Stream.of(
            fields.stream().map(field -> field.id() + ":" + field.name() + ":" + field.type()));
    return Stream.concat(
            header,
            rows.stream()
                .map(row -> fields.stream().map(field -> row.getOrDefault(field.name(), ""))))
        .map(line -> line.collect(Collectors.joining(",")))
        .collect(Collectors.joining("\n"))
        .getBytes(StandardCharsets.UTF_8);
  }
}
