package dev.calve.engine;

import dev.calve.catalog.Catalogs;
import dev.calve.catalog.api.Catalog;
import dev.calve.catalog.rest.FollowingCatalog;
import dev.calve.engine.api.Engine;
import dev.calve.engine.api.EngineSettings;
import dev.calve.engine.api.Sleeper;
import dev.calve.engine.observe.CatalogIndex;
import dev.calve.engine.spark.JobClient;
import dev.calve.engine.spark.SparkJobs;
import dev.calve.engine.spark.runner.JobRunners;
import dev.calve.engine.views.ViewIndex;
import dev.calve.storage.Storage;
import dev.calve.storage.Storages;
import java.time.Clock;

/** Opens an engine. Nothing is contacted or started until a request needs it. */
public final class Engines {
  private Engines() {}

  public static Engine open(EngineSettings settings) {
    return open(settings, false);
  }

  /**
   * An engine that reads the other tables' folders only once, however many tables it finalizes or
   * rolls back.
   */
  public static Engine openForOneCommand(EngineSettings settings) {
    return open(settings, true);
  }

  private static Engine open(EngineSettings settings, boolean oneCommand) {
    Storage storage = Storages.open(settings.conf(), settings.environment());
    Catalog catalog =
        Catalogs.open(settings.catalog(), settings.conf(), settings.environment(), storage);
    return new Coordinator(
        settings,
        new FollowingCatalog(catalog, settings.conf(), storage.io()),
        new CatalogIndex(catalog, storage, oneCommand),
        new ViewIndex(catalog, Clock.systemUTC(), settings.conf(), oneCommand),
        storage,
        jobs(settings, storage),
        Clock.systemUTC(),
        Sleeper.SYSTEM);
  }

  /** An engine that takes over, and closes, a catalog and a storage. */
  public static Engine over(EngineSettings settings, Catalog catalog, Storage storage) {
    return over(
        settings, catalog, storage, jobs(settings, storage), Clock.systemUTC(), Sleeper.SYSTEM);
  }

  /** The same with its jobs and its time given too. The clock must agree with the files' times. */
  public static Engine over(
      EngineSettings settings,
      Catalog catalog,
      Storage storage,
      SparkJobs jobs,
      Clock clock,
      Sleeper sleeper) {
    return new Coordinator(
        settings,
        new FollowingCatalog(catalog, settings.conf(), storage.io()),
        new CatalogIndex(catalog, storage, false),
        new ViewIndex(catalog, clock, settings.conf(), false),
        storage,
        jobs,
        clock,
        sleeper);
  }

  private static SparkJobs jobs(EngineSettings settings, Storage storage) {
    return new JobClient(JobRunners.open(settings, storage), storage, settings.workDir());
  }
}
