package dev.calve.e2e.speed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.calve.core.Json;
import dev.calve.e2e.harness.Lake;
import dev.calve.engine.api.Waits;
import dev.calve.sandbox.process.Checkout;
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

  /** With {@code calve.release}, that checkout's service takes turns with this one's. */
  @Test
  void fromAnEventToAConvertedTable() throws IOException {
    Figures ours = new Figures();
    Figures released = new Figures();
    try (Bench bench = new Bench(false);
        Service service = serve(bench, Checkout.root(), "ours");
        Service release =
            ReleaseBenchmark.RELEASE == null
                ? null
                : serve(bench, Path.of(ReleaseBenchmark.RELEASE), "released")) {
      // The first table starts Spark.
      for (int run = 0; run <= TIMES; run++) {
        convert(bench, service, "ours", run == 0 ? new Figures() : ours);
        if (release != null) {
          convert(bench, release, "released", run == 0 ? new Figures() : released);
        }
      }
    }
    Figures.report("From an event to a converted table of 20 files: %s s".formatted(ours));
    if (ReleaseBenchmark.RELEASE != null) {
      Figures.report("  the release %s s, ratio %s".formatted(released, ours.over(released)));
    }
  }

  private static Service serve(Bench bench, Path checkout, String topic) {
    Path folder = Lake.folder("service");
    Path policy =
        Folders.write(
            folder.resolve("policy.yaml"),
            "rules: [{tables: '*.*', convert: in-place, quietFor: 0}]");
    Service service =
        Service.start(
            checkout.resolve("calve"),
            folder,
            Map.of(
                "CALVE_SERVICE_OPTS",
                "-Xmx256m",
                "CALVE_SWEEP_EVERY",
                "1h",
                "CALVE_TOPICS_EVENTS",
                topic,
                "CALVE_KAFKA_GROUP",
                topic),
            "--catalog",
            bench.metastore.uri(),
            "--kafka",
            Lake.kafka().address(),
            "--policy",
            policy.toString());
    service.awaitFirstSweep();
    return service;
  }

  private static void convert(Bench bench, Service service, String topic, Figures seconds) {
    String database = new Workload(1, 10, 2).create(bench).database();
    // A table that was written in the last half second is given time for its writer's next file.
    Waits.pause(Duration.ofSeconds(1));
    seconds.time(
        () -> {
          Lake.kafka()
              .publish(
                  topic,
                  Json.text(
                      Map.of("eventType", "CREATE_TABLE", "dbName", database, "tableName", "t0")));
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
