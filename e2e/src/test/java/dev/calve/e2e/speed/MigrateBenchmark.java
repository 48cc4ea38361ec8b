package dev.calve.e2e.speed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.catalog.Catalogs;
import dev.calve.catalog.api.Catalog;
import dev.calve.core.table.TableName;
import dev.calve.sandbox.spark.Session;
import dev.calve.sandbox.spark.StockSpark;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

/** {@code calve migrate} against Iceberg's {@code migrate}, whole command against whole command. */
class MigrateBenchmark {
  private static final Duration POLL = Duration.ofMillis(250);

  @Test
  void localFiles() throws IOException {
    sideBySide("20,000 local files", new Workload(1, 1_000, 20), false, 2, 4);
  }

  @Test
  void s3Files() throws IOException {
    sideBySide("5,000 files on S3", new Workload(1, 500, 10), true, 32, 4);
  }

  @Test
  void manyTables() throws IOException {
    sideBySide("100 tables", new Workload(100, 10, 2), false, 2, 4);
  }

  /** A tool's figures. */
  private record Tool(Figures seconds, Figures missing, Figures requests) {
    Tool() {
      this(new Figures(), new Figures(), new Figures());
    }
  }

  private static void sideBySide(
      String name, Workload workload, boolean onS3, int parallelism, int compiler)
      throws IOException {
    Tool calve = new Tool();
    Tool peer = new Tool();
    try (Bench bench = new Bench(onS3)) {
      for (int run = 1; run <= Bench.RUNS; run++) {
        Bench.Place ours = workload.create(bench);
        Bench.Place theirs = workload.create(bench);
        measure(
            bench,
            workload,
            ours,
            calve,
            () -> bench.calve().run("migrate", ours.database() + ".*").expect(0));
        measure(
            bench,
            workload,
            theirs,
            peer,
            () ->
                migrateWithIceberg(
                    bench,
                    workload,
                    theirs,
                    Integer.getInteger("calve.peer.parallelism", parallelism),
                    Integer.getInteger("calve.peer.compiler", compiler)));
        // Reading every row takes longer than converting, and every run has the same input.
        if (run == Bench.RUNS && !Boolean.getBoolean("calve.unchecked")) {
          assertThat(workload.fingerprint(bench, ours))
              .isEqualTo(workload.fingerprint(bench, theirs))
              .startsWith(workload.rows() + "|");
        }
      }
    }
    Figures.report(
        "%s: calve %s s, migrate %s s, ratio %s"
            .formatted(
                name, calve.seconds(), peer.seconds(), peer.seconds().over(calve.seconds())));
    Figures.report(
        "  first table's name missing: calve %s s, migrate %s s"
            .formatted(calve.missing(), peer.missing()));
    if (onS3) {
      Figures.report(
          "  requests a file: calve %s, migrate %s".formatted(calve.requests(), peer.requests()));
    }
  }

  private static void measure(
      Bench bench, Workload workload, Bench.Place place, Tool tool, Runnable command) {
    AtomicLong misses = new AtomicLong();
    ScheduledExecutorService reader = Executors.newSingleThreadScheduledExecutor();
    try (Catalog catalog =
        Catalogs.open(bench.metastore.uri(), Map.of(), Map.of(), bench.storage)) {
      TableName first = new TableName(place.database(), workload.tableNames().get(0));
      Future<?> polls =
          reader.scheduleAtFixedRate(
              () -> misses.addAndGet(catalog.find(first).isEmpty() ? 1 : 0),
              0,
              POLL.toMillis(),
              TimeUnit.MILLISECONDS);
      bench.takeRequests();
      tool.seconds().time(command);
      assertThat(polls).as("the reader that polls the name").isNotDone();
    } finally {
      reader.shutdownNow();
    }
    tool.missing().add(misses.get() * POLL.toMillis() / 1000.0);
    tool.requests().add((double) bench.takeRequests() / workload.files());
  }

  private static void migrateWithIceberg(
      Bench bench, Workload workload, Bench.Place place, int parallelism, int compiler) {
    try (StockSpark spark =
            bench.peer(
                compiler == 1
                    ? List.of("-XX:-UseSerialGC", "-XX:+UseParallelGC")
                    : Bench.OPTIMISING);
        Session session = spark.session()) {
      for (String table : workload.tableNames()) {
        session.sql(
            "CALL spark_catalog.system.migrate(table => '%s.%s', parallelism => %d)"
                .formatted(place.database(), table, parallelism));
      }
    }
  }
}
