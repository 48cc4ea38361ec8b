package dev.calve.engine.spark.runner;

import static dev.calve.core.settings.CalveSettings.JOB_CLASS_PATH;

import dev.calve.core.CalveException;
import dev.calve.core.Json;
import dev.calve.core.job.Mailbox;
import dev.calve.core.job.WorkerJvm;
import dev.calve.core.settings.TargetSettings;
import dev.calve.engine.api.EngineSettings;
import dev.calve.engine.spark.JobRunner;
import dev.calve.engine.spark.RunningWorker;
import dev.calve.engine.spark.Workload;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Runs Spark on this machine, in a JVM of its own. */
final class LocalRunner implements JobRunner {

  private static final int FEW_CORES = 4;

  private final EngineSettings settings;
  private final Path folder;

  LocalRunner(EngineSettings settings) {
    this.settings = settings;
    this.folder = settings.workDir().toAbsolutePath();
  }

  @Override
  public String mailboxes() {
    return "file:" + folder.resolve("mailboxes");
  }

  @Override
  public RunningWorker start(Mailbox mailbox, Workload workload) {
    return launch(mailbox, "-XX:+UseParallelGC");
  }

  /** With few cores, the optimising compiler takes more from such jobs than it gives back. */
  @Override
  public RunningWorker startLight(Mailbox mailbox) {
    return Runtime.getRuntime().availableProcessors() <= FEW_CORES
        ? launch(
            mailbox,
            "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseSerialGC -Xmn128m")
        : start(mailbox, Workload.UNKNOWN);
  }

  private RunningWorker launch(Mailbox mailbox, String tuning) {
    Path log = folder.resolve("worker.log");
    ProcessBuilder builder =
        new ProcessBuilder(command(mailbox, tuning))
            .redirectErrorStream(true)
            .redirectOutput(Redirect.to(log.toFile()));
    // The service's own variables hold its tokens and passwords.
    builder.environment().keySet().removeIf(name -> name.startsWith("CALVE_"));
    builder.environment().putAll(settings.environment());
    builder.environment().put(Mailbox.CONF_VARIABLE, Json.text(conf()));
    builder.environment().putIfAbsent("SPARK_LOCAL_IP", "127.0.0.1");
    try {
      Files.createDirectories(folder);
      if (Files.exists(log)) {
        Files.move(log, folder.resolve("worker.previous.log"), StandardCopyOption.REPLACE_EXISTING);
      }
      return new Child(builder.start(), log);
    } catch (IOException e) {
      throw CalveException.failed("Cannot start the Spark worker: " + e.getMessage(), e);
    }
  }

  private Map<String, String> conf() {
    Map<String, String> conf =
        new TreeMap<>(
            Map.of(
                "spark.master", "local[*]",
                "spark.ui.enabled", "false",
                "spark.ui.showConsoleProgress", "false",
                "spark.driver.host", "127.0.0.1",
                "spark.local.dir", folder.resolve("spark").toString(),
                "spark.sql.warehouse.dir", folder.resolve("spark").toString()));
    conf.putAll(settings.conf());
    conf.keySet().removeIf(TargetSettings::has);
    return conf;
  }

  private List<String> command(Mailbox mailbox, String tuning) {
    String classPath =
        JOB_CLASS_PATH.find(settings.conf()).or(JOB_CLASS_PATH::fromLauncher).orElse("");
    if (classPath.isEmpty()) {
      throw CalveException.failed(
          "The Spark job's jars are not known. Start calve with its launcher, or set "
              + JOB_CLASS_PATH
              + ".");
    }
    List<String> command = WorkerJvm.command();
    command.add("-Xmx" + settings.conf().getOrDefault("spark.driver.memory", "2g"));
    String options = settings.conf().getOrDefault("spark.driver.extraJavaOptions", tuning);
    // A JVM ignores an archive that was made for other jars, or by another JVM.
    Path archive = WorkerJvm.classArchive(classPath);
    if (Files.exists(archive) && !instrumented(options)) {
      command.add("-XX:SharedArchiveFile=" + archive);
    }
    Arrays.stream(options.split("\\s+", -1))
        .filter(option -> !option.isEmpty())
        .forEach(command::add);
    command.addAll(List.of("-cp", classPath, Mailbox.WORKER_CLASS, mailbox.folder()));
    return command;
  }

  /** Java 17 can crash when an agent or the flight recorder meets archived classes. */
  private boolean instrumented(String options) {
    return Stream.concat(
            Stream.of(options),
            Stream.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")
                .map(name -> settings.environment().getOrDefault(name, "")))
        .anyMatch(text -> text.contains("agent") || text.contains("FlightRecord"));
  }

  private record Child(Process process, Path log) implements RunningWorker {
    @Override
    public boolean alive() {
      return process.isAlive();
    }

    @Override
    public String failure() {
      try (Stream<String> lines = Files.lines(log, StandardCharsets.ISO_8859_1)) {
        String error =
            lines
                .filter(line -> !line.startsWith("\t") && line.matches(".*(Exception|Error).*"))
                .reduce((earlier, later) -> later)
                .orElse("no error was logged");
        return "The Spark worker ended with status %d: %s. Its log is %s."
            .formatted(process.exitValue(), error, log);
      } catch (IOException e) {
        return "The Spark worker ended with status %d, and left no log."
            .formatted(process.exitValue());
      }
    }

    /** A worker commits nothing, so it needs no time to wind down. */
    @Override
    public void stop() {
      process.destroyForcibly().onExit().join();
    }
  }
}
