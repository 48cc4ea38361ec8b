package dev.calve.engine.views;

import dev.calve.core.schema.HiveType;
import dev.calve.core.schema.HiveType.Field;
import dev.calve.core.schema.HiveType.Kind;
import dev.calve.core.schema.Source;
import dev.calve.core.status.Plan;
import dev.calve.core.table.TableName;
import dev.calve.storage.Storage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a conversion's changes of type mean for a table's views.
 *
 * @param needs each after those of the views that it reads
 * @param stale the views that would fail, and that calve cannot mend
 */
record Impact(List<Need> needs, List<ParsedView> stale) {

  /** A view, what it was before any mend, and the mend that this table needs. */
  record Need(ParsedView view, MendedView recorded, Mend mend, int depth) {}

  /** The types that Trino shows differently afterwards, by how its views declare them. */
  private static final Map<Kind, Pattern> CHANGED_IN_TRINO =
      Map.of(
          Kind.TINYINT, Pattern.compile("\\btinyint\\b"),
          Kind.SMALLINT, Pattern.compile("\\bsmallint\\b"),
          Kind.CHAR, Pattern.compile("\\b(var)?char\\("),
          Kind.VARCHAR, Pattern.compile("\\bvarchar\\("),
          Kind.TIMESTAMP, Pattern.compile("\\btimestamp\\b(?!\\(6)"));

  /** Whether any view could need a mend. */
  static boolean possible(Plan plan) {
    return plan.columns().stream().anyMatch(Impact::changesInSpark);
  }

  private static boolean changesInSpark(Plan.ColumnPlan column) {
    return Mend.small(HiveType.parse(column.hiveType())) || column.losesZoneInSpark();
  }

  static Impact of(
      Storage storage, TableName table, Source source, Plan plan, List<ParsedView> dependents) {
    List<Field> columns = plan.columns().stream().map(column -> declared(source, column)).toList();
    Map<TableName, Mend.Changed> changes = new HashMap<>();
    changes.put(
        table,
        new Mend.Changed(
            columns,
            plan.columns().stream()
                .filter(Impact::changesInSpark)
                .map(Plan.ColumnPlan::name)
                .collect(Collectors.toSet())));
    Map<TableName, Integer> depths = new HashMap<>();
    Map<TableName, List<Field>> reached = new HashMap<>();
    List<Need> needs = new ArrayList<>();
    List<ParsedView> stale = new ArrayList<>();
    for (ParsedView view : dependents) {
      Set<TableName> reads = view.query().reads();
      int depth =
          reads.stream().mapToInt(read -> depths.getOrDefault(read, -1) + 1).max().orElse(0);
      depths.put(view.name(), depth);
      List<Field> used =
          Stream.concat(
                  columns.stream()
                      .filter(
                          column -> reads.contains(table) && view.query().mayRead(column.name())),
                  reads.stream().flatMap(read -> reached.getOrDefault(read, List.of()).stream()))
              .distinct()
              .toList();
      reached.put(view.name(), used);
      if (view.maker() == ParsedView.Maker.TRINO) {
        if (staleInTrino(view, used)) {
          stale.add(view);
        }
      } else if (possible(plan)) {
        MendedView recorded = MendedView.of(storage, view.view());
        ParsedView original =
            recorded.mends().isEmpty() ? view : new ParsedView(recorded.original());
        Mend mend = Mend.of(original, changes);
        if (mend.changesAnything()
            && view.maker() == ParsedView.Maker.ICEBERG
            && !IcebergViews.mendable(storage, view.view())) {
          stale.add(view);
        } else if (mend.changesAnything()) {
          needs.add(new Need(view, recorded, mend, depth));
          if (mend.widen()) {
            changes.put(view.name(), widened(original.columns()));
          }
        }
      }
    }
    return new Impact(needs, stale);
  }

  private static Mend.Changed widened(List<Field> columns) {
    return new Mend.Changed(
        columns,
        columns.stream()
            .filter(column -> Mend.small(column.type()))
            .map(Field::name)
            .collect(Collectors.toSet()));
  }

  private static boolean staleInTrino(ParsedView view, List<Field> used) {
    return CHANGED_IN_TRINO.entrySet().stream()
        .filter(changed -> used.stream().anyMatch(column -> column.type().holds(changed.getKey())))
        .anyMatch(changed -> view.trinoTypes().stream().anyMatch(changed.getValue().asPredicate()));
  }

  /** The definition has the letter case of nested fields, unless a SerDe reported the column. */
  private static Field declared(Source source, Plan.ColumnPlan column) {
    return Stream.concat(source.columns().stream(), source.partitionColumns().stream())
        .filter(
            field ->
                field.name().equals(column.name()) && field.type().text().equals(column.hiveType()))
        .findFirst()
        .orElseGet(() -> new Field(column.name(), HiveType.parse(column.hiveType()), null));
  }
}
