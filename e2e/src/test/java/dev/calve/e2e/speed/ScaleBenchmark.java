package dev.calve.e2e.speed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.status.Evidence;
import dev.calve.e2e.harness.Calve;
import java.io.IOException;
import java.util.Locale;
import org.junit.jupiter.api.Test;

/** Ten times the table, with the coordinator in 256 MB of heap and the job in 1 GB. */
class ScaleBenchmark {
  private static final int RUNS = Integer.getInteger("calve.runs", 1);

  @Test
  void files() throws IOException {
    compare("files", new Workload(1, 1_000, 20), new Workload(1, 10_000, 20));
  }

  @Test
  void partitions() throws IOException {
    compare("partitions", new Workload(1, 10_000, 1), new Workload(1, 100_000, 1));
  }

  private static void compare(String unit, Workload small, Workload large) throws IOException {
    Figures few = new Figures();
    Figures many = new Figures();
    for (int run = 0; run < RUNS; run++) {
      few.add(seconds(small));
      many.add(seconds(large));
    }
    Figures.report(
        String.format(
            Locale.ROOT,
            "%,d %s: %s s; %,d: %s s; ratio %s",
            small.files(),
            unit,
            few,
            large.files(),
            many,
            many.over(few)));
  }

  private static double seconds(Workload workload) throws IOException {
    try (Bench bench = new Bench(false)) {
      String table = workload.create(bench).database() + ".t0";
      Calve calve = bench.calve().with("CALVE_JAVA_OPTS", "-Xmx256m");
      return Figures.seconds(
          () -> {
            Evidence evidence =
                calve
                    .run("migrate", table, "--json", "--conf=spark.driver.memory=1g")
                    .expect(0)
                    .table(table)
                    .evidence();
            assertThat(evidence.rows()).isEqualTo(workload.rows());
          });
    }
  }
}
