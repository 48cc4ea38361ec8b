package dev.calve.engine.spark.cluster;

import dev.calve.core.job.Mailbox;
import dev.calve.core.settings.CalveSettings.Runner;
import dev.calve.engine.api.EngineSettings;
import dev.calve.engine.spark.JobRunner;
import dev.calve.engine.spark.RunningWorker;
import dev.calve.engine.spark.Workload;
import dev.calve.storage.Storage;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;

/** What all cluster runners share: one submission for each mailbox, and its time limits. */
public final class ClusterRunner implements JobRunner {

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
  public static JobRunner open(Runner runner, EngineSettings engine, Storage storage) {
    RunnerSettings settings = new RunnerSettings(engine);
    Cluster cluster =
        switch (runner) {
          case SPARK_SUBMIT -> new SparkSubmit(settings, storage);
          case KUBERNETES -> new SparkOperator(settings, storage);
          case EMR_SERVERLESS -> new EmrServerless(settings, storage);
          case LOCAL -> throw new IllegalArgumentException("The local runner has no cluster.");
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
