package dev.calve.core.warehouse;

import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * The tables of one database or owner, by readiness. The field names are public.
 *
 * @param name empty for the tables that have no owner
 * @param tables the sum of the five counts that follow
 * @param others views, snapshots and mirrors, which no other field counts
 */
public record Totals(
    String name,
    long tables,
    long notAssessed,
    long ready,
    long rewrite,
    long blocked,
    long iceberg,
    long others,
    long bytes,
    long icebergBytes,
    long bytesToRewrite,
    long estimatedSeconds) {

  public static List<Totals> byDatabase(Collection<TableSummary> tables) {
    return by(tables, table -> table.table().database());
  }

  public static List<Totals> byOwner(Collection<TableSummary> tables) {
    return by(tables, table -> Objects.requireNonNullElse(table.owner(), ""));
  }

  private static List<Totals> by(
      Collection<TableSummary> tables, Function<TableSummary, String> key) {
    Map<String, Map<Readiness, Tally>> groups = new TreeMap<>();
    for (TableSummary table : tables) {
      groups
          .computeIfAbsent(key.apply(table), unused -> new EnumMap<>(Readiness.class))
          .merge(table.readiness(), table.tally(), Tally::plus);
    }
    return groups.entrySet().stream().map(group -> of(group.getKey(), group.getValue())).toList();
  }

  /** From sums that a database made. */
  public static Totals of(String name, Map<Readiness, Tally> tallies) {
    Function<Readiness, Tally> only = readiness -> tallies.getOrDefault(readiness, Tally.NONE);
    Tally counted = Tally.NONE;
    long others = 0;
    for (Readiness readiness : Readiness.values()) {
      if (readiness.counts()) {
        counted = counted.plus(only.apply(readiness));
      } else {
        others += only.apply(readiness).tables();
      }
    }
    return new Totals(
        name,
        counted.tables(),
        only.apply(Readiness.NOT_ASSESSED).tables(),
        only.apply(Readiness.READY).tables(),
        only.apply(Readiness.REWRITE).tables(),
        only.apply(Readiness.BLOCKED).tables(),
        only.apply(Readiness.ICEBERG).tables(),
        others,
        counted.bytes(),
        only.apply(Readiness.ICEBERG).bytes(),
        counted.bytesToRewrite(),
        counted.estimatedSeconds());
  }
}
