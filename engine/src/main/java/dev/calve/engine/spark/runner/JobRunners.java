package dev.calve.engine.spark.runner;

import dev.calve.core.settings.CalveSettings;
import dev.calve.core.settings.CalveSettings.Runner;
import dev.calve.engine.api.EngineSettings;
import dev.calve.engine.spark.JobRunner;
import dev.calve.engine.spark.cluster.ClusterRunner;
import dev.calve.storage.Storage;

/** Chooses how Spark is run. */
public final class JobRunners {

  private JobRunners() {}

  public static JobRunner open(EngineSettings settings, Storage storage) {
    Runner runner = CalveSettings.RUNNER.in(settings.conf());
    return runner == Runner.LOCAL
        ? new LocalRunner(settings)
        : ClusterRunner.open(runner, settings, storage);
  }
}
