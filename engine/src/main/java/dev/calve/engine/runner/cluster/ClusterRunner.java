package dev.calve.engine.runner.cluster;

import dev.calve.core.CalveException;
import dev.calve.core.job.Mailbox;
import dev.calve.engine.EngineSettings;
import dev.calve.engine.runner.JobRunner;
import dev.calve.engine.runner.RunningWorker;
import dev.calve.engine.runner.Workload;
import dev.calve.storage.Storage;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What all cluster runners share: one submission for each mailbox, and its time limits. */
public final class ClusterRunner implements JobRunner {
  /** The values of {@code calve.runner} that {@link #open} takes. */
  public static final List<String> NAMES = List.of("spark-submit", "kubernetes", "emr-serverless");

  private final Cluster cluster;
  private final RunnerSettings settings;
  private final Storage storage;
  private final Clock clock;
  private final Map<Mailbox, WatchedWorker> workers = new HashMap<>();

  ClusterRunner(Cluster cluster, RunnerSettings settings, Storage storage, Clock clock) {
    this.cluster = cluster;
    this.settings = settings;
    this.storage = storage;
    this.clock = clock;
  }

  /** Checks the settings, and contacts nothing. */
  public static JobRunner open(String name, EngineSettings engine, Storage storage) {
    RunnerSettings settings = new RunnerSettings(engine);
    Cluster cluster =
        switch (name) {
          case "spark-submit" -> new SparkSubmit(settings, storage);
          case "kubernetes" -> new SparkOperator(settings);
          case "emr-serverless" -> new EmrServerless(settings, storage);
          default ->
              throw CalveException.usage(
                  "calve.runner is local, %s, not '%s'."
                      .formatted(String.join(" or ", NAMES), name));
        };
    return new ClusterRunner(cluster, settings, storage, Clock.systemUTC());
  }

  @Override
  public String mailboxes() {
    return settings.folder() + "/mailboxes";
  }

  @Override
  public boolean detached() {
    return true;
  }

  @Override
  public synchronized RunningWorker start(Mailbox mailbox, Workload workload) {
    workers.values().removeIf(worker -> !worker.alive());
    return workers.computeIfAbsent(
        mailbox,
        unused ->
            new WatchedWorker(
                cluster.submit(mailbox, workload), mailbox, settings, storage, clock));
  }

  @Override
  public void close() {
    cluster.close();
  }
}
