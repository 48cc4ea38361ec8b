package dev.calve.engine.evolve;

import dev.calve.core.evolve.ColumnPath;
import dev.calve.core.evolve.Grain;
import dev.calve.core.evolve.PartitionTerm;
import dev.calve.core.evolve.Refine;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.TableMetadata;

/**
 * Decides from the manifests whether a table has outgrown its time partitions. It never coarsens.
 */
final class Refiner {
  private Refiner() {}

  /** The spec is the current one where nothing is to change. */
  record Choice(List<PartitionTerm> spec, String reason) {}

  static Choice choose(LiveFiles files, Refine refine, Instant now) {
    TableMetadata table = files.table();
    PartitionSpec spec = table.spec();
    List<PartitionTerm> current = SpecEditor.terms(spec);
    // A rule's glob usually covers some tables that have no such column.
    if (Columns.find(table.schema(), ColumnPath.parse(refine.column())).isEmpty()) {
      return new Choice(current, "the table has no column " + refine.column());
    }
    ColumnPath column =
        SpecEditor.checked(
                table.schema(), PartitionTerm.of(refine.to(), ColumnPath.parse(refine.column())))
            .column();
    int columnId = Columns.require(table.schema(), column).fieldId();

    Optional<Grain> finest =
        table.specs().stream()
            .flatMap(s -> s.fields().stream())
            .filter(f -> f.sourceId() == columnId)
            .flatMap(f -> Grain.of(f.transform().toString()).stream())
            .max(Comparator.naturalOrder());
    if (finest.isPresent()) {
      PartitionTerm term = PartitionTerm.of(finest.get(), column);
      if (!current.contains(term)) {
        return new Choice(
            current,
            "the table was partitioned by %s before, and someone undid that".formatted(term));
      }
      if (!refine.to().finerThan(finest.get())) {
        return new Choice(current, "the table is partitioned by %s already".formatted(term));
      }
    }

    Map<List<?>, Long> sizes = sizes(files);
    TimeLayout layout = TimeLayout.of(spec, id -> id == columnId, sizes.keySet()).orElse(null);
    if (layout == null) {
      return new Choice(
          current,
          sizes.isEmpty()
              ? "no partition holds data yet"
              : "no partition field is clearly the table's day or month");
    }
    if (!refine.to().finerThan(layout.grain())) {
      return new Choice(
          current, "the table is partitioned by the %s already".formatted(layout.grain().label()));
    }
    Refine.Verdict verdict = refine.judge(layout.grain(), recent(layout, sizes, now));
    Grain grain = verdict.grain();
    return new Choice(
        grain == null ? current : replaced(spec, layout, PartitionTerm.of(grain, column)),
        verdict.reason());
  }

  /** A declared spec, but with the finer grain that the table has reached. */
  static List<PartitionTerm> keepingGrain(
      List<PartitionTerm> declared, PartitionSpec spec, Refine refine) {
    ColumnPath column = ColumnPath.parse(refine.column());
    Optional<Grain> reached =
        SpecEditor.terms(spec).stream()
            .filter(t -> t.timeOf(column))
            .flatMap(t -> t.grain().stream())
            .max(Comparator.naturalOrder());
    return declared.stream()
        .map(
            term ->
                reached
                    .filter(
                        grain -> term.timeOf(column) && grain.finerThan(term.grain().orElseThrow()))
                    .map(grain -> PartitionTerm.of(grain, column))
                    .orElse(term))
        .toList();
  }

  private static Map<List<?>, Long> sizes(LiveFiles files) {
    TableMetadata table = files.table();
    Map<List<?>, Long> sizes = new HashMap<>();
    files.visit(
        table.currentSnapshot(),
        spec -> spec.specId() == table.defaultSpecId(),
        file -> sizes.merge(LiveFiles.partition(file), file.fileSizeInBytes(), Long::sum));
    return sizes;
  }

  /** The newest periods that hold data. Rows dated in the future are mistakes, and do not count. */
  private static List<List<Long>> recent(TimeLayout layout, Map<List<?>, Long> sizes, Instant now) {
    LocalDate tomorrow = LocalDate.ofInstant(now, ZoneOffset.UTC).plusDays(1);
    Map<LocalDate, List<Long>> periods = new TreeMap<>(Comparator.reverseOrder());
    sizes.forEach(
        (partition, size) ->
            layout
                .period()
                .apply(partition)
                .filter(day -> !day.isAfter(tomorrow))
                .ifPresent(
                    day -> periods.computeIfAbsent(day, unused -> new ArrayList<>()).add(size)));
    return periods.values().stream().limit(Refine.recentPeriods(layout.grain())).toList();
  }

  private static List<PartitionTerm> replaced(
      PartitionSpec spec, TimeLayout layout, PartitionTerm finer) {
    return SpecEditor.live(spec)
        .map(
            field ->
                layout.positions().contains(spec.fields().indexOf(field))
                    ? finer
                    : SpecEditor.term(spec.schema(), field))
        .distinct()
        .toList();
  }
}
