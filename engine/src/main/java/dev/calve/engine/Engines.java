package dev.calve.engine;

import dev.calve.catalog.Catalog;
import dev.calve.catalog.Catalogs;
import dev.calve.engine.runner.JobClient;
import dev.calve.engine.runner.JobRunners;
import dev.calve.storage.Storage;
import dev.calve.storage.Storages;

/** Opens an engine. Nothing is contacted or started until a request needs it. */
public final class Engines {
  private Engines() {}

  public static Engine open(EngineSettings settings) {
    Storage storage = Storages.open(settings.conf(), settings.environment());
    return over(
        settings,
        Catalogs.open(settings.catalog(), settings.conf(), settings.environment(), storage),
        storage);
  }

  /** An engine that takes over, and closes, a catalog and a storage. */
  public static Engine over(EngineSettings settings, Catalog catalog, Storage storage) {
    return new Coordinator(
        settings,
        catalog,
        storage,
        new JobClient(JobRunners.open(settings, storage), storage, settings.workDir()));
  }
}
