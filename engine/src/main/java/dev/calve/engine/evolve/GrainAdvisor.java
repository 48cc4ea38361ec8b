package dev.calve.engine.evolve;

import dev.calve.core.evolve.ColumnPath;
import dev.calve.core.evolve.Grain;
import dev.calve.core.evolve.PartitionTerm;
import dev.calve.core.evolve.Refine;
import dev.calve.storage.LiveFiles;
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
 * Decides from partition sizes whether a table needs a finer time grain, such as hour for day. It
 * never advises a coarser one.
 */
final class GrainAdvisor {
  private GrainAdvisor() {}

  /** The spec to use, which is the current one if nothing should change, and why. */
  record Advice(List<PartitionTerm> spec, String reason) {}

  static Advice advise(LiveFiles files, Refine refine, Instant now) {
    TableMetadata table = files.table();
    PartitionSpec spec = table.spec();
    List<PartitionTerm> current = SpecEditor.terms(spec);
    // A rule's glob usually covers some tables that have no such column.
    if (IcebergColumns.find(table.schema(), ColumnPath.parse(refine.column())).isEmpty()) {
      return new Advice(current, "the table has no column " + refine.column());
    }
    ColumnPath column =
        SpecEditor.checked(
                table.schema(), PartitionTerm.of(refine.to(), ColumnPath.parse(refine.column())))
            .column();
    int columnId = IcebergColumns.require(table.schema(), column).fieldId();

    Optional<Grain> finest =
        table.specs().stream()
            .flatMap(s -> s.fields().stream())
            .filter(f -> f.sourceId() == columnId)
            .flatMap(f -> Grain.of(f.transform().toString()).stream())
            .max(Comparator.naturalOrder());
    if (finest.isPresent()) {
      PartitionTerm term = PartitionTerm.of(finest.get(), column);
      if (!current.contains(term)) {
        return new Advice(
            current,
            "the table was partitioned by %s before, and someone undid that".formatted(term));
      }
      if (!refine.to().finerThan(finest.get())) {
        return new Advice(current, "the table is partitioned by %s already".formatted(term));
      }
    }

    Map<List<?>, Long> sizes = sizes(files);
    TimePartitioning layout =
        TimePartitioning.of(spec, id -> id == columnId, sizes.keySet()).orElse(null);
    if (layout == null) {
      return new Advice(
          current,
          sizes.isEmpty()
              ? "no partition holds data yet"
              : "no partition field is clearly the table's day or month");
    }
    if (!refine.to().finerThan(layout.grain())) {
      return new Advice(
          current, "the table is partitioned by the %s already".formatted(layout.grain().label()));
    }
    Refine.GrainChoice choice = refine.judge(layout.grain(), recent(layout, sizes, now));
    Grain grain = choice.grain();
    return new Advice(
        grain == null ? current : replaced(spec, layout, PartitionTerm.of(grain, column)),
        choice.reason());
  }

  /** The policy's spec, except that a time field which was refined since keeps its finer grain. */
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

  /**
   * The partition sizes of the newest periods that hold data. Rows dated in the future are
   * mistakes, and do not count.
   */
  private static List<List<Long>> recent(
      TimePartitioning layout, Map<List<?>, Long> sizes, Instant now) {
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
      PartitionSpec spec, TimePartitioning layout, PartitionTerm finer) {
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
