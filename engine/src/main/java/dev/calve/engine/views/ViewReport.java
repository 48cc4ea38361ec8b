package dev.calve.engine.views;

import dev.calve.catalog.commit.HiveTypes;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.schema.Source;
import dev.calve.core.status.Plan;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.engine.record.Build;
import dev.calve.engine.record.RecordLocation;
import dev.calve.storage.Storage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/** Tells which views read a table, and what its conversion or evolution means for them. */
public record ViewReport(ViewIndex index, Storage storage) {
  private static final int NAMED = 20;

  /** The status of a table that is not converted, with its views. */
  public TableStatus listed(TableStatus status) {
    return listed(status, index.forStatus().dependents(status.table()));
  }

  /** An assessment's status, with the views and what the plan means for them. */
  public TableStatus planned(TableStatus status, Source source, Plan plan) {
    ViewIndex.Reading reading = index.forChange();
    List<ParsedView> views = reading.dependents(status.table());
    Impact impact = Impact.of(storage, status.table(), source, plan, views);
    List<Finding> findings = common(reading, impact);
    mended("The cut-over would mend", impact.needs()).ifPresent(findings::add);
    return listed(status, views).adding(findings);
  }

  /**
   * A converted table's status, with the views and what has become of them.
   *
   * @param convertedAt views that were created later were made for the Iceberg table
   */
  public TableStatus converted(
      TableStatus status, RecordLocation record, Build cutover, Supplier<Instant> convertedAt) {
    ViewIndex.Reading reading = index.forStatus();
    List<ParsedView> views = reading.dependents(status.table());
    Instant before = views.isEmpty() ? Instant.MAX : convertedAt.get();
    Function<Stream<ParsedView>, Impact> weigh =
        some ->
            Impact.of(
                storage,
                status.table(),
                cutover.capture().source(),
                cutover.plan(),
                some.filter(view -> !view.view().created().isAfter(before)).toList());
    Impact impact = weigh.apply(views.stream());
    if (!impact.needs().stream().allMatch(need -> need.recorded().has(record))) {
      // Another coordinator may have mended them since the reading.
      impact = weigh.apply(views.stream().flatMap(view -> index.refresh(view.name()).stream()));
    }
    Map<Boolean, List<Impact.Need>> done =
        impact.needs().stream()
            .collect(Collectors.partitioningBy(need -> need.recorded().has(record)));
    List<Finding> findings = common(reading, impact);
    mended("calve has mended", done.getOrDefault(true, List.of())).ifPresent(findings::add);
    List<Impact.Need> left = done.getOrDefault(false, List.of());
    if (!left.isEmpty()) {
      findings.add(
          Finding.warning(
              Code.VIEW_BROKEN,
              "Columns have changed their types under %s, which calve has not mended. Spark's queries may fail."
                  .formatted(names(viewsOf(left))),
              "Let calve alter views, and run calve sync. After finalize, create each view again."));
    }
    return listed(status, views).adding(findings);
  }

  /** Warns of the views that use a column which an evolution drops, renames or retypes. */
  public Optional<Finding> evolving(TableName table, Schema before, Schema after) {
    List<String> changed =
        before.columns().stream()
            .filter(
                column -> {
                  Types.NestedField now = after.asStruct().caseInsensitiveField(column.name());
                  return now == null
                      || now.fieldId() != column.fieldId()
                      || !HiveTypes.name(now.type()).equals(HiveTypes.name(column.type()));
                })
            .map(Types.NestedField::name)
            .toList();
    if (changed.isEmpty()) {
      return Optional.empty();
    }
    List<TableName> broken = new ArrayList<>();
    for (ParsedView view : index.forChange().dependents(table)) {
      ViewQuery query = view.query();
      if ((query.reads().contains(table) && changed.stream().anyMatch(query::mayRead))
          || broken.stream().anyMatch(query.reads()::contains)) {
        broken.add(view.name());
      }
    }
    return broken.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Finding.warning(
                Code.VIEW_BROKEN,
                "The change to %s can break %s."
                    .formatted(String.join(", ", changed), names(broken)),
                "Create each view again, for the new columns."));
  }

  private static TableStatus listed(TableStatus status, List<ParsedView> views) {
    return status.withViews(views.stream().map(ParsedView::name).sorted().toList());
  }

  private static List<Finding> common(ViewIndex.Reading reading, Impact impact) {
    List<Finding> findings = new ArrayList<>();
    if (reading.refusal() != null) {
      findings.add(
          Finding.warning(
              Code.VIEWS_UNKNOWN,
              "Views that read the table may fail, since calve cannot list them. "
                  + reading.refusal(),
              "Let calve list the catalog's databases and tables, and run calve sync."));
    }
    if (!impact.stale().isEmpty()) {
      findings.add(
          Finding.warning(
              Code.VIEW_BROKEN,
              "calve cannot mend %s, made for Trino, Athena or another engine. Such a view fails once a column that it returns has another type."
                  .formatted(names(impact.stale().stream().map(ParsedView::name).toList())),
              "After the cut-over, create each again in the engine that made it."));
    }
    return findings;
  }

  private static Optional<Finding> mended(String verb, List<Impact.Need> needs) {
    return needs.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Finding.info(
                Code.VIEWS_MENDED,
                "%s %s, to give the same rows over columns whose types change."
                    .formatted(verb, names(viewsOf(needs))),
                "Nothing. A rollback restores the old definitions."));
  }

  private static List<TableName> viewsOf(List<Impact.Need> needs) {
    return needs.stream().map(need -> need.view().name()).toList();
  }

  /** As in "the views a.b, a.c". */
  static String names(List<TableName> views) {
    return (views.size() == 1 ? "the view " : "the views ")
        + views.stream()
            .sorted()
            .limit(NAMED)
            .map(TableName::toString)
            .collect(Collectors.joining(", "))
        + (views.size() > NAMED ? " and %d more".formatted(views.size() - NAMED) : "");
  }
}
