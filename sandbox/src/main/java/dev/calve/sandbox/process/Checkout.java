package dev.calve.sandbox.process;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The source tree that this code was built in, and what the build left there. */
public final class Checkout {
  private Checkout() {}

  public static Path root() {
    return Stream.of(codeLocation(), Path.of("").toAbsolutePath())
        .flatMap(start -> Stream.iterate(start, Objects::nonNull, Path::getParent))
        .filter(folder -> Files.isDirectory(folder.resolve("sandbox/servers")))
        .findFirst()
        .orElseThrow(
            () -> new IllegalStateException("The sandbox runs only in calve's source tree"));
  }

  /** The class path of a module under {@code sandbox/servers}. */
  public static List<Path> serverClassPath(String server) {
    Path target = root().resolve("sandbox/servers").resolve(server).resolve("target");
    try {
      List<Path> entries = new ArrayList<>(List.of(target.resolve("classes")));
      Pattern.compile(File.pathSeparator)
          .splitAsStream(Files.readString(target.resolve("classpath.txt")).strip())
          .forEach(jar -> entries.add(Path.of(jar)));
      return entries;
    } catch (IOException e) {
      throw new UncheckedIOException(
          "The " + server + " server is not built: run `mvn -pl sandbox -am compile`", e);
    }
  }

  private static Path codeLocation() {
    try {
      return Path.of(Checkout.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }
}
