package dev.calve.engine.model;

import dev.calve.core.finding.Code;
import dev.calve.core.request.Action;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.HiveTable;
import dev.calve.engine.memory.IcebergFiles;
import dev.calve.engine.model.Expected.State;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.exceptions.NotFoundException;

/** What must hold after every write of a coordinator, and after every step. */
record Promises(World world) {
  private static final Set<Code> REPORTS_A_LOSS = Set.of(Code.REVERTED_TO_HIVE, Code.ENTRY_DROPPED);
  private static final Set<Code> REPORTS_LATE_WRITES =
      Set.of(Code.LATE_FILES, Code.MISSING_FILES, Code.ROLLBACK_UNFINISHED);

  @SuppressWarnings("AnnotateFormatMethod")
  static void require(boolean holds, String otherwise, Object... details) {
    if (!holds) {
      throw new AssertionError(details.length == 0 ? otherwise : otherwise.formatted(details));
    }
  }

  void afterWrite(Coordinator writer, String what) {
    boolean onlyReads =
        writer.ask.dryRun() || writer.does(Action.ASSESS) || writer.does(Action.VERIFY);
    require(!onlyReads || what.startsWith("run "), "A request that only reads has written.");
    if (what.startsWith("write ") && what.contains("/records/")) {
      // No reader looks there.
      return;
    }
    new Transitions(world).follow(writer);
    theNameAnswers();
    noSourceFileIsDestroyed();
    world.bystanders.forEach(
        (name, before) ->
            require(world.look(name).equals(before), "Another table, %s, was changed.", name));
  }

  void afterStep() {
    theNameAnswers();
    if (world.is(State.LOST)) {
      aLossIsReported();
    } else if (world.is(State.ICEBERG) && (world.expected.behind() || !readable(world))) {
      TableStatus status = world.status();
      require(
          status.phase() == Phase.CONVERTING || shows(status, REPORTS_LATE_WRITES),
          "Iceberg lacks %s and still has %s, but the status is %s.",
          world.expected.awaited.keySet(),
          world.expected.lingering.keySet(),
          Answers.describe(status));
    }
    if (world.paused.isEmpty() && world.lake.entries.find(world.snapshotName()).isPresent()) {
      theSnapshotIsWhole();
    }
  }

  /** Promises 1 to 3: by its name, the table always has the right columns and rows. */
  private void theNameAnswers() {
    if (world.is(State.LOST)) {
      return;
    }
    Expected expected = world.expected;
    require(world.lake.entries.find(world.name).isPresent(), "The table's name is gone.");
    HiveTable entry = world.lake.entries.table(world.name);
    require(
        expected.columns.describe(entry),
        "The columns are %s, not %s.",
        entry.layout().columns(),
        expected.columns.list());
    if (world.is(State.HIVE)) {
      requireRows(world.lake.rows(world.name), expected.rows, Set.of(), expected.columns);
      return;
    }
    require(world.lake.fenced(world.name), "The Iceberg entry does not keep old clients out.");
    world.lake.iceberg.current(world.name).requireMetadata();
    world.lastMetadata = entry.properties().get("metadata_location");
    List<Map<String, String>> shown;
    try {
      shown = world.lake.rows(world.name);
    } catch (NotFoundException gone) {
      require(
          expected.removedAt != Expected.NEVER,
          "Iceberg cannot read the table: %s",
          gone.getMessage());
      return;
    }
    Set<Row> optional = new HashSet<>(expected.awaited.keySet());
    optional.addAll(expected.lingering.keySet());
    Set<Row> seen = requireRows(shown, expected.rows, optional, expected.columns);
    // What Iceberg has once followed, it must not take back.
    expected.awaited.keySet().removeAll(seen);
    expected.lingering.keySet().retainAll(seen);
    expected.racing.removeAll(seen);
  }

  /** Returns the rows that were shown: each wanted one once, and of the optional ones any. */
  static Set<Row> requireRows(
      List<Map<String, String>> shown, Set<Row> wanted, Set<Row> optional, Columns columns) {
    Map<Integer, Row> unseen = new HashMap<>();
    Stream.concat(wanted.stream(), optional.stream()).forEach(row -> unseen.put(row.id(), row));
    Set<Row> seen = new LinkedHashSet<>();
    for (Map<String, String> values : shown) {
      Row row = unseen.remove(Row.id(values));
      require(row != null, "The row %s is shown twice, or should not be shown at all.", values);
      require(values.equals(columns.show(row)), "The %s is shown as %s.", row, values);
      seen.add(row);
    }
    unseen.values().removeAll(optional);
    require(unseen.isEmpty(), "The table lacks %s.", unseen.values());
    return seen;
  }

  /** Promise 4, including that no entry's removal or maintenance would destroy one. */
  private void noSourceFileIsDestroyed() {
    for (byte[] content : world.sourceFiles) {
      require(
          world.lake.files.holds(content),
          "A source file was destroyed: %s",
          new String(content, StandardCharsets.UTF_8));
    }
    if (world.is(State.ICEBERG)) {
      require(!world.lake.entries.table(world.name).managed(), "The converted entry is managed.");
    }
  }

  private void theSnapshotIsWhole() {
    try {
      IcebergFiles snapshot = world.lake.iceberg.current(world.snapshotName());
      snapshot.requireMetadata();
      require(
          !Transitions.collectsGarbage(snapshot),
          "The snapshot's maintenance may delete source files.");
    } catch (NotFoundException gone) {
      require(false, "The snapshot points at deleted metadata: %s", gone.getMessage());
    }
  }

  /** The status says that the entry is lost, unless Hive has every row all the same. */
  private void aLossIsReported() {
    TableStatus status = world.status();
    if (!shows(status, REPORTS_A_LOSS)) {
      try {
        new Transitions(world).toHive(true);
      } catch (AssertionError wrong) {
        throw new AssertionError(
            "%s The status is %s.".formatted(wrong.getMessage(), Answers.describe(status)), wrong);
      }
    }
  }

  static boolean readable(World world) {
    return world.lake.iceberg.current(world.name).tasks().stream()
        .allMatch(task -> world.lake.files.read(task.file().location()).isPresent());
  }

  private static boolean shows(TableStatus status, Set<Code> codes) {
    return status.findings().stream().anyMatch(finding -> codes.contains(finding.code()));
  }
}
