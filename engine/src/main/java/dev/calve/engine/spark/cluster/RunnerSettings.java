package dev.calve.engine.spark.cluster;

import dev.calve.core.CalveException;
import dev.calve.core.job.Mailbox;
import dev.calve.core.job.SparkVersion;
import dev.calve.core.settings.CalveSettings;
import dev.calve.core.settings.Setting;
import dev.calve.core.settings.TargetSettings;
import dev.calve.engine.api.EngineSettings;
import dev.calve.engine.spark.Workload;
import dev.calve.storage.AwsSettings;
import dev.calve.storage.StorageSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** The settings under {@code calve.runner}, checked. docs/settings.md explains each. */
final class RunnerSettings {

  private static final Pattern SECRET =
      Pattern.compile("(?i)(secret([-._]?access)?([-._]?key)?|password|token|account\\.key\\..*)$");

  private final EngineSettings engine;
  private final String folder;
  private final long minExecutors;
  private final long maxExecutors;
  private final Duration startTimeout;
  private final Duration timeout;

  RunnerSettings(EngineSettings engine) {
    this.engine = engine;
    folder =
        require(
            CalveSettings.RUNNER_FOLDER,
            "a folder on storage that calve and the cluster both reach");
    startTimeout = CalveSettings.START_TIMEOUT.in(engine.conf());
    timeout = CalveSettings.RUNNER_TIMEOUT.in(engine.conf());
    maxExecutors = CalveSettings.MAX_EXECUTORS.in(engine.conf());
    minExecutors = CalveSettings.MIN_EXECUTORS.in(engine.conf());
    if (minExecutors > maxExecutors
        && CalveSettings.MIN_EXECUTORS.find(engine.conf()).isPresent()) {
      throw CalveException.usage(
          CalveSettings.MIN_EXECUTORS + " is above " + CalveSettings.MAX_EXECUTORS + ".");
    }
  }

  EngineSettings engine() {
    return engine;
  }

  String folder() {
    return folder;
  }

  Duration startTimeout() {
    return startTimeout;
  }

  /** Zero for none. */
  Duration timeout() {
    return timeout;
  }

  Optional<String> find(Setting<String> setting) {
    return setting.find(engine.conf());
  }

  String require(Setting<String> setting, String meaning) {
    return find(setting)
        .orElseThrow(
            () ->
                CalveException.usage(
                    "This runner needs the setting %s: %s.".formatted(setting, meaning)));
  }

  /** The cluster's Spark: as the setting says, or else as it was found, or else 3.5. */
  SparkVersion version(Supplier<Optional<SparkVersion>> found) {
    return find(CalveSettings.SPARK_VERSION)
        .map(SparkVersion::of)
        .or(found)
        .orElse(SparkVersion.V3_5);
  }

  /** The job jar: a URI that the cluster can read, or a path on this machine. */
  String jar(SparkVersion version) {
    Setting<String> packaged =
        version == SparkVersion.V3_5 ? CalveSettings.JOB_JAR : CalveSettings.JOB_JAR_4;
    String jar =
        find(CalveSettings.RUNNER_JAR)
            .or(() -> find(packaged))
            .or(packaged::fromLauncher)
            .orElse("");
    if (!jar.contains(":/") && !Files.isRegularFile(Path.of(jar))) {
      throw CalveException.usage(
          "There is no job jar at '%s'. `mvn package` makes it, or name one with %s."
              .formatted(jar, CalveSettings.RUNNER_JAR));
    }
    return jar;
  }

  /** A partition counts as at least one file, since files are unknown before the first listing. */
  int executors(Workload workload) {
    long files = Math.max(workload.files(), workload.partitions());
    long filesPerExecutor = CalveSettings.FILES_PER_EXECUTOR.in(engine.conf());
    long bytesPerExecutor = (long) CalveSettings.GIB_PER_EXECUTOR.in(engine.conf()) << 30;
    long wanted =
        Math.max(
            -Math.floorDiv(-files, filesPerExecutor),
            -Math.floorDiv(-workload.bytes(), bytesPerExecutor));
    return (int) Math.min(maxExecutors, Math.max(minExecutors, wanted));
  }

  /** The worker's Spark settings: the size, then the user's own, then calve's inside them. */
  Map<String, String> spark(Workload workload) {
    Map<String, String> spark = new TreeMap<>();
    spark.put("spark.executor.instances", String.valueOf(executors(workload)));
    spark.put("spark.dynamicAllocation.maxExecutors", String.valueOf(maxExecutors));
    AwsSettings aws = new AwsSettings(new StorageSettings(engine.conf(), engine.environment()));
    aws.region().ifPresent(region -> spark.put(Mailbox.CONF_PREFIX + "client.region", region));
    aws.endpoint("s3")
        .ifPresent(endpoint -> spark.put(Mailbox.CONF_PREFIX + "s3.endpoint", endpoint.toString()));
    engine
        .conf()
        .forEach(
            (key, value) -> {
              if (key.startsWith("spark.")) {
                spark.put(key, value);
              }
              if (key.startsWith("spark.hadoop.")
                  || !(TargetSettings.has(key)
                      || key.matches("spark\\..*|calve\\.(runner|job|service|target)(\\..*)?"))) {
                spark.put(Mailbox.CONF_PREFIX + key, value);
              }
            });
    return spark;
  }

  /** For a cluster whose job definitions others can read. */
  void refuseSecrets(String remedy) {
    for (String key : engine.conf().keySet()) {
      if (SECRET.matcher(key).find()
          && !TargetSettings.has(key)
          && !key.matches("spark\\.kubernetes\\.\\w+\\.secret.*")) {
        throw CalveException.usage(
            "The setting %s is a secret, which the job's definition would show to others. %s"
                .formatted(key, remedy));
      }
    }
  }
}
