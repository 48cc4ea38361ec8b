package dev.calve.e2e.deploy;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.calve.e2e.harness.Calve;
import dev.calve.e2e.harness.Lake;
import dev.calve.sandbox.process.Checkout;
import dev.calve.sandbox.process.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** The package, unpacked once outside the checkout, in a folder whose name has a space. */
public final class Installation {
  private static Path home;

  private Installation() {}

  static synchronized Path home() throws IOException {
    if (home == null) {
      String name = "calve-" + System.getProperty("calve.version");
      Path archive = Checkout.root().resolve("dist/target/" + name + ".tar.gz");
      assumeTrue(
          !System.getProperty("calve.dist.phase").equals("none"), "-Dquick makes no package");
      Path folder = Files.createTempDirectory("calve package ");
      Runtime.getRuntime().addShutdownHook(new Thread(() -> Folders.delete(folder)));
      Programs.run("tar", "-xzf", archive.toString(), "-C", folder.toString()).expect(0);
      home = folder.resolve(name);
    }
    return home;
  }

  /** Its command, through a symbolic link. */
  public static Calve calve() throws IOException {
    Path link =
        Files.createSymbolicLink(Lake.folder("bin").resolve("calve"), home().resolve("bin/calve"));
    return new Calve(link, Map.of("CALVE_CATALOG", Lake.metastore().uri()));
  }
}
