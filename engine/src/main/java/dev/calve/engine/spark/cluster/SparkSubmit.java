package dev.calve.engine.spark.cluster;

import static java.util.Objects.requireNonNull;

import dev.calve.core.CalveException;
import dev.calve.core.job.Mailbox;
import dev.calve.core.job.SparkVersion;
import dev.calve.core.settings.CalveSettings;
import dev.calve.engine.spark.Workload;
import dev.calve.storage.Storage;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.Reader;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.launcher.SparkLauncher;

/** Submits through a Spark installation on this machine, to any master, in either deploy mode. */
final class SparkSubmit implements Cluster {
  private static final Duration SILENCE = Duration.ofMinutes(2);
  private static final int TAIL_BYTES = 256 << 10;

  private final RunnerSettings settings;
  private final Storage storage;
  private final Map<String, String> environment;
  private final Path home;
  private final Map<String, String> defaults;
  private final String jar;

  SparkSubmit(RunnerSettings settings, Storage storage) {
    this.settings = settings;
    this.storage = storage;
    environment = settings.engine().environment();
    home =
        Path.of(
                settings
                    .find(CalveSettings.SPARK_HOME)
                    .or(() -> Optional.ofNullable(environment.get("SPARK_HOME")))
                    .orElseGet(
                        () ->
                            settings.require(
                                CalveSettings.SPARK_HOME,
                                "where Spark is installed. SPARK_HOME does as well")))
            .toAbsolutePath();
    if (!Files.isExecutable(home.resolve("bin/spark-submit"))) {
      throw CalveException.usage(
          "%s is no Spark installation: it has no bin/spark-submit.".formatted(home));
    }
    defaults =
        defaults(
            Path.of(
                environment.getOrDefault("SPARK_CONF_DIR", home + "/conf"), "spark-defaults.conf"));
    if (!defaults.containsKey("spark.master")
        && !settings.engine().conf().containsKey("spark.master")) {
      throw CalveException.usage(
          "This runner needs the setting spark.master, such as yarn or spark://HOST:7077.");
    }
    jar =
        settings.jar(
            settings.version(() -> SparkVersion.ofJars(home.resolve("jars").toFile().list())));
  }

  /** Spark ignores its defaults once it is given a properties file, so they go into that file. */
  private static Map<String, String> defaults(Path file) {
    Properties defaults = new Properties();
    if (Files.exists(file)) {
      try (Reader text = Files.newBufferedReader(file)) {
        defaults.load(text);
      } catch (IOException e) {
        throw CalveException.failed("Cannot read %s: %s".formatted(file, e), e);
      }
    }
    return defaults.stringPropertyNames().stream()
        .collect(Collectors.toMap(key -> key, key -> defaults.getProperty(key).strip()));
  }

  @Override
  public Submission submit(Mailbox mailbox, Workload workload) {
    if (beating(mailbox)) {
      return new Found(mailbox);
    }
    Map<String, String> spark = sparkSettings(workload);
    String resource = jar;
    // Only YARN carries local files to a driver that runs on the cluster.
    if ("cluster".equals(spark.get("spark.submit.deployMode"))
        && !"yarn".equals(spark.get("spark.master"))) {
      StagedJars jars = new StagedJars(settings, storage);
      resource = jars.locate(jar);
      spark.computeIfPresent("spark.jars", (key, list) -> jars.locateAll(list));
    }
    try {
      Path folder = Files.createDirectories(settings.engine().workDir());
      // A temporary file is its owner's alone, whereas every user can read a command line.
      Path file = Files.createTempFile(folder, "spark-", ".conf").toAbsolutePath();
      Properties properties = new Properties();
      properties.putAll(spark);
      try (Writer text = Files.newBufferedWriter(file)) {
        properties.store(text, null);
      }
      Path log = folder.resolve(Cluster.name(mailbox) + ".log").toAbsolutePath();
      Process process =
          new SparkLauncher(environment)
              .setSparkHome(home.toString())
              .setPropertiesFile(file.toString())
              .setAppName(Cluster.name(mailbox))
              .setMainClass(Mailbox.WORKER_CLASS)
              .setAppResource(resource)
              .addAppArgs(mailbox.folder())
              .directory(folder.toFile())
              .redirectError()
              .redirectOutput(log.toFile())
              .launch();
      return new Launched(process, file, log, spark);
    } catch (IOException e) {
      throw CalveException.failed(
          "Cannot run %s/bin/spark-submit: %s".formatted(home, e.getMessage()), e);
    }
  }

