package dev.calve.engine.model;

import dev.calve.core.table.Column;
import dev.calve.core.table.HiveTable;
import dev.calve.engine.memory.HiveClient;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** A table's data columns. Each keeps its number through renames, and no number is used twice. */
record Columns(SortedMap<Integer, Column> byNumber) {
  static final Columns FIRST =
      new Columns(new TreeMap<>()).with(0, "id", "int").with(1, "a", "int").with(2, "b", "int");

  Columns with(int number, String name, String type) {
    SortedMap<Integer, Column> changed = new TreeMap<>(byNumber);
    changed.put(number, new Column(name, type, null));
    return new Columns(changed);
  }

  /** The columns once the command has changed them. */
  Columns after(Command command, int unusedNumber) {
    return switch (command) {
      case ADD_COLUMN -> with(unusedNumber, "c", "int");
      case REUSE_COLUMN_NAME -> with(unusedNumber, "b", "int");
      case RENAME_COLUMN -> with(number("b"), "z", "int");
      case WIDEN_COLUMN -> with(number("a"), "a", "bigint");
      case DROP_COLUMN -> {
        SortedMap<Integer, Column> rest = new TreeMap<>(byNumber);
        rest.remove(number("b"));
        yield new Columns(rest);
      }
      default -> this;
    };
  }

  List<Column> list() {
    return List.copyOf(byNumber.values());
  }

  /** Whether an entry lists these columns, beside the partition key. */
  boolean describe(HiveTable table) {
    return table.layout().columns().stream()
        .filter(column -> !column.name().equals(HiveClient.KEY))
        .toList()
        .equals(list());
  }

  /** A row as a query shows it. A column that came after the row is null. */
  Map<String, String> show(Row row) {
    Map<String, String> values = new TreeMap<>();
    byNumber.forEach(
        (number, column) -> {
          if (row.columns().contains(number)) {
            values.put(column.name(), Integer.toString(row.id() + 1000 * number));
          }
        });
    if (!row.day().isEmpty()) {
      values.put(HiveClient.KEY, row.day());
    }
    return values;
  }

  List<Map<String, String>> show(Collection<Row> rows) {
    return rows.stream().map(this::show).toList();
  }

  private int number(String name) {
    return byNumber.keySet().stream()
        .filter(number -> byNumber.get(number).name().equals(name))
        .findFirst()
        .orElseThrow();
  }
}
