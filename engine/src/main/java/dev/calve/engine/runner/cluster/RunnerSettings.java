package dev.calve.engine.runner.cluster;

import dev.calve.core.CalveException;
import dev.calve.core.job.Mailbox;
import dev.calve.core.policy.Spelling;
import dev.calve.engine.EngineSettings;
import dev.calve.engine.runner.Workload;
import dev.calve.storage.AwsSettings;
import dev.calve.storage.StorageSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The settings under {@code calve.runner}, checked. docs/runners.md explains each. */
final class RunnerSettings {
  private static final String PREFIX = "calve.runner.";
  private static final List<String> KNOWN =
      List.of(
          "folder",
          "jar",
          "min-executors",
          "max-executors",
          "files-per-executor",
          "gib-per-executor",
          "start-timeout",
          "timeout",
          "spark-home",
          "kubernetes.namespace",
          "kubernetes.image",
          "kubernetes.service-account",
          "kubernetes.template",
          "emr.application",
          "emr.role",
          "emr.logs");
  private static final Pattern SECRET =
      Pattern.compile("(?i)(secret([-._]?access)?([-._]?key)?|password|token|account\\.key\\..*)$");

  private final EngineSettings engine;
  private final String folder;
  private final long minExecutors;
  private final long maxExecutors;
  private final long filesPerExecutor;
  private final long bytesPerExecutor;
  private final Duration startTimeout;
  private final Duration timeout;

  RunnerSettings(EngineSettings engine) {
    this.engine = engine;
    for (String key : engine.conf().keySet()) {
      if (key.startsWith(PREFIX) && !KNOWN.contains(key.substring(PREFIX.length()))) {
        throw CalveException.usage(
            "There is no setting %s. Did you mean %s?"
                .formatted(key, PREFIX + Spelling.nearest(key.substring(PREFIX.length()), KNOWN)));
      }
    }
    String given = require("folder", "a folder on storage that calve and the cluster both reach");
    folder = (given.startsWith("/") ? "file:" + given : given).replaceFirst("/+$", "");
    if (!folder.matches("[A-Za-z][\\w+.-]*:/.*")) {
      throw CalveException.usage(
          PREFIX + "folder is a URI or an absolute path, not '%s'.".formatted(given));
    }
    maxExecutors = number("max-executors", 20);
    minExecutors = number("min-executors", Math.min(2, maxExecutors));
    if (minExecutors > maxExecutors) {
      throw CalveException.usage(PREFIX + "min-executors is above " + PREFIX + "max-executors.");
    }
    filesPerExecutor = number("files-per-executor", 20_000);
    bytesPerExecutor = number("gib-per-executor", 100) << 30;
    startTimeout = duration("start-timeout", "15m");
    timeout = duration("timeout", "0s");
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

  Optional<String> find(String name) {
    return Optional.ofNullable(engine.conf().get(PREFIX + name))
        .map(String::strip)
        .filter(value -> !value.isEmpty());
  }

  String require(String name, String meaning) {
    return find(name)
        .orElseThrow(
            () ->
                CalveException.usage(
                    "This runner needs the setting %s%s: %s.".formatted(PREFIX, name, meaning)));
  }

  /** The job jar: a URI that the cluster can read, or a path on this machine. */
  String jar() {
    String jar = find("jar").orElse(System.getProperty("calve.job.jar", ""));
    if (!jar.contains(":/") && !Files.isRegularFile(Path.of(jar))) {
      throw CalveException.usage(
          "There is no job jar at '%s'. `mvn package` makes it, or name one with %sjar."
              .formatted(jar, PREFIX));
    }
    return jar;
  }

  /** A partition counts as at least one file, since files are unknown before the first listing. */
  int executors(Workload workload) {
    long files = Math.max(workload.files(), workload.partitions());
    long wanted =
        Math.max(
            -Math.floorDiv(-files, filesPerExecutor),
            -Math.floorDiv(-workload.bytes(), bytesPerExecutor));
    return (int) Math.max(minExecutors, Math.min(maxExecutors, wanted));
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
                  || !key.matches("spark\\..*|calve\\.(runner|job|service)(\\..*)?")) {
                spark.put(Mailbox.CONF_PREFIX + key, value);
              }
            });
    return spark;
  }

  /** For a cluster whose job definitions others can read. */
  void refuseSecrets(String remedy) {
    for (String key : engine.conf().keySet()) {
      if (SECRET.matcher(key).find() && !key.matches("spark\\.kubernetes\\.\\w+\\.secret.*")) {
        throw CalveException.usage(
            "The setting %s is a secret, which the job's definition would show to others. %s"
                .formatted(key, remedy));
      }
    }
  }

  private long number(String name, long otherwise) {
    String text = find(name).orElse(String.valueOf(otherwise));
    if (!text.matches("0*[1-9]\\d{0,8}")) {
      throw CalveException.usage(
          "%s%s is a whole number from 1, not '%s'.".formatted(PREFIX, name, text));
    }
    return Long.parseLong(text);
  }

  private Duration duration(String name, String otherwise) {
    try {
      return Spelling.duration(find(name).orElse(otherwise));
    } catch (CalveException e) {
      throw CalveException.usage(PREFIX + name + ": " + e.getMessage());
    }
  }
}
