package dev.calve.engine.model;

import dev.calve.core.table.TableName;
import dev.calve.engine.memory.IcebergClient;
import dev.calve.engine.model.Expected.State;
import dev.calve.engine.model.Step.IcebergStatement;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Runs Iceberg's statements on the lake, and on the plain model. */
record IcebergSteps(World world) {
  boolean take(Step.Iceberg step) {
    Expected expected = world.expected;
    if (world.is(State.HIVE) || world.is(State.LOST) || !Promises.readable(world)) {
      return false;
    }
    IcebergClient iceberg = world.lake.iceberg;
    String day = world.day(step.day());
    List<Row> shown =
        Stream.concat(expected.rows.stream(), expected.lingering.keySet().stream())
            .filter(row -> row.day().equals(day) && !expected.awaited.containsKey(row))
            .toList();
    if (shown.stream().anyMatch(expected.unregistered::contains)) {
      // Hive dropped the partition just before the swap. The cut-over follows that only while
      // Iceberg has left its files alone.
      return false;
    }
    switch (step.statement()) {
      case APPEND, APPEND_TO_BRANCH -> append(day, step.statement() == IcebergStatement.APPEND);
      case COMPACT -> onAny(shown, rows -> iceberg.compact(world.name, among(rows)));
      case DELETE_PARTITION -> delete(shown, iceberg::deleteCopyOnWrite);
      case DELETE_ROW_COPY_ON_WRITE ->
          delete(shown.stream().limit(1).toList(), iceberg::deleteCopyOnWrite);
      case DELETE_ROW_MERGE_ON_READ ->
          delete(
              shown.stream().skip(shown.size() / 2).limit(1).toList(), iceberg::deleteMergeOnRead);
    }
    return true;
  }

  private void append(String day, boolean toMain) {
    Expected expected = world.expected;
    List<Row> rows = expected.newRows(day, expected.columns);
    world.lake.iceberg.append(world.name, toMain ? "main" : "audit", expected.columns.show(rows));
    if (toMain) {
      expected.rows.addAll(rows);
    } else {
      expected.unmergedBranch = true;
    }
  }

  private void delete(
      List<Row> unwanted, BiConsumer<TableName, Predicate<Map<String, String>>> how) {
    onAny(unwanted, rows -> how.accept(world.name, among(rows)));
    unwanted.forEach(world.expected.rows::remove);
  }

  private static void onAny(List<Row> rows, Consumer<List<Row>> statement) {
    if (!rows.isEmpty()) {
      statement.accept(rows);
    }
  }

  private static Predicate<Map<String, String>> among(List<Row> rows) {
    return shown -> rows.stream().anyMatch(row -> row.id() == Row.id(shown));
  }
}
