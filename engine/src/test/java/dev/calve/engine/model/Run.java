package dev.calve.engine.model;

import dev.calve.core.request.Action;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.engine.memory.Lake;
import dev.calve.engine.model.Expected.State;
import dev.calve.engine.model.Step.HiveStatement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * One table's life in memory. It takes steps one by one, and throws an {@link AssertionError} at
 * the first broken promise. The table starts with two rows on Monday and two on Tuesday.
 */
final class Run implements AutoCloseable {
  static final List<String> DAYS = List.of("mon", "tue", "wed");

  final World world;
  private final HiveSteps hive;
  private final Promises promises;
  private final List<String> log = new ArrayList<>();

  /** The coordinator that ran last. */
  Coordinator last;

  Run(Setup setup) {
    world = new World(setup);
    hive = new HiveSteps(world);
    promises = new Promises(world);
    world.createBystander(TableName.parse("shop.orders_eu"), World.FOLDER + "_eu");
    take(Step.hive(HiveStatement.INSERT, "mon"), Step.hive(HiveStatement.INSERT, "tue"));
    log.clear();
  }

  /** Returns whether every step fitted. */
  boolean take(Step... steps) {
    boolean all = true;
    for (Step step : steps) {
      world.now++;
      world.lake.clock.advance(Duration.ofSeconds(2));
      hive.keepWriting();
      log.add(step.toString());
      if (apply(step)) {
        promises.afterStep();
      } else {
        log.remove(log.size() - 1);
        all = false;
      }
    }
    return all;
  }

  /** Takes steps that must all fit. Returns the last request's answer, if it has given one. */
  TableStatus then(Step... steps) {
    logged(() -> Promises.require(take(steps), "A step did not fit."));
    return last == null ? null : last.answer;
  }

  /** Adds the log to whatever goes wrong. */
  void logged(Runnable steps) {
    try {
      steps.run();
    } catch (AssertionError | RuntimeException broken) {
      throw new AssertionError(broken.getMessage() + "\n" + log(), broken);
    }
  }

  /** Lets everyone finish, takes the way back, and then uses the table as Hive's jobs would. */
  void finish() {
    while (!world.paused.isEmpty()) {
      take(Step.resume());
    }
    hive.abortWrite();
    if (world.is(State.ICEBERG) || world.is(State.LOST)) {
      take(Step.ask(Command.ROLLBACK).accepting());
    }
    if (!world.is(State.HIVE)) {
      return;
    }
    take(Step.hive(HiveStatement.MSCK_REPAIR, ""));
    for (String day : DAYS) {
      take(
          Step.hive(HiveStatement.WRITE_BY_PATH, day),
          Step.hive(HiveStatement.DROP_PARTITION, day),
          Step.hive(HiveStatement.INSERT, day));
    }
    if (world.setup.managed() && world.expected.unregistered.isEmpty()) {
      log.add("Hive: DROP and CREATE");
      world.lake.hive.drop(world.lake.entries.table(world.name));
      world.lake.hive.create(world.name, World.FOLDER, true, false, Columns.FIRST.list());
    }
  }

  /** The steps that were taken, with each coordinator's writes and answer. */
  String log() {
    return String.join("\n", log).replace(Lake.WAREHOUSE + "/shop.db/", "");
  }

  @Override
  public void close() {
    world.paused.forEach(Coordinator::kill);
  }

  private boolean apply(Step step) {
    if (step instanceof Step.Ask ask) {
      // Hive could not read the files that are no part of the table under other columns, either.
      if (ask.command().changesOldColumns() && !world.expected.unregistered.isEmpty()) {
        return false;
      }
      Coordinator coordinator =
          new Coordinator(world.lake, world.name, ask, world.now, this::afterWrite);
      if (coordinator.does(Action.ROLLBACK)) {
        world.rollbacks.add(coordinator);
      }
      return advance(coordinator, ask.stop());
    } else if (step instanceof Step.Resume resume) {
      return !world.paused.isEmpty() && advance(world.paused.remove(), resume.stop());
    } else if (step instanceof Step.Hive statement) {
      return hive.take(statement);
    } else if (step instanceof Step.Iceberg statement) {
      return new IcebergSteps(world).take(statement);
    }
    return new DdlSteps(world).take((Step.Ddl) step);
  }

  private void afterWrite(Coordinator writer, String what) {
    State before = world.expected.state;
    promises.afterWrite(writer, what);
    if (what.endsWith("undone.json")) {
      world.paused.forEach(other -> other.overruled |= other.amidMoves());
    }
    if (world.expected.state != before) {
      world.paused.forEach(other -> other.changesSleptThrough++);
    }
  }

  private boolean advance(Coordinator coordinator, Stop stop) {
    last = coordinator;
    int known = coordinator.writes.size();
    try {
      // No guard tells an entry from the same one after a cut-over and a rollback. Only a lease
      // stops a coordinator that has stood still, between a check and a write, through both.
      // Nor does any guard stop a move, which is harmless only while the table is still Iceberg and
      // the coordinator lives to put the file back.
      if (coordinator.changesSleptThrough > (coordinator.overruled ? 0 : 1)) {
        coordinator.kill();
      } else {
        coordinator.changesSleptThrough = 0;
        coordinator.runUntil(coordinator.overruled ? Stop.NEVER : stop);
      }
    } finally {
      coordinator.writes.stream().skip(known).forEach(write -> log.add("      " + write));
    }
    if (!coordinator.ended) {
      world.paused.add(coordinator);
      return true;
    }
    if (!coordinator.dead) {
      log.add(
          "    = "
              + (coordinator.failure != null
                  ? coordinator.failure
                  : Answers.describe(coordinator.answer)));
    }
    new Answers(world).check(coordinator);
    if (world.is(State.HIVE)
        || (!coordinator.dead && coordinator.failure == null && coordinator.writes.isEmpty())) {
      world.rollbacks.remove(coordinator);
    }
    return true;
  }
}
