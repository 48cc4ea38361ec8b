package dev.calve.e2e.speed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.calve.core.status.Phase;
import dev.calve.e2e.harness.Lake;
import dev.calve.sandbox.process.Folders;
import dev.calve.sandbox.product.Service;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What many converted tables cost: in the service's sweep, and in one {@code finalize}. */
class WarehouseBenchmark {
  private static final int TABLES_A_DATABASE = 50;

  @Test
  void sweeps() throws IOException {
    sweep(1_000, new Workload(TABLES_A_DATABASE, 1, 2));
    sweep(4, new Workload(4, 10, 100));
  }

  @Test
  void finalizing() throws IOException {
    double few = finalizing(100);
    double many = finalizing(1_000);
    Figures.report(
        String.format(
            Locale.ROOT,
            "Finalizing 100 tables: %.1f s; 1,000: %.1f s; ratio %.1f",
            few,
            many,
            many / few));
  }

  private static void convert(Bench bench, int tables, Workload database) {
    for (int made = 0; made < tables; made += database.tables()) {
      database.create(bench);
    }
    bench.calve().run("migrate", "bench*.*").expect(0);
  }

  private static double finalizing(int tables) throws IOException {
    try (Bench bench = new Bench(false)) {
      convert(bench, tables, new Workload(TABLES_A_DATABASE, 1, 2));
      return Figures.seconds(
          () ->
              assertThat(
                      bench
                          .calve()
                          .run("finalize", "bench*.*", "--yes", "--json")
                          .expect(0)
                          .tables())
                  .hasSize(tables)
                  .allMatch(status -> status.phase() == Phase.FINALIZED));
    }
  }

  private static void sweep(int tables, Workload database) throws IOException {
    try (Bench bench = new Bench(true, Duration.ZERO)) {
      convert(bench, tables, database);
      Path folder = Lake.folder("service");
      Map<String, String> environment = new HashMap<>(bench.calve().environment());
      environment.put("CALVE_SWEEP_EVERY", "1h");
      bench.takeRequests();
      try (Service service =
          Service.start(
              folder,
              environment,
              "--policy",
              Folders.write(folder.resolve("policy.yaml"), "rules: []").toString())) {
        long first = requestsOfTheSweepAfter(bench, service, "");
        String last = service.get("/api/v1/overview").path("lastSweep").asText();
        assertThat(service.post("/api/v1/sweep", "{}").statusCode()).isLessThan(300);
        long later = requestsOfTheSweepAfter(bench, service, last);
        assertThat(service.get("/api/v1/overview").path("total").path("icebergTables").asInt())
            .isEqualTo(tables);
        Figures.report(
            String.format(
                Locale.ROOT,
                "Sweep of %,d tables of %,d files, storage requests a table: %.1f with a listing, %.1f without",
                tables,
                database.files() / database.tables(),
                (double) first / tables,
                (double) later / tables));
      }
    }
  }

  private static long requestsOfTheSweepAfter(Bench bench, Service service, String last) {
    // The overview is a few seconds old, and a sweep's tables are not due at once.
    await()
        .atMost(Duration.ofMinutes(10))
        .during(Duration.ofSeconds(6))
        .pollInterval(Duration.ofMillis(500))
        .until(
            () -> service.get("/api/v1/overview"),
            overview ->
                overview.hasNonNull("lastSweep")
                    && !overview.path("lastSweep").asText().equals(last)
                    && overview.path("looks").path("size").asLong() == 0);
    return bench.takeRequests();
  }
}
