package dev.calve.service.publish;

import dev.calve.core.warehouse.ProposedWave;
import dev.calve.core.warehouse.Tally;
import dev.calve.core.warehouse.Totals;
import dev.calve.core.warehouse.Wave;
import dev.calve.service.store.Backlog;
import dev.calve.service.store.Stores;
import dev.calve.service.store.TableFilter;
import dev.calve.service.store.TableTotals;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The parts of the overview that take a scan of all tables or jobs. */
record Sums(
    long cutOverTables,
    long attention,
    Totals warehouse,
    List<Totals> databases,
    List<Totals> owners,
    List<ProposedWave> waves,
    List<TableTotals.PhaseCount> phases,
    List<TableTotals.FindingCount> findings,
    List<TableTotals.Sample> samples,
    long waiting,
    Backlog jobs,
    Backlog looks) {
  private static final int MAX_TOTALS = 1_000;

  static Sums read(Stores stores) {
    List<TableTotals.Group> groups = stores.totals().groups();
    Map<Wave, Tally> waves = new EnumMap<>(Wave.class);
    for (TableTotals.Group group : groups) {
      if (group.wave() != null) {
        waves.merge(group.wave(), group.tally(), Tally::plus);
      }
    }
    return new Sums(
        stores.search().count(new TableFilter().cutOverWithinADayOf(stores.clock().instant())),
        groups.stream()
            .filter(TableTotals.Group::attention)
            .mapToLong(TableTotals.Group::tables)
            .sum(),
        totals("", groups),
        by(groups, TableTotals.Group::db),
        by(groups, TableTotals.Group::owner),
        ProposedWave.of(waves),
        TableTotals.phases(groups),
        stores.totals().findings(),
        stores.totals().samples(),
        stores.tasks().waiting(),
        stores.tasks().backlog(),
        stores.reconcileQueue().backlog());
  }

  private static List<Totals> by(
      List<TableTotals.Group> groups, Function<TableTotals.Group, String> key) {
    return groups.stream().collect(Collectors.groupingBy(key)).entrySet().stream()
        .map(part -> totals(part.getKey(), part.getValue()))
        .sorted(Comparator.comparingLong(Totals::tables).reversed().thenComparing(Totals::name))
        .limit(MAX_TOTALS)
        .toList();
  }

  private static Totals totals(String name, List<TableTotals.Group> groups) {
    return Totals.of(
        name,
        groups.stream()
            .collect(
                Collectors.toMap(
                    TableTotals.Group::readiness, TableTotals.Group::tally, Tally::plus)));
  }
}
