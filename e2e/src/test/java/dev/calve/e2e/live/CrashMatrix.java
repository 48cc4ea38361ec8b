package dev.calve.e2e.live;

import static dev.calve.e2e.harness.Statuses.expect;
import static dev.calve.e2e.live.Orders.FIRST_ROWS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.evolve.Evolution;
import dev.calve.core.request.Action;
import dev.calve.core.request.LifecycleOptions;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.status.Phase;
import dev.calve.e2e.harness.Checksums;
import dev.calve.engine.api.ProgressListener;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * After a death at any write, the name serves every row, and asking again ends as an undisturbed
 * run does.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class CrashMatrix {
  private static final List<String> WITH_FOURTH = List.of("1|a|d1", "2|b|d1", "3|c|d2", "4|d|d2");

  abstract Faults faults();

  /** A table with {@link Orders#FIRST_ROWS}, on the faults' engine. */
  abstract Orders create();

  /** What a reader of the name gets. */
  abstract List<String> rows(Orders orders);

  /** Commits the row 4 to partition d2, as an Iceberg writer. */
  abstract void insert(Orders orders);

  @AfterAll
  void stop() throws IOException {
    faults().close();
  }

  /** What a command finds, what it is asked, and what it leaves. */
  private record Scenario(
      Consumer<Orders> before,
      UnaryOperator<Request> request,
      Phase phase,
      List<String> rowsMeanwhile,
      List<String> rows) {}

  private static Arguments scenario(
      Action action,
      Consumer<Orders> before,
      Phase phase,
      List<String> rowsMeanwhile,
      List<String> rows) {
    UnaryOperator<Request> request =
        asked ->
            action == Action.EVOLVE
                ? asked.withEvolution(Evolution.ofLayout("dt, bucket(2, id)"))
                : asked;
    return Arguments.of(action, new Scenario(before, request, phase, rowsMeanwhile, rows));
  }

  Stream<Arguments> scenarios() {
    return Stream.of(
        scenario(Action.MIGRATE, orders -> {}, Phase.CONVERTED, FIRST_ROWS, FIRST_ROWS),
        scenario(
            Action.SYNC,
            orders -> orders.converted().land("d2", 4),
            Phase.CONVERTED,
            FIRST_ROWS,
            WITH_FOURTH),
        scenario(
            Action.CUTOVER,
            orders -> {
              orders.run(Action.SNAPSHOT);
              orders.land("d2", 4);
            },
            Phase.CONVERTED,
            WITH_FOURTH,
            WITH_FOURTH),
        scenario(Action.EVOLVE, Orders::converted, Phase.CONVERTED, FIRST_ROWS, FIRST_ROWS),
        scenario(
            Action.ROLLBACK,
            orders -> insert(orders.converted()),
            Phase.ROLLED_BACK,
            WITH_FOURTH,
            WITH_FOURTH),
        scenario(Action.FINALIZE, Orders::converted, Phase.FINALIZED, FIRST_ROWS, FIRST_ROWS));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("scenarios")
  void dyingBeforeAndAfterEveryWriteChangesNothingInTheEnd(Action action, Scenario scenario) {
    int point = 0;
    for (boolean died = true; died; point++) {
      Orders orders = create();
      scenario.before().accept(orders);
      Map<Path, String> files = Checksums.of(orders.folder());
      Request request =
          scenario.request().apply(Request.of(orders.name(), action, Options.DEFAULTS));

      died = faults().dieAt(point, () -> orders.engine().run(request, ProgressListener.NONE));

      assertThat(rows(orders))
          .as("after a death at point %d", point)
          .isIn(scenario.rowsMeanwhile(), scenario.rows());
      expect(orders.engine().run(request, ProgressListener.NONE), scenario.phase());
      assertThat(rows(orders)).as("asked again after point %d", point).isEqualTo(scenario.rows());
      // Only a rollback adds to the table's folder: one file, with the row that Iceberg took.
      Map<Path, String> after = Checksums.of(orders.folder());
      assertThat(after).containsAllEntriesOf(files);
      assertThat(after.keySet())
          .filteredOn(file -> !files.containsKey(file) && !file.toString().endsWith(".crc"))
          .hasSize(action == Action.ROLLBACK ? 1 : 0);
      assertThat(orders.engine().describe(LifecycleOptions.DEFAULTS.snapshotName(orders.name())))
          .isEmpty();
    }
    assertThat(point)
        .as("the points at which a fault fired, and one undisturbed run")
        .isGreaterThan(2);
    assertThat(faults().takeCatalogDeaths())
        .as("replies of the catalog that were lost")
        .isPositive();
  }
}
