package dev.calve.engine.spark.cluster;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** How to end a driver that runs on the cluster, which outlives its {@code spark-submit}. */
final class RemoteDriver {
  private static final Pattern STANDALONE = Pattern.compile("driver-\\d{14}-\\d{4,}");
  private static final Pattern YARN = Pattern.compile("application_\\d+_\\d+");
  private static final Pattern KUBERNETES =
      Pattern.compile("submission ID ([a-z0-9-]+:[a-z0-9-]+)");

  private RemoteDriver() {}

  /**
   * The arguments for Spark's {@code spark-class}, once the log names the driver.
   *
   * @param settings the file of Spark settings with which it was submitted
   */
  static Optional<List<String>> kill(String master, String log, Path settings) {
    if (master.startsWith("spark://")) {
      return first(STANDALONE, log)
          .map(id -> List.of("org.apache.spark.deploy.Client", "kill", master, id));
    }
    if (master.equals("yarn")) {
      return first(YARN, log)
          .map(
              id ->
                  List.of(
                      "org.apache.hadoop.yarn.client.cli.ApplicationCLI",
                      "application",
                      "-kill",
                      id));
    }
    return first(KUBERNETES, log)
        .map(
            id ->
                List.of(
                    "org.apache.spark.deploy.SparkSubmit",
                    "--properties-file",
                    settings.toString(),
                    "--master",
                    master,
                    "--kill",
                    id));
  }

  private static Optional<String> first(Pattern id, String log) {
    return id.matcher(log).results().findFirst().map(match -> match.group(match.groupCount()));
  }
}
