package dev.calve.e2e.live;

import static dev.calve.e2e.live.Orders.FIRST_ROWS;
import static dev.calve.e2e.live.Orders.expect;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.calve.core.evolve.Evolution;
import dev.calve.core.request.Action;
import dev.calve.core.request.Lifecycle;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.status.Phase;
import dev.calve.e2e.harness.Calve;
import dev.calve.e2e.harness.Checksums;
import dev.calve.engine.Observer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * After a death at any write, the name serves every row, and asking again ends as an undisturbed
 * run does.
 */
class CrashTest {
  private static final List<String> WITH_FOURTH = List.of("1|a|d1", "2|b|d1", "3|c|d2", "4|d|d2");
  private static final Faults FAULTS = new Faults();

  @AfterAll
  static void stop() {
    FAULTS.close();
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

  static Stream<Arguments> scenarios() {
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
            orders -> orders.converted().sql("INSERT INTO ${t} VALUES (4, 'd', 'd2')"),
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
      Orders orders = Orders.create().on(FAULTS.engine());
      scenario.before().accept(orders);
      Map<Path, String> files = Checksums.of(orders.folder());
      Request request =
          scenario.request().apply(Request.of(orders.name(), action, Options.DEFAULTS));

      died = FAULTS.dieAt(point, () -> orders.engine().run(request, Observer.NONE));

      assertThat(orders.rows())
          .as("after a death at point %d", point)
          .isIn(scenario.rowsMeanwhile(), scenario.rows());
      expect(orders.engine().run(request, Observer.NONE), scenario.phase());
      assertThat(orders.rows()).as("asked again after point %d", point).isEqualTo(scenario.rows());
      assertThat(Checksums.of(orders.folder())).isEqualTo(files);
      assertThat(orders.engine().describe(Lifecycle.DEFAULTS.snapshotName(orders.name())))
          .isEmpty();
    }
    assertThat(point)
        .as("the points at which a fault fired, and one undisturbed run")
        .isGreaterThan(2);
  }

  @Test
  void aKilledCommandLeavesTheTableReadableAndItsRerunCleansUp() {
    Orders orders = Orders.create();
    Path attempts = orders.home().resolve("records/attempts");
    Calve.Running running = Calve.onLake().start(List.of("migrate", orders.name().toString()));
    await()
        .atMost(Duration.ofMinutes(3))
        .pollInterval(Duration.ofMillis(20))
        .until(
            () ->
                running
                        .child()
                        .process()
                        .descendants()
                        .anyMatch(p -> p.info().commandLine().orElse("").contains("Worker"))
                    || Files.isDirectory(orders.home().resolve("iceberg")));
    List<ProcessHandle> workers = running.child().process().descendants().toList();

    running.child().process().destroyForcibly();

    assertThat(running.finish().status()).isEqualTo(137);
    assertThat(orders.rows()).isEqualTo(FIRST_ROWS);
    await()
        .atMost(Duration.ofMinutes(2))
        .until(() -> workers.stream().allMatch(worker -> worker.info().command().isEmpty()));
    assertThat(orders.converted().rows()).isEqualTo(FIRST_ROWS);
    assertThat(attempts.toFile().list()).hasSize(1);
  }
}