  Map<String, String> sparkSettings(Workload workload) {
    Map<String, String> spark = new TreeMap<>(defaults);
    spark.putAll(settings.spark(workload));
    if (spark.getOrDefault("spark.master", "").startsWith("spark://")) {
      // A standalone master counts cores, not executors.
      spark.putIfAbsent("spark.executor.cores", "2");
      String cores = requireNonNull(spark.get("spark.executor.cores")).strip();
      if (cores.matches("\\d{1,4}") && !settings.engine().conf().containsKey("spark.cores.max")) {
        spark.put(
            "spark.cores.max",
            String.valueOf(Long.parseLong(cores) * settings.executors(workload)));
      }
    }
    // So that spark-submit lives exactly as long as the application, in every mode.
    spark.put("spark.standalone.submit.waitAppCompletion", "true");
    spark.put("spark.yarn.submit.waitAppCompletion", "true");
    spark.put("spark.kubernetes.submission.waitAppCompletion", "true");
    spark.putIfAbsent("spark.yarn.maxAppAttempts", "1");
    return spark;
  }

  private boolean beating(Mailbox mailbox) {
    long since = Instant.now().minus(SILENCE).toEpochMilli();
    return storage
        .stat(mailbox.heartbeat())
        .filter(beat -> beat.modifiedMillis() > since)
        .isPresent();
  }

  /** A worker that an earlier coordinator submitted, known only by its heartbeat. */
  private final class Found implements Submission {
    private final Mailbox mailbox;

    Found(Mailbox mailbox) {
      this.mailbox = mailbox;
    }

    @Override
    public boolean ended() {
      return !beating(mailbox);
    }

    @Override
    public String report() {
      return "The Spark application %s fell silent. Its log is the cluster's."
          .formatted(Cluster.name(mailbox));
    }

    @Override
    public void cancel() {
      // It exits when its coordinator's file is gone.
    }
  }

  private final class Launched implements Submission {
    private final Process process;
    private final Path settings;
    private final Path log;
    private final String master;
    private final boolean remote;

    Launched(Process process, Path settings, Path log, Map<String, String> spark) {
      this.process = process;
      this.settings = settings;
      this.log = log;
      this.master = spark.getOrDefault("spark.master", "");
      this.remote = "cluster".equals(spark.get("spark.submit.deployMode"));
    }

    @Override
    public boolean ended() {
      return !process.isAlive();
    }

    @Override
    public String report() {
      String state =
          process.isAlive()
              ? "spark-submit is still running"
              : "spark-submit ended with status " + process.exitValue();
      return "%s: %s. Its log is %s%s."
          .formatted(
              state,
              DriverLog.error(tail()),
              log,
              remote ? ", which names the driver on the cluster" : "");
    }

    private String tail() {
      try (RandomAccessFile file = new RandomAccessFile(log.toFile(), "r")) {
        byte[] tail = new byte[(int) Math.min(file.length(), TAIL_BYTES)];
        file.seek(file.length() - tail.length);
        file.readFully(tail);
        return new String(tail, StandardCharsets.UTF_8);
      } catch (IOException e) {
        return e.toString();
      }
    }

    @Override
    public void cancel() {
      boolean running = process.isAlive();
      process.destroy();
      awaitEnd(process);
      try {
        Optional<List<String>> kill =
            remote && running ? RemoteDriver.kill(master, tail(), settings) : Optional.empty();
        if (kill.isPresent()) {
          ProcessBuilder program =
              new ProcessBuilder(
                      Stream.concat(Stream.of(home + "/bin/spark-class"), kill.get().stream())
                          .toList())
                  .redirectErrorStream(true)
                  .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
          program.environment().putAll(environment);
          awaitEnd(program.start());
        }
        Files.deleteIfExists(settings);
      } catch (IOException e) {
        throw CalveException.failed(
            "Cannot end the Spark application of %s: %s".formatted(log, e), e);
      }
    }

    private static void awaitEnd(Process process) {
      process.onExit().completeOnTimeout(process, 30, TimeUnit.SECONDS).join().destroyForcibly();
    }
  }
}
