package dev.calve.core.job;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** How a worker is started on this machine. */
public final class WorkerJvm {

  /** Lies beside the first jar of a class path, if it was made. */
  public static final String CLASS_ARCHIVE = "calve-classes.jsa";

  private static final List<String> OPENED_FOR_SPARK =
      List.of(
          "java.lang",
          "java.lang.invoke",
          "java.lang.reflect",
          "java.io",
          "java.net",
          "java.nio",
          "java.util",
          "java.util.concurrent",
          "java.util.concurrent.atomic",
          "sun.nio.ch",
          "sun.nio.cs",
          "sun.security.action",
          "sun.util.calendar");

  private WorkerJvm() {}

  /** This JVM's own program, with the options that every worker gets. */
  public static List<String> command() {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    OPENED_FOR_SPARK.forEach(
        opened -> command.add("--add-opens=java.base/" + opened + "=ALL-UNNAMED"));
    command.addAll(
        List.of(
            "-XX:+ExitOnOutOfMemoryError",
            // Loading Spark would otherwise cause several full collections.
            "-XX:MetaspaceSize=256m",
            "-Duser.timezone=UTC",
            "-Dfile.encoding=UTF-8",
            "-Dlog4j2.configurationFile=calve-worker-log4j2.properties"));
    if (System.getProperty("os.name").equals("Linux")) {
      command.add("-XX:+UseTransparentHugePages");
    }
    return command;
  }

  public static Path classArchive(String classPath) {
    return Path.of(classPath.split(System.getProperty("path.separator"), 2)[0])
        .resolveSibling(CLASS_ARCHIVE);
  }
}
