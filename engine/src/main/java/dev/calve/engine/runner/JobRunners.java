package dev.calve.engine.runner;

import dev.calve.core.CalveException;
import dev.calve.engine.EngineSettings;
import dev.calve.storage.Storage;
import java.util.Locale;

/** Chooses how Spark is run. */
public final class JobRunners {
  public static final String SETTING = "calve.runner";

  private JobRunners() {}

  public static JobRunner open(EngineSettings settings, Storage storage) {
    String name = settings.conf().getOrDefault(SETTING, "local").strip().toLowerCase(Locale.ROOT);
    if (name.equals("local")) {
      return new LocalRunner(settings);
    }
    throw CalveException.usage(
        "'%s' is not a job runner. Set %s to local.".formatted(name, SETTING));
  }
}
