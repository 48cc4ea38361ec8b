package dev.calve.e2e.live;

import static dev.calve.e2e.harness.Statuses.expect;
import static dev.calve.e2e.live.Orders.FIRST_ROWS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.request.Action;
import dev.calve.core.request.LifecycleOptions;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.e2e.harness.Lake;
import dev.calve.engine.api.Engine;
import dev.calve.sandbox.process.Folders;
import dev.calve.sandbox.spark.SqlFailure;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A command meets a real Spark job, or another command. */
@Tag("external")
class RacesTest {
  private final Orders orders = Orders.create();
  private final ExecutorService threads = Executors.newCachedThreadPool();

  @AfterEach
  void stop() {
    threads.shutdownNow();
  }

  @Test
  void aSparkWriteThatOutlastsTheWaitBlocksTheCutOverUntilItEnds() throws Exception {
    Path signals = Lake.folder("signals");
    Path script =
        Folders.write(
            signals.resolve("hold.sh"),
            "cd \"$(dirname \"$0\")\"; cat; touch open; until [ -e release ]; do sleep 0.2; done\n");
    Map<String, String> shortWait =
        Map.of(
            "calve.cutover.staging-wait-seconds", "2",
            "calve.cutover.staging-quiet-seconds", "60");
    Future<?> write =
        threads.submit(
            () ->
                orders.sql(
                    "INSERT INTO ${t} PARTITION (dt = 'd2') SELECT TRANSFORM(4, 'd') USING 'sh %s' AS (id BIGINT, name STRING) FROM range(0, 1, 1, 1)"
                        .formatted(script)));
    try (Engine engine = Lake.openEngine(Lake.metastore().uri(), shortWait, Map.of())) {
      await().atMost(Duration.ofMinutes(2)).until(() -> Files.exists(signals.resolve("open")));

      expect(orders.on(engine).run(Action.MIGRATE), Phase.BLOCKED, Code.WRITE_IN_PROGRESS);
    } finally {
      Folders.write(signals.resolve("release"), "");
    }

    write.get();
    assertThat(orders.converted().rows()).containsAll(FIRST_ROWS).contains("4|d|d2").hasSize(4);
  }

  @RepeatedTest(8)
  void migrateBesideSnapshotLeavesNoEntryWithoutItsMetadata() throws Exception {
    Future<TableStatus> snapshot = threads.submit(() -> orders.run(Action.SNAPSHOT));

    orders.converted();

    assertThat(snapshot.get().phase()).isIn(Phase.SHADOWING, Phase.CONVERTING, Phase.CONVERTED);
    assertThat(orders.rows()).isEqualTo(FIRST_ROWS);
    assertThat(orders.engine().describe(LifecycleOptions.DEFAULTS.snapshotName(orders.name())))
        .isEmpty();
  }

  @Test
  void aRollbackUnderAWriterThatNeverPausesCatchesUpOrNamesIt() throws Exception {
    orders.converted();
    List<String> committed = new CopyOnWriteArrayList<>(FIRST_ROWS);
    AtomicBoolean stopped = new AtomicBoolean();
    Future<?> writer =
        threads.submit(
            () -> {
              for (int id = 100; !stopped.get(); id++) {
                try {
                  orders.sql("INSERT INTO ice.${t} VALUES (%d, 'w', 'd1')".formatted(id));
                  committed.add(id + "|w|d1");
                } catch (SqlFailure failure) {
                  assertThat(orders.entry().iceberg()).as("%s", failure).isFalse();
                  return;
                }
              }
            });
    await().atMost(Duration.ofMinutes(2)).until(() -> committed.size() > FIRST_ROWS.size());
    String application =
        (String) orders.sql("SELECT max(summary['spark.app.id']) FROM ice.${t}.snapshots").single();

    TableStatus status;
    try {
      status = orders.run(Action.ROLLBACK);
    } finally {
      stopped.set(true);
    }
    writer.get();

    if (status.phase() != Phase.ROLLED_BACK) {
      assertThat(expect(status, Phase.CONVERTED, Code.WRITER_ACTIVE).findings())
          .filteredOn(Finding::blocks)
          .allMatch(finding -> finding.message().contains(application));
      assertThat(orders.rows()).containsExactlyInAnyOrderElementsOf(committed);
      expect(orders.run(Action.ROLLBACK), Phase.ROLLED_BACK);
    }
    assertThat(orders.rows()).containsExactlyInAnyOrderElementsOf(committed);
  }
}
