package dev.calve.e2e.live;

import static dev.calve.e2e.harness.Statuses.expect;
import static dev.calve.e2e.live.Orders.FIRST_ROWS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.calve.core.finding.Code;
import dev.calve.core.request.Action;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.status.Phase;
import dev.calve.core.status.Progress;
import dev.calve.core.status.TableStatus;
import dev.calve.e2e.harness.Lake;
import dev.calve.engine.api.Engine;
import dev.calve.engine.api.ProgressListener;
import dev.calve.sandbox.spark.Session;
import dev.calve.sandbox.spark.SqlFailure;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("external")
class LiveWritersTest {
  private final Orders orders = Orders.create();
  private final ExecutorService threads = Executors.newCachedThreadPool();

  @AfterEach
  void stop() {
    threads.shutdownNow();
  }

  @Test
  void aWriterThatNeverPausesLosesNothingAndTheNameAlwaysAnswers() throws Exception {
    migrateBesideAWriterAndAReader(Lake.engine(), true);
  }

  @Test
  void withADelayedFenceNotEvenTheQueryThatSpansTheSwapFails() throws Exception {
    try (Engine engine =
        Lake.openEngine(
            Lake.metastore().uri(),
            Map.of("calve.metastore.fence-delay", "5s", "calve.cutover.list-on-spark-files", "0"),
            Map.of())) {
      migrateBesideAWriterAndAReader(engine, false);
    }
    assertThatThrownBy(() -> Lake.oldSpark().sql("SELECT * FROM " + orders.name()))
        .isInstanceOf(SqlFailure.class);
  }

  private void migrateBesideAWriterAndAReader(Engine engine, boolean fencedAtOnce)
      throws Exception {
    Orders.template(4);
    AtomicBoolean done = new AtomicBoolean();
    AtomicLong landed = new AtomicLong(FIRST_ROWS.size());
    Future<?> writer =
        threads.submit(
            () -> {
              while (!orders.entry().iceberg()) {
                orders.land("d2", 4);
                landed.incrementAndGet();
                Thread.sleep(250);
              }
              return null;
            });
    Future<List<Long>> reader =
        threads.submit(
            () -> {
              List<Long> counts = new ArrayList<>();
              while (!done.get()) {
                boolean beganAsHive = !orders.entry().iceberg();
                try {
                  counts.add((Long) orders.sql("SELECT count(id) FROM ${t}").single());
                } catch (SqlFailure failure) {
                  // Spark reads the entry twice for one query, and the fence stops a query that it
                  // began to plan as Hive's.
                  assertThat(fencedAtOnce && beganAsHive && orders.entry().iceberg())
                      .as("only the query that spans the swap may fail: %s", failure)
                      .isTrue();
                }
              }
              return counts;
            });

    orders.on(engine).run(Action.MIGRATE);
    done.set(true);
    writer.get();

    assertThat(reader.get()).isNotEmpty().allMatch(count -> count >= FIRST_ROWS.size());
    assertThat(orders.rows()).hasSize((int) landed.get());
    expect(orders.status(), Phase.CONVERTED);
  }

  @Test
  void whatChangesJustBeforeTheSwapIsAppliedJustAfterIt() {
    Path doomed = orders.land("d1", 4);
    ProgressListener racing =
        new ProgressListener() {
          @Override
          public void beforeCutOver() {
            assertThat(doomed.toFile().delete()).isTrue();
            orders.sql(
                "INSERT INTO ${t} VALUES (5, 'e', 'd3')",
                "ALTER TABLE ${t} DROP PARTITION (dt = 'd2')");
          }
        };

    expect(
        orders.engine().run(Request.of(orders.name(), Action.MIGRATE, Options.DEFAULTS), racing),
        Phase.CONVERTED);

    assertThat(orders.rows()).containsExactly("1|a|d1", "2|b|d1", "5|e|d3");
  }

  @Test
  void aLateFileThatNeedsAForbiddenRewriteBlocksTheConvertedTable() {
    ProgressListener racing =
        new ProgressListener() {
          @Override
          public void beforeCutOver() {
            orders.sql(
                "INSERT OVERWRITE DIRECTORY '${folder}/dt=d1/late' USING parquet SELECT 4L AS id, X'64' AS name");
          }
        };

    expect(
        orders.engine().run(Request.of(orders.name(), Action.MIGRATE, Options.DEFAULTS), racing),
        Phase.CONVERTED,
        Code.LATE_FILES,
        Code.COLUMN_TYPE);

    expect(orders.run(Action.SYNC, true), Phase.CONVERTED);
    assertThat(orders.rows()).containsAll(FIRST_ROWS).contains("4|d|d1").hasSize(4);
  }

