package dev.calve.engine.model;

import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The plain model: sets of rows, with no files and no records. Times are numbers of steps. */
final class Expected {
  static final int NEVER = -1;

  enum State {
    HIVE,
    ICEBERG,
    /** Iceberg, but another client has dropped the entry or turned it back into Hive. */
    LOST,
    FINALIZED
  }

  State state = State.HIVE;
  Columns columns = Columns.FIRST;

  /** What a query by the table's name should return. */
  final Set<Row> rows = new LinkedHashSet<>();

  /**
   * What Hive's writers alone have made of the table, to which a rollback to the cut-over leads.
   */
  final Set<Row> hiveRows = new LinkedHashSet<>();

  Columns hiveColumns = Columns.FIRST;

  /** Columns stand in the order in which they were added. */
  int nextColumn = 100;

  /** Rows in a partition's usual folder, at which no registered partition points. */
  final Set<Row> unregistered = new LinkedHashSet<>();

  /** Late rows that no overwrite of their partition reaches. */
  final Set<Row> inIcebergsFolder = new HashSet<>();

  /** When Hive wrote the rows that Iceberg may not have yet. */
  final Map<Row, Integer> awaited = new LinkedHashMap<>();

  /** When Hive removed the rows that Iceberg may still have. */
  final Map<Row, Integer> lingering = new LinkedHashMap<>();

  /** Late rows that landed under a running rollback or finalize, which may miss them. */
  final Set<Row> racing = new LinkedHashSet<>();

  /** When Hive last removed files that Iceberg may still refer to. */
  int removedAt = NEVER;

  int openWriteSince = NEVER;
  boolean unmergedBranch;

  private int lastId;

  /** Two rows, so that a delete can spare a part of their file. */
  List<Row> newRows(String day, Columns of) {
    Set<Integer> numbers = Set.copyOf(of.byNumber().keySet());
    return List.of(new Row(++lastId, day, numbers), new Row(++lastId, day, numbers));
  }

  void hiveAdds(Collection<Row> added, int now) {
    rows.addAll(added);
    hiveRows.addAll(added);
    added.forEach(row -> awaited.put(row, now));
    added.forEach(lingering::remove);
  }

  List<Row> hiveRemoves(String day, int now) {
    List<Row> removed =
        of(day, hiveRows).stream().filter(row -> !inIcebergsFolder.contains(row)).toList();
    for (Row row : removed) {
      hiveRows.remove(row);
      awaited.remove(row);
      racing.remove(row);
      if (rows.remove(row)) {
        lingering.put(row, now);
      }
      removedAt = now;
    }
    return removed;
  }

  /** Registering a partition shows the rows that its folder already holds. */
  void register(String day, int now) {
    List<Row> found = of(day, unregistered);
    found.forEach(unregistered::remove);
    hiveAdds(found, now);
  }

  /** Iceberg has followed all that Hive did before this time. */
  void caughtUpTo(int time) {
    awaited.values().removeIf(written -> written < time);
    lingering.values().removeIf(removed -> removed < time);
    removedAt = removedAt < time ? NEVER : removedAt;
  }

  boolean behind() {
    return !awaited.isEmpty() || !lingering.isEmpty();
  }

  void becomesHive(Collection<Row> kept, Columns keptColumns) {
    List<Row> copy = List.copyOf(kept);
    for (Set<Row> set : List.of(rows, hiveRows)) {
      set.clear();
      set.addAll(copy);
    }
    state = State.HIVE;
    columns = keptColumns;
    hiveColumns = keptColumns;
    unmergedBranch = false;
    racing.clear();
    inIcebergsFolder.clear();
    caughtUpTo(Integer.MAX_VALUE);
  }

  static List<Row> of(String day, Collection<Row> rows) {
    return rows.stream().filter(row -> row.day().equals(day)).toList();
  }
}
