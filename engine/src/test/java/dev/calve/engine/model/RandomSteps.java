package dev.calve.engine.model;

import dev.calve.catalog.memory.InMemoryCatalog;
import dev.calve.core.request.Action;
import dev.calve.engine.memory.FileTree;
import dev.calve.engine.model.Step.HiveStatement;
import dev.calve.engine.model.Step.IcebergStatement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Draws steps, favouring those that change something in the table's present state. Each sequence
 * leaves some kinds of steps out and stresses others, which reaches further than an even mix.
 */
final class RandomSteps {
  private static final int MOST_PAUSED = 2;

  /** Few requests write more often than this. */
  private static final int WRITES = 20;

  /** The writes on which most depends: the catalog's, the journal's, moves, deletes and jobs. */
  private static final String[] TELLING = {" shop.", " shop.", "steps/", " to ", "delete", "run "};

  private static final Command[] EVOLUTIONS =
      Stream.of(Command.values())
          .filter(command -> command.action == Action.EVOLVE)
          .toArray(Command[]::new);

  private enum Kind {
    ANY_REQUEST,
    SNAPSHOTS,
    HIVE_WRITES,
    LATE_WRITES,
    EVOLUTIONS,
    DDL,
    FINALIZE,
    OPTIMIZE,
    /** Never left out. */
    MAIN_WAY
  }

  private final SplittableRandom random;
  private final Map<Kind, Integer> stress = new EnumMap<>(Kind.class);
  private final List<Supplier<Step>> choices = new ArrayList<>();
  private final boolean calmCutOvers;

  RandomSteps(long seed) {
    random = new SplittableRandom(seed);
    for (Kind kind : Kind.values()) {
      stress.put(kind, kind == Kind.MAIN_WAY ? 1 : any(0, 0, 1, 2));
    }
    calmCutOvers = random.nextBoolean();
  }

  Setup setup() {
    return new Setup(
        any(InMemoryCatalog.Like.values()),
        any(FileTree.Like.values()),
        random.nextInt(4) > 0,
        random.nextBoolean());
  }

  Step next(World world) {
    choices.clear();
    weigh(Kind.ANY_REQUEST, 4, () -> ask(world, Command.values()));
    weigh(Kind.ANY_REQUEST, 2, () -> Step.ask(any(Command.values())).dry());
    weigh(Kind.MAIN_WAY, 10 * world.paused.size(), () -> new Step.Resume(stop(true)));
    switch (world.expected.state) {
      case HIVE -> {
        weigh(
            Kind.MAIN_WAY,
            25,
            () -> calmCutOvers ? Step.ask(Command.MIGRATE) : ask(world, Command.MIGRATE));
        weigh(
            Kind.SNAPSHOTS,
            12,
            () -> ask(world, Command.SNAPSHOT, Command.SNAPSHOT, Command.SYNC, Command.CUTOVER));
        weigh(Kind.HIVE_WRITES, 18, () -> Step.hive(any(HiveStatement.values()), day()));
        weigh(
            Kind.MAIN_WAY,
            3,
            () -> Step.hive(any(HiveStatement.INSERT, HiveStatement.OVERWRITE), day()));
      }
      case ICEBERG -> {
        boolean unchanged = world.expected.rows.equals(world.expected.hiveRows);
        weigh(Kind.MAIN_WAY, 18, () -> ask(world, Command.ROLLBACK));
        weigh(
            Kind.MAIN_WAY,
            10,
            () ->
                ask(
                    world,
                    Command.ROLLBACK_TO_CUTOVER,
                    Command.SYNC,
                    Command.SYNC,
                    Command.MIGRATE));
        weigh(
            Kind.MAIN_WAY,
            unchanged ? 35 : 15,
            () -> Step.iceberg(any(IcebergStatement.values()), day()));
        weigh(Kind.FINALIZE, 5, () -> ask(world, Command.FINALIZE));
        weigh(Kind.EVOLUTIONS, 10, () -> ask(world, EVOLUTIONS));
        weigh(Kind.OPTIMIZE, 10, () -> ask(world, Command.OPTIMIZE));
        weigh(
            Kind.LATE_WRITES,
            12,
            () ->
                Step.hive(
                    any(
                        HiveStatement.INSERT,
                        HiveStatement.OVERWRITE,
                        HiveStatement.WRITE_BY_PATH,
                        HiveStatement.FOLLOW_ENTRY,
                        HiveStatement.COMMIT_WRITE),
                    day()));
        weigh(
            Kind.DDL,
            12,
            () ->
                world.renamed()
                    ? Step.Ddl.CREATE_UNDER_OLD_NAME
                    : any(
                        Step.Ddl.RENAME,
                        Step.Ddl.STALE_ALTER,
                        Step.Ddl.STALE_ALTER_OF_A_PROPERTY,
                        Step.Ddl.DROP));
      }
      case LOST -> {
        weigh(
            Kind.MAIN_WAY,
            20,
            () -> ask(world, Command.SYNC, Command.SYNC, Command.ROLLBACK, Command.MIGRATE));
        weigh(Kind.LATE_WRITES, 4, () -> Step.hive(HiveStatement.INSERT, day()));
      }
      case FINALIZED ->
          weigh(Kind.MAIN_WAY, 4, () -> ask(world, Command.FINALIZE, Command.ROLLBACK));
    }
    return choices.get(random.nextInt(choices.size())).get();
  }

  private void weigh(Kind kind, int weight, Supplier<Step> step) {
    choices.addAll(Collections.nCopies(weight * stress.get(kind), step));
  }

  private Step ask(World world, Command... commands) {
    return new Step.Ask(
        any(commands), false, random.nextInt(4) == 0, stop(world.paused.size() < MOST_PAUSED));
  }

  private Stop stop(boolean mayPause) {
    if (random.nextInt(4) == 0) {
      return Stop.NEVER;
    }
    Stop.Fate fate =
        mayPause && random.nextBoolean()
            ? Stop.Fate.PAUSE
            : any(Stop.Fate.DIE, Stop.Fate.DIE, Stop.Fate.FAIL);
    return switch (random.nextInt(6)) {
      case 0 -> new Stop(fate, false, Stop.LISTING, early(WRITES));
      case 1, 2 -> new Stop(fate, random.nextBoolean(), "", early(WRITES));
      default -> new Stop(fate, random.nextBoolean(), any(TELLING), early(4));
    };
  }

  /** Small numbers come more often, since a stop that is never reached tests nothing. */
  private int early(int bound) {
    return random.nextInt(1 + random.nextInt(bound));
  }

  private String day() {
    return Run.DAYS.get(random.nextInt(Run.DAYS.size()));
  }

  @SafeVarargs
  private <T> T any(T... values) {
    return values[random.nextInt(values.length)];
  }
}