  @Test
  void anImportThatBrokeOffGoesOnFromItsLastBuild() {
    ProgressListener dying =
        new ProgressListener() {
          @Override
          public void beforeCutOver() {
            throw new IllegalStateException("broke off");
          }
        };
    assertThatThrownBy(
            () ->
                orders
                    .engine()
                    .run(Request.of(orders.name(), Action.MIGRATE, Options.DEFAULTS), dying))
        .hasMessage("broke off");
    orders.land("d2", 4);

    orders.converted();

    assertThat(orders.sql("SELECT summary['added-data-files'] FROM ice.${t}.snapshots").lines())
        .containsExactly("1", "3");
    assertThat(orders.rows()).hasSize(4);
  }

  @Test
  void aLongImportGoesOnFromItsLastBatch() {
    Orders wide = Orders.named();
    IntStream.rangeClosed(0, 1_000).forEach(partition -> wide.land("d" + partition, 1));
    wide.sql(
        "CREATE TABLE ${t} (id BIGINT, name STRING, dt STRING) USING parquet PARTITIONED BY (dt) LOCATION '${folder}'");
    try (Session hive = Lake.spark().hiveSession()) {
      hive.hive(
          "ALTER TABLE %s SET TBLPROPERTIES ('spark.sql.partitionProvider' = 'filesystem')"
              .formatted(wide.name()));
    }
    AtomicInteger jobs = new AtomicInteger();
    ProgressListener dying =
        new ProgressListener() {
          @Override
          public void progress(Progress progress) {
            if (progress.step().equals("waiting for Spark") && jobs.incrementAndGet() == 2) {
              throw new IllegalStateException("broke off");
            }
          }
        };
    try (Engine engine =
        Lake.openEngine(
            Lake.metastore().uri(), Map.of("calve.import.batch-partitions", "1000"), Map.of())) {
      assertThatThrownBy(
              () -> engine.run(Request.of(wide.name(), Action.MIGRATE, Options.DEFAULTS), dying))
          .hasMessage("broke off");
    }

    assertThat(wide.converted().status().evidence().rows()).isEqualTo(1_001);

    assertThat(wide.sql("SELECT summary['added-data-files'] FROM ice.${t}.snapshots").lines())
        .containsExactly("1", "1000");
  }

  @Test
  void twoCoordinatorsMakeOneConversion() throws Exception {
    Callable<TableStatus> migrate = () -> orders.run(Action.MIGRATE);

    for (Future<TableStatus> status : threads.invokeAll(List.of(migrate, migrate))) {
      expect(status.get(), Phase.CONVERTED);
    }

    assertThat(orders.rows()).isEqualTo(FIRST_ROWS);
    assertThat(orders.sql("SELECT count(*) FROM ice.${t}.files").single()).isEqualTo(3L);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2})
  void writersAndCommandsInAnyOrderAgreeWithAModel(long seed) {
    Random random = new Random(seed * 7919);
    List<String> model = new ArrayList<>(FIRST_ROWS);
    for (int step = 0; step < 14; step++) {
      boolean iceberg = orders.entry().iceberg();
      long id = 4L + step;
      String partition = "d" + (1 + random.nextInt(3));
      switch (random.nextInt(5)) {
        case 0 -> {
          orders.sql(
              "INSERT INTO ${t} VALUES (%d, '%c', '%s')"
                  .formatted(id, (char) ('a' + id - 1), partition));
          model.add(Orders.row(id, partition));
        }
        case 1 -> {
          orders.sql(
              (iceberg
                      ? "DELETE FROM ${t} WHERE dt = '%s'"
                      : "INSERT OVERWRITE ${t} PARTITION (dt = '%s') SELECT 1, 'a'")
                  .formatted(partition));
          model.removeIf(row -> row.endsWith(partition));
          model.addAll(iceberg ? List.of() : List.of(Orders.row(1, partition)));
        }
        case 2 -> {
          if (iceberg) {
            orders.land("late" + id, id);
            model.add(Orders.row(id, "late" + id));
          }
          expect(
              orders.run(iceberg ? Action.SYNC : Action.SNAPSHOT),
              iceberg ? Phase.CONVERTED : Phase.SHADOWING);
        }
        default ->
            expect(
                orders.run(iceberg ? Action.ROLLBACK : Action.MIGRATE),
                iceberg ? Phase.ROLLED_BACK : Phase.CONVERTED);
      }
      assertThat(orders.rows())
          .as("after step %d", step)
          .containsExactlyInAnyOrderElementsOf(model);
    }
  }
}
