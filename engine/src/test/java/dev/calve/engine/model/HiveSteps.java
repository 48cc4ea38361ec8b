package dev.calve.engine.model;

import dev.calve.catalog.memory.InMemoryCatalog;
import dev.calve.core.request.Action;
import dev.calve.core.table.Column;
import dev.calve.core.table.HiveTable;
import dev.calve.engine.memory.HiveClient;
import dev.calve.engine.model.Expected.State;
import dev.calve.engine.model.Step.HiveStatement;
import java.util.List;

/** Runs Hive's statements on the lake, and on the plain model as on a twin that calve never saw. */
final class HiveSteps {
  private final World world;
  private final Expected expected;
  private final HiveClient hive;
  private String openDay;

  HiveSteps(World world) {
    this.world = world;
    this.expected = world.expected;
    this.hive = world.lake.hive;
  }

  boolean take(Step.Hive step) {
    String day = step.statement() == HiveStatement.COMMIT_WRITE ? openDay : world.day(step.day());
    if (day == null
        || !(world.is(State.HIVE)
            ? fits(step.statement(), day)
            : fitsLate(step.statement(), day))) {
      return false;
    }
    HiveTable table = world.definition;
    switch (step.statement()) {
      case INSERT -> insert(day);
      case OVERWRITE -> overwrite(day);
      case DROP_PARTITION -> dropPartition(day);
      case WRITE_BY_PATH -> writeByPath(day);
      case FOLLOW_ENTRY -> followEntry(day);
      case MSCK_REPAIR -> {
        List.copyOf(expected.unregistered).forEach(row -> register(row.day()));
        hive.repair(table);
      }
      case OPEN_WRITE -> {
        openDay = day;
        expected.openWriteSince = world.now;
      }
      case COMMIT_WRITE -> {
        abortWrite();
        insert(day);
      }
      case ADD_COLUMN -> {
        expected.columns = expected.columns.with(expected.nextColumn++, "h", "int");
        expected.hiveColumns = expected.columns;
        hive.addColumn(table, new Column("h", "int", null));
        world.definition = world.lake.entries.table(world.name);
      }
    }
    world.sourceFiles.removeIf(content -> !world.lake.files.holds(content));
    return true;
  }

  /** A live writer keeps touching its staging folder. */
  void keepWriting() {
    if (openDay != null) {
      world.lake.files.write(staging() + "/attempt", new byte[] {1});
    }
  }

  void abortWrite() {
    world.lake.files.delete(staging());
    openDay = null;
    expected.openWriteSince = Expected.NEVER;
  }

  private String staging() {
    return world.definition.location() + "/.hive-staging_1";
  }

  private boolean fits(HiveStatement statement, String day) {
    // calve takes a folder that was written during a conversion for a partition that its writer is
    // about to register, so the model makes no such folder that should stay unread.
    boolean converting = !world.paused.isEmpty();
    return switch (statement) {
      case WRITE_BY_PATH -> !converting || (world.registered(day) && !unsettled(day));
      case DROP_PARTITION ->
          world.setup.partitioned()
              && world.registered(day)
              && (world.setup.managed() || !(writtenLately(day) || (converting && lastOnGlue())));
      case MSCK_REPAIR -> world.setup.partitioned();
      case OPEN_WRITE -> openDay == null;
      case ADD_COLUMN ->
          world.definition.layout().columns().stream()
              .noneMatch(column -> column.name().equals("h"));
      case FOLLOW_ENTRY -> false;
      case INSERT, OVERWRITE, COMMIT_WRITE -> true;
    };
  }

  /** On Glue, an empty list of a converted entry's partitions says nothing. */
  private boolean lastOnGlue() {
    return world.setup.catalog() == InMemoryCatalog.Like.GLUE
        && world.lake.entries.partitions(world.name).size() == 1;
  }

  /**
   * After a rollback's last listing, a file with the old columns lands as it would after the swap.
   */
  private boolean missesARollbacksListing() {
    return !expected.columns.equals(expected.hiveColumns)
        && world.paused.stream()
            .anyMatch(other -> other.does(Action.ROLLBACK) && !other.amidMoves());
  }

  private boolean writtenLately(String day) {
    return Expected.of(day, expected.awaited.keySet()).stream()
        .anyMatch(
            row ->
                world.paused.stream().anyMatch(other -> other.began < expected.awaited.get(row)));
  }

  /** The fence stops all but writes that were running. After finalize, nobody watches for those. */
  private boolean fitsLate(HiveStatement statement, String day) {
    return !world.is(State.FINALIZED)
        && Expected.of(day, expected.unregistered).isEmpty()
        && !missesARollbacksListing()
        && switch (statement) {
          case INSERT, WRITE_BY_PATH, COMMIT_WRITE -> true;
          // An overwrite would delete the files that a rollback has just moved into its folder.
          case OVERWRITE, FOLLOW_ENTRY -> world.is(State.ICEBERG) && world.rollbacks.isEmpty();
          default -> false;
        };
  }

  private void insert(String day) {
    register(day);
    add(write(hive.folder(world.definition, day), day));
    hive.addPartition(world.definition, day);
  }

  private void overwrite(String day) {
    if (!world.registered(day)) {
      expected.unregistered.removeIf(row -> row.day().equals(day));
    }
    expected.hiveRemoves(day, world.now);
    world.lake.files.delete(hive.folder(world.definition, day));
    insert(day);
  }

  private void dropPartition(String day) {
    boolean staysInUsualFolder = !world.setup.managed() && !unsettled(day);
    List<Row> removed = expected.hiveRemoves(day, world.now);
    if (staysInUsualFolder) {
      expected.unregistered.addAll(removed);
    }
    hive.dropPartition(world.definition, day);
  }

  private void writeByPath(String day) {
    boolean read = !world.is(State.HIVE) || (world.registered(day) && !unsettled(day));
    List<Row> rows = write(HiveClient.usualFolder(world.definition, day), day);
    if (read) {
      add(rows);
    } else {
      expected.unregistered.addAll(rows);
    }
  }

  private void followEntry(String day) {
    List<Row> rows =
        write(
            HiveClient.usualFolder(
                world.lake.entries.table(world.name).location(), world.definition, day),
            day);
    add(rows);
    expected.inIcebergsFolder.addAll(rows);
  }

  private List<Row> write(String folder, String day) {
    List<Row> rows = expected.newRows(day, expected.hiveColumns);
    world.sourceFiles.add(hive.write(world.definition, folder, expected.hiveColumns.show(rows)));
    return rows;
  }

  private void add(List<Row> rows) {
    expected.hiveAdds(rows, world.now);
    if (!world.is(State.HIVE)
        && world.paused.stream()
            .anyMatch(other -> other.does(Action.FINALIZE) || !world.rollbacks.isEmpty())) {
      expected.racing.addAll(rows);
    }
  }

  private void register(String day) {
    if (!world.registered(day)) {
      expected.register(day, world.now);
    }
  }

  /** A rollback leaves a partition out of its usual folder only where other rows lie there. */
  private boolean unsettled(String day) {
    return world.registered(day) && !Expected.of(day, expected.unregistered).isEmpty();
  }
}
