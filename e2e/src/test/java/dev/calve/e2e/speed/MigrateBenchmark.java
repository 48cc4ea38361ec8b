package dev.calve.e2e.speed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.Units;
import dev.calve.e2e.harness.Calve;
import dev.calve.e2e.harness.Database;
import dev.calve.e2e.harness.Lake;
import dev.calve.sandbox.spark.Session;
import dev.calve.sandbox.spark.StockSpark;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * {@code calve migrate} against Iceberg's {@code migrate} procedure, whole command against whole
 * command. Its name keeps it out of the test suites; docs/performance.md says how to run it.
 */
class MigrateBenchmark {
  private static final int RUNS = Integer.getInteger("calve.runs", 3);
  private static final int PARALLELISM = Integer.getInteger("calve.peer.parallelism", 2);
  private static final String PEER_JVM =
      System.getProperty("calve.peer.jvm", "-XX:TieredStopAtLevel=4");

  static Stream<Workload> workloads() {
    return Workload.ALL.stream()
        .filter(workload -> workload.name().matches(System.getProperty("calve.workload", ".*")));
  }

  @ParameterizedTest
  @MethodSource("workloads")
  void sideBySide(Workload workload) throws IOException {
    List<Double> ratios = new ArrayList<>();
    for (int run = 1; run <= RUNS; run++) {
      Database ours = workload.create();
      Database theirs = workload.create();

      double calve =
          seconds(
              () ->
                  Calve.onLake()
                      .with("CALVE_JAVA_OPTS", "")
                      .run("migrate", ours.table("*"))
                      .expect(0));
      double iceberg = seconds(() -> migrateWithIceberg(workload, theirs));

      System.out.printf(
          Locale.ROOT,
          "%s, run %d: calve %.1f s, Iceberg's migrate %.1f s%n",
          workload.name(),
          run,
          calve,
          iceberg);
      ratios.add(iceberg / calve);
      assertThat(workload.fingerprint(ours))
          .isEqualTo(workload.fingerprint(theirs))
          .allMatch(line -> line.startsWith(workload.rows() + "|"));
    }
    Collections.sort(ratios);
    System.out.printf(
        Locale.ROOT,
        "%s: calve is %.1f times as fast (%.1f to %.1f in %s)%n",
        workload.name(),
        ratios.get(RUNS / 2),
        ratios.get(0),
        ratios.get(RUNS - 1),
        Units.count(RUNS, "run"));
  }

  private static void migrateWithIceberg(Workload workload, Database database) {
    try (StockSpark spark =
            StockSpark.in(Lake.folder("peer"), Lake.metastore())
                .jvmOptions(List.of(PEER_JVM.split(" ", -1)))
                .start();
        Session session = spark.session()) {
      for (String table : workload.tableNames()) {
        session.sql(
            "CALL spark_catalog.system.migrate(table => '%s', parallelism => %d)"
                .formatted(database.table(table), PARALLELISM));
      }
    }
  }

  private static double seconds(Runnable command) {
    long start = System.nanoTime();
    command.run();
    return (System.nanoTime() - start) / 1e9;
  }
}
