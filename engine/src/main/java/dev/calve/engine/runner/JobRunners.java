package dev.calve.engine.runner;

import dev.calve.engine.EngineSettings;
import dev.calve.engine.runner.cluster.ClusterRunner;
import dev.calve.storage.Storage;
import java.util.Locale;

/** Chooses how Spark is run. */
public final class JobRunners {
  public static final String SETTING = "calve.runner";

  private JobRunners() {}

  public static JobRunner open(EngineSettings settings, Storage storage) {
    String name = settings.conf().getOrDefault(SETTING, "local").strip().toLowerCase(Locale.ROOT);
    return name.equals("local")
        ? new LocalRunner(settings)
        : ClusterRunner.open(name, settings, storage);
  }
}
