package dev.calve.e2e.speed;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.calve.e2e.harness.Calve;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * {@link MigrateBenchmark}'s conversions against those of the built checkout that the property
 * {@code calve.release} names.
 */
class ReleaseBenchmark {
  static final String RELEASE = System.getProperty("calve.release");

  @Test
  void localFiles() throws IOException {
    sideBySide("20,000 local files", new Workload(1, 1_000, 20), false);
  }

  @Test
  void s3Files() throws IOException {
    sideBySide("5,000 files on S3", new Workload(1, 500, 10), true);
  }

  @Test
  void manyTables() throws IOException {
    sideBySide("100 tables", new Workload(100, 10, 2), false);
  }

  private static void sideBySide(String name, Workload workload, boolean onS3) throws IOException {
    assumeTrue(RELEASE != null, "needs -Dcalve.release=CHECKOUT");
    List<Figures> seconds = List.of(new Figures(), new Figures());
    List<Figures> requests = List.of(new Figures(), new Figures());
    try (Bench bench = new Bench(onS3)) {
      List<Calve> builds =
          List.of(bench.calve(), new Calve(Path.of(RELEASE, "calve"), bench.calve().environment()));
      for (int turn = 0; turn < 2 * Bench.RUNS; turn++) {
        // They take turns at going first, since the metastore is still warming up.
        int build = (turn + turn / 2) % 2;
        Bench.Place place = workload.create(bench);
        bench.takeRequests();
        seconds
            .get(build)
            .time(() -> builds.get(build).run("migrate", place.database() + ".*").expect(0));
        requests.get(build).add((double) bench.takeRequests() / workload.files());
      }
    }
    Figures.report(
        "%s: this build %s s, the release %s s, ratio %s"
            .formatted(name, seconds.get(0), seconds.get(1), seconds.get(0).over(seconds.get(1))));
    if (onS3) {
      Figures.report(
          "  requests a file: this build %s, the release %s"
              .formatted(requests.get(0), requests.get(1)));
    }
  }
}
