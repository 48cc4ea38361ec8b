package dev.calve.e2e.speed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.calve.core.Json;
import dev.calve.e2e.harness.Lake;
import dev.calve.sandbox.process.Folders;
import dev.calve.sandbox.product.Launcher;
import dev.calve.sandbox.product.Service;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** How soon calve answers: to an event, and on the command line. */
class ResponseBenchmark {
  private static final int TIMES = 9;

  @Test
  void fromAnEventToAConvertedTable() throws IOException {
    Figures seconds = new Figures();
    Path folder = Lake.folder("service");
    Path policy =
        Folders.write(
            folder.resolve("policy.yaml"),
            "rules: [{tables: '*.*', convert: in-place, quietFor: 0}]");
    try (Bench bench = new Bench(false);
        Service service =
            Service.start(
                folder,
                Map.of("CALVE_SERVICE_OPTS", "-Xmx256m", "CALVE_SWEEP_EVERY", "1h"),
                "--catalog",
                bench.metastore.uri(),
                "--kafka",
                Lake.kafka().address(),
                "--policy",
                policy.toString())) {
      service.awaitFirstSweep();
      // The first table starts Spark.
      for (int run = 0; run <= TIMES; run++) {
        String database = new Workload(1, 10, 2).create(bench).database();
        double took =
            Figures.seconds(
                () -> {
                  Lake.kafka()
                      .publish(
                          "calve.events",
                          Json.text(
                              Map.of(
                                  "eventType",
                                  "CREATE_TABLE",
                                  "dbName",
                                  database,
                                  "tableName",
                                  "t0")));
                  await()
                      .atMost(Duration.ofMinutes(2))
                      .pollInterval(Duration.ofMillis(50))
                      .until(
                          () ->
                              !service
                                  .get("/api/v1/tables?phase=converted&table=" + database + ".t0")
                                  .path("tables")
                                  .isEmpty());
                });
        if (run > 0) {
          seconds.add(took);
        }
      }
    }
    Figures.report("From an event to a converted table of 20 files: %s s".formatted(seconds));
  }

  @Test
  void help() throws IOException, InterruptedException {
    ProcessBuilder command =
        Launcher.calve(List.of("--help")).redirectOutput(ProcessBuilder.Redirect.DISCARD);
    command
        .environment()
        .keySet()
        .removeIf(name -> name.startsWith("CALVE_") && name.endsWith("_OPTS"));
    Figures seconds = new Figures();
    for (int run = 0; run < TIMES; run++) {
      long start = System.nanoTime();
      assertThat(command.start().waitFor()).isZero();
      seconds.add((System.nanoTime() - start) / 1e9);
    }
    Figures.report("calve --help: %s s".formatted(seconds));
  }
}
