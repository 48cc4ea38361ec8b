package dev.calve.engine.views;

import dev.calve.core.schema.HiveType;
import dev.calve.core.schema.HiveType.Field;
import dev.calve.core.schema.HiveType.Kind;
import dev.calve.core.schema.SparkSchema;
import dev.calve.core.table.Column;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.TableName;
import dev.calve.core.table.View;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What one table's conversion needs changed in a view. The view then gives the same rows over the
 * Hive table and over the Iceberg one, so no moment around the swap needs care.
 *
 * @param widen whether its {@code tinyint} and {@code smallint} columns become {@code int}
 * @param selectLists for each table or view with whose changed columns it computes, the select list
 *     of a subquery that casts those back
 */
record Mend(boolean widen, Map<String, String> selectLists) {

  /**
   * A table or view whose columns change their types.
   *
   * @param columns all of them, with their old types
   */
  record Changed(List<Field> columns, Set<String> names) {}

  /** A column that a view only passes on is widened, which keeps filters on it pruning. */
  static Mend of(ParsedView view, Map<TableName, Changed> changes) {
    ViewQuery query = view.query();
    boolean commonDecimal =
        query.setOperation()
            && view.columns().stream().anyMatch(column -> column.type().holds(Kind.DECIMAL));
    boolean passesOn = false;
    Map<String, String> selectLists = new TreeMap<>();
    for (TableName relation : query.reads()) {
      Changed changed = changes.getOrDefault(relation, new Changed(List.of(), Set.of()));
      List<String> items = new ArrayList<>();
      boolean casts = false;
      for (Field column : changed.columns()) {
        if (query.mayRead(column.name())) {
          boolean changing = changed.names().contains(column.name());
          boolean cast =
              changing
                  && canCast(view, column)
                  && (commonDecimal || query.computesWith(column.name()) || isKey(view, column));
          items.add(cast ? castBack(column) : ViewQuery.quoted(column.name()));
          casts |= cast;
          passesOn |= changing && !cast && small(column.type());
        }
      }
      if (casts) {
        selectLists.put(relation.toString(), String.join(", ", items));
      }
    }
    return new Mend(
        passesOn && view.columns().stream().anyMatch(column -> small(column.type())), selectLists);
  }

  /** Hive has no cast of a nested type. */
  private static boolean canCast(ParsedView view, Field column) {
    return !view.query().edits().isEmpty()
        && (view.maker() != ParsedView.Maker.HIVE || column.type().fields().isEmpty());
  }

  /** A catalog does not let a partitioned view's keys change. */
  private static boolean isKey(ParsedView view, Field column) {
    return view.view().entry().partitionKeys().stream()
        .anyMatch(key -> key.name().equalsIgnoreCase(column.name()));
  }

  static boolean small(HiveType type) {
    return type.holds(Kind.TINYINT) || type.holds(Kind.SMALLINT);
  }

  /** Iceberg takes values that the old type cannot hold. Those fail the query rather than wrap. */
  private static String castBack(Field column) {
    String name = ViewQuery.quoted(column.name());
    String cast = "CAST(%s AS %s)".formatted(name, sql(column.type(), false));
    if (!small(column.type())) {
      return cast + " AS " + name;
    }
    String fits =
        column.type().fields().isEmpty()
            ? cast + " <=> " + name
            : "CAST(%s AS string) <=> CAST(CAST(%s AS %s) AS string)"
                .formatted(cast, name, sql(column.type(), true));
    return "IF(assert_true(%s) IS NULL, %s, NULL) AS %s".formatted(fits, cast, name);
  }

  private static String sql(HiveType type, boolean widened) {
    Stream<Field> parts = type.fields().stream();
    return switch (type.kind()) {
      case TINYINT, SMALLINT -> widened ? "int" : type.text();
      case CHAR, VARCHAR -> "string";
      case INSTANT -> "timestamp";
      case STRUCT ->
          parts
              .map(part -> ViewQuery.quoted(part.name()) + ":" + sql(part.type(), widened))
              .collect(Collectors.joining(",", "struct<", ">"));
      case LIST, MAP ->
          parts
              .map(part -> sql(part.type(), widened))
              .collect(Collectors.joining(",", type.kind() == Kind.MAP ? "map<" : "array<", ">"));
      default -> type.text();
    };
  }

  boolean changesAnything() {
    return widen || !selectLists.isEmpty();
  }

  /** A view's definition with these mends. */
  static View apply(ParsedView original, Collection<Mend> mends) {
    View view = original.view();
    Map<TableName, String> selectLists = new HashMap<>();
    mends.forEach(
        mend ->
            mend.selectLists.forEach((name, list) -> selectLists.put(TableName.parse(name), list)));
    String text =
        selectLists.isEmpty() ? view.expandedText() : original.query().through(selectLists);
    HiveTable entry = view.entry();
    if (mends.stream().anyMatch(Mend::widen)) {
      entry =
          entry
              .withColumns(entry.layout().columns().stream().map(Mend::widened).toList())
              .withProperties(SparkSchema.withoutSmallIntegers(entry.properties()));
    }
    return new View(entry, view.originalText(), text, view.created());
  }

  private static Column widened(Column column) {
    return new Column(
        column.name(),
        column
            .type()
            .replaceAll("(?i)(^|[<,:])(\\s*)(?:tiny|small)int(?=\\s*(?:$|[>,]))", "$1$2int"),
        column.comment());
  }
}
