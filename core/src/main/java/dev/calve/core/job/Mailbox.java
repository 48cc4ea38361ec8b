package dev.calve.core.job;

import java.time.Duration;
import java.util.Optional;

/**
 * The folder through which a coordinator and one worker talk. The coordinator writes {@code inbox/}
 * and {@code coordinator}; the worker writes {@code outbox/} and {@code heartbeat}.
 */
public record Mailbox(String folder) {
  /** The class that a runner starts, with the mailbox's folder as its one argument. */
  public static final String WORKER_CLASS = "dev.calve.jobs.worker.Worker";

  /** A runner passes each of calve's settings to the worker as a Spark setting with this prefix. */
  public static final String CONF_PREFIX = "spark.calve.conf.";

  /**
   * The local runner passes them as JSON in this variable, which keeps secrets off the command
   * line.
   */
  public static final String CONF_VARIABLE = "CALVE_WORKER_CONF";

  /** How often either side looks for news. Remote storage charges for each look. */
  public Duration pollInterval() {
    return Duration.ofMillis(folder.startsWith("file:") ? 20 : 250);
  }

  public String inbox() {
    return folder + "/inbox";
  }

  public String request(String job) {
    return inbox() + "/" + job + ".json";
  }

  /** The job of a file in the inbox, unless that file is still being written. */
  public static Optional<String> jobOf(String name) {
    return name.endsWith(".json") && !name.startsWith(".")
        ? Optional.of(name.substring(0, name.lastIndexOf('.')))
        : Optional.empty();
  }

  public String progress(String job) {
    return folder + "/outbox/" + job + ".progress.json";
  }

  public String result(String job) {
    return folder + "/outbox/" + job + ".json";
  }

  /** Rewritten while the worker lives. */
  public String heartbeat() {
    return folder + "/heartbeat";
  }

  /** Rewritten while the coordinator lives. A worker whose coordinator is gone exits. */
  public String coordinator() {
    return folder + "/coordinator";
  }
}
