package dev.calve.e2e.live;

import static dev.calve.e2e.harness.Statuses.expect;
import static dev.calve.e2e.live.Orders.FIRST_ROWS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.calve.core.status.Phase;
import dev.calve.e2e.harness.Calve;
import dev.calve.e2e.harness.Lake;
import dev.calve.sandbox.spark.SqlFailure;
import java.io.File;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Deaths on a metastore, injected and real. */
@Tag("external")
@Tag("slow")
class CrashTest extends CrashMatrix {
  /** Also keeps the command from ending before the signal arrives. */
  private static final String DELAYED_FENCE = "--conf=calve.metastore.fence-delay=10m";

  private final Faults faults =
      new Faults(
          Lake.metastore().port(),
          port -> Lake.settings("thrift://127.0.0.1:" + port, Map.of(), Map.of()));

  @Override
  Faults faults() {
    return faults;
  }

  @Override
  Orders create() {
    return Orders.create().on(faults.engine());
  }

  @Override
  List<String> rows(Orders orders) {
    return orders.rows();
  }

  @Override
  void insert(Orders orders) {
    orders.sql("INSERT INTO ${t} VALUES (4, 'd', 'd2')");
  }

  @Test
  void aCommandKilledWhileItsJobWritesIsFinishedAndCleanedUpByTheNext() {
    Orders orders = Orders.create();

    killOnce(() -> Files.isDirectory(orders.home().resolve("iceberg")), orders);
    assertThat(orders.rows()).isEqualTo(FIRST_ROWS);
    assertThat(orders.converted().rows()).isEqualTo(FIRST_ROWS);
    String taken = orders.entry().properties().get("calve.cutover");
    // The killed attempt stays only if it got far enough for the next to go on from it.
    assertThat(orders.home().resolve("records/attempts").toFile().listFiles())
        .allMatch(attempt -> new File(attempt, "build.json").exists())
        .anyMatch(attempt -> attempt.getName().equals(taken));
  }

  @Test
  void aCommandKilledBetweenTheSwapAndADelayedFenceIsFencedByTheNext() {
    Orders orders = Orders.create();

    killOnce(() -> orders.entry().iceberg(), orders);

    assertThat(orders.rows()).isEqualTo(FIRST_ROWS);
    expect(orders.status(), Phase.CONVERTING);
    assertThat(orders.converted().rows()).isEqualTo(FIRST_ROWS);
    assertThatThrownBy(() -> Lake.oldSpark().sql("SELECT * FROM " + orders.name()))
        .isInstanceOf(SqlFailure.class);
  }

  /** Sends SIGKILL to a migration, and sees its worker follow. */
  private static void killOnce(Callable<Boolean> due, Orders orders) {
    Calve.Running running =
        Calve.onLake().start(List.of("migrate", orders.name().toString(), DELAYED_FENCE));
    await().atMost(Duration.ofMinutes(3)).pollInterval(Duration.ofMillis(20)).until(due);
    List<ProcessHandle> workers = running.child().process().descendants().toList();

    running.child().process().destroyForcibly();

    assertThat(running.finish().status()).isEqualTo(137);
    await()
        .atMost(Duration.ofMinutes(2))
        .until(() -> workers.stream().allMatch(worker -> worker.info().command().isEmpty()));
  }
}
