package dev.calve.sandbox.process;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Command lines for short-lived JVMs. */
public final class Jvm {
  private Jvm() {}

  /** Runs a main class in a folder, in UTC, tuned to start quickly. */
  public static ProcessBuilder program(
      Path folder,
      List<Path> classPath,
      List<String> options,
      String mainClass,
      String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of(
            "-XX:TieredStopAtLevel=1",
            "-XX:ReservedCodeCacheSize=256m",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:-BytecodeVerificationRemote",
            "-Duser.timezone=UTC",
            "-Dfile.encoding=UTF-8"));
    if (System.getProperty("os.name").equals("Linux")) {
      // Where they are turned off, the warning would go to standard output, which may be a channel.
      command.addAll(
          List.of("-XX:+UseTransparentHugePages", "-Xlog:disable", "-Xlog:all=warning:stderr"));
    }
    command.addAll(options);
    command.add(mainClass);
    command.addAll(List.of(arguments));
    ProcessBuilder program = new ProcessBuilder(command).directory(folder.toFile());
    Map<String, String> environment = program.environment();
    isolate(environment);
    environment.put("LC_ALL", "C.UTF-8");
    environment.put(
        "CLASSPATH",
        classPath.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator)));
    return program;
  }

  /** Takes out of an environment all that could lead to the user's own cluster or cloud. */
  public static void isolate(Map<String, String> environment) {
    environment
        .keySet()
        .removeIf(
            name ->
                name.matches(
                    "(AWS|CALVE|HADOOP|HIVE|METASTORE|QUARKUS|SPARK|YARN)_.*|KUBECONFIG|KUBERNETES_.*"));
    environment.put("AWS_EC2_METADATA_DISABLED", "true");
  }
}
