package dev.calve.engine.model;

import static dev.calve.engine.model.Promises.require;

import dev.calve.catalog.api.Entry;
import dev.calve.core.request.Action;
import dev.calve.core.table.HiveTable;
import dev.calve.engine.memory.IcebergFiles;
import dev.calve.engine.model.Expected.State;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.TableProperties;

/** Moves the plain model on when a coordinator changes the entry, if it was entitled to. */
record Transitions(World world) {
  void follow(Coordinator writer) {
    HiveTable entry = world.lake.entries.find(world.name).map(Entry::table).orElse(null);
    if (entry == null) {
      return;
    }
    if (!entry.iceberg()) {
      require(!world.is(State.FINALIZED), "A finalized table was rolled back.");
      if (world.is(State.ICEBERG)) {
        require(!world.rollbacks.isEmpty(), "The table became Hive unasked.");
        toHive(false);
        if (world.commitIsOpen()) {
          // Until the journal tells of this rollback, calve would take it for a revert, to be safe.
          writer.spare();
        }
      }
      return;
    }
    Expected expected = world.expected;
    if (world.is(State.HIVE)) {
      toIceberg(writer);
    } else if (world.is(State.LOST)) {
      expected.state = State.ICEBERG;
    }
    if (writer.does(Action.EVOLVE) && !expected.columns.describe(entry)) {
      expected.columns = expected.columns.after(writer.command(), expected.nextColumn++);
    }
    if (world.is(State.ICEBERG) && collectsGarbage(world.lake.iceberg.current(world.name))) {
      require(writer.does(Action.FINALIZE), "Iceberg's maintenance may delete source files.");
      require(
          expected.racing.containsAll(expected.awaited.keySet()),
          "The table was finalized without %s.",
          expected.awaited.keySet());
      expected.state = State.FINALIZED;
    }
  }

  static boolean collectsGarbage(IcebergFiles table) {
    return table.metadata().propertyAsBoolean(TableProperties.GC_ENABLED, true);
  }

  private void toIceberg(Coordinator writer) {
    Expected expected = world.expected;
    require(
        writer.does(Action.MIGRATE) || writer.does(Action.CUTOVER),
        "The table became Iceberg unasked.");
    require(
        expected.openWriteSince == Expected.NEVER
            || expected.openWriteSince > writer.began
            || writer.ask.acceptsRisks(),
        "The table was cut over under a live writer.");
    expected.state = State.ICEBERG;
    writer.swappedAt = world.now;
    expected.caughtUpTo(writer.began);
  }

  /**
   * Promise 5. Any coordinator may finish any of the rollbacks that were asked for.
   *
   * @param reverted whether another client has made the entry Hive
   */
  void toHive(boolean reverted) {
    Expected expected = world.expected;
    HiveTable entry = world.lake.entries.table(world.name);
    AssertionError wrong = null;
    for (boolean discards : List.of(false, true)) {
      List<Coordinator> askers =
          world.rollbacks.stream()
              .filter(rollback -> discards == (rollback.command() == Command.ROLLBACK_TO_CUTOVER))
              .toList();
      if (askers.isEmpty() && (discards || !reverted)) {
        continue;
      }
      try {
        require(
            discards
                || !expected.unmergedBranch
                || askers.stream().anyMatch(rollback -> rollback.ask.acceptsRisks()),
            "A branch's rows were dropped without a word.");
        restore(
            entry,
            discards ? expected.hiveRows : expected.rows,
            discards ? expected.hiveColumns : expected.columns);
        return;
      } catch (AssertionError e) {
        wrong = wrong == null ? e : wrong;
      }
    }
    throw wrong;
  }

  private void restore(HiveTable entry, Set<Row> rows, Columns columns) {
    Expected expected = world.expected;
    HiveTable before = world.definition;
    require(columns.describe(entry), "Hive has the columns %s.", entry.layout().columns());
    require(
        entry.managed() == before.managed()
            && entry.partitionKeys().equals(before.partitionKeys())
            && withoutComment(entry).equals(withoutComment(before)),
        "The Hive table is now %s.",
        entry);
    Set<Row> seen =
        Promises.requireRows(world.lake.rows(world.name), rows, expected.racing, columns);
    expected.racing.stream().filter(row -> !seen.contains(row)).forEach(expected.unregistered::add);
    expected.becomesHive(seen, columns);
    world.definition = entry;
    world.rollbacks.removeIf(rollback -> rollback.ended);
    world.lake.hive.dataFiles(entry).stream()
        .map(file -> world.lake.files.read(file).orElseThrow())
        .filter(content -> !world.sourceFiles.contains(content))
        .forEach(world.sourceFiles::add);
  }

  /** A stale client's comment counts only if the table was converted anew with it. */
  private static Map<String, String> withoutComment(HiveTable table) {
    Map<String, String> properties = new HashMap<>(table.properties());
    properties.remove("comment");
    return properties;
  }
}
