package dev.calve.engine.model;

import dev.calve.catalog.memory.Entries;
import dev.calve.core.request.Action;
import dev.calve.core.status.Phase;
import dev.calve.core.table.TableName;
import dev.calve.engine.model.Expected.State;

/** What other clients do to a converted table's entry, and to the name that it leaves free. */
record DdlSteps(World world) {
  boolean take(Step.Ddl step) {
    if (!fits(step)) {
      return false;
    }
    Entries entries = world.lake.entries;
    switch (step) {
      case RENAME -> {
        world.name = TableName.parse("shop.renamed");
        world.definition = world.definition.named(world.name);
        entries.rename(World.FIRST_NAME, world.name);
      }
      case CREATE_UNDER_OLD_NAME -> world.createBystander(World.FIRST_NAME, World.FOLDER + "_new");
      case STALE_ALTER -> lose(() -> entries.put(world.definition));
      case STALE_ALTER_OF_A_PROPERTY ->
          lose(
              () -> {
                entries.put(world.definition);
                entries.setProperty(world.name, "comment", "Altered in step " + world.now);
              });
      case DROP -> lose(() -> entries.drop(world.name));
    }
    return true;
  }

  private void lose(Runnable statement) {
    statement.run();
    world.expected.state = State.LOST;
    world.paused.forEach(other -> other.changesSleptThrough++);
  }

  private boolean fits(Step.Ddl step) {
    boolean underFirstName = world.is(State.ICEBERG) && !world.renamed();
    return switch (step) {
      case RENAME -> underFirstName;
      // A request that still waits to convert the old name may rightly convert the new table.
      case CREATE_UNDER_OLD_NAME ->
          world.renamed()
              && world.lake.entries.find(World.FIRST_NAME).isEmpty()
              && world.paused.stream()
                  .noneMatch(other -> other.does(Action.MIGRATE) || other.does(Action.SNAPSHOT));
      case STALE_ALTER, STALE_ALTER_OF_A_PROPERTY ->
          underFirstName && !mayLeaveMetadata() && !hidesLateWrites() && !racesASwap();
      case DROP -> underFirstName && !mayLeaveMetadata() && !unjournaled();
    };
  }

  /** Once the entry is lost, nobody can tell a commit that broke off from the last one. */
  private boolean mayLeaveMetadata() {
    return world.commitIsOpen()
        || world.paused.stream().anyMatch(other -> other.does(Action.EVOLVE));
  }

  private boolean unjournaled() {
    return world.status().phase() == Phase.CONVERTING;
  }

  /**
   * Before any commit, a reverted table may be converted anew, without the folders that nobody
   * registered. Before the journal's entry, nothing even shows that there was a swap.
   */
  private boolean hidesLateWrites() {
    return world.expected.awaited.keySet().stream().anyMatch(row -> !world.registered(row.day()))
        || (world.expected.behind() && unjournaled());
  }

  /** A coordinator at a swap cannot tell a revert in that instant from its own doing. */
  private boolean racesASwap() {
    return world.paused.stream()
        .anyMatch(
            other ->
                other.pausedAt("roll back")
                    || (other.swappedAt != Expected.NEVER && unjournaled()));
  }
}
