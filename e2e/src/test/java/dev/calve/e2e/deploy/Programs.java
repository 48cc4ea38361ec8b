package dev.calve.e2e.deploy;

import dev.calve.e2e.harness.Calve;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** Runs other people's programs from the PATH. */
final class Programs {
  private Programs() {}

  static Calve.Result run(String program, String... arguments) {
    return new Calve(Path.of(program), Map.of()).run(arguments);
  }

  /** The Spark distribution whose spark-submit is on the PATH. */
  static Path sparkHome() throws IOException {
    return sparkHome("spark-submit");
  }

  static Path sparkHome(String program) throws IOException {
    Path prefix =
        Path.of(run("sh", "-c", "command -v " + program).expect(0).out().strip())
            .toRealPath()
            .getParent()
            .getParent();
    try (Stream<Path> found =
        Files.find(
            prefix,
            6,
            (path, attributes) -> path.getFileName().toString().startsWith("spark-core_"))) {
      return found.findFirst().orElseThrow().getParent().getParent();
    }
  }
}
