package dev.calve.engine;

import dev.calve.catalog.api.Entry;
import dev.calve.catalog.rest.FollowingCatalog;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.schema.Source;
import dev.calve.core.settings.CalveSettings;
import dev.calve.core.status.Advice;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.TableName;
import dev.calve.core.table.TablePattern;
import dev.calve.engine.api.Engine;
import dev.calve.engine.api.EngineSettings;
import dev.calve.engine.api.ProgressListener;
import dev.calve.engine.api.Sleeper;
import dev.calve.engine.observe.CatalogIndex;
import dev.calve.engine.observe.Observed;
import dev.calve.engine.observe.StatusReader;
import dev.calve.engine.observe.TableReader;
import dev.calve.engine.observe.Watch;
import dev.calve.engine.source.Listing;
import dev.calve.engine.source.Partitions;
import dev.calve.engine.spark.SparkJobs;
import dev.calve.engine.steps.CommitGate;
import dev.calve.engine.views.ViewIndex;
import dev.calve.engine.views.ViewReport;
import dev.calve.storage.Storage;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** The engine: one catalog, its storage and a Spark worker, shared by all requests. */
record Coordinator(
    EngineSettings settings,
    FollowingCatalog catalog,
    CatalogIndex index,
    ViewIndex views,
    Storage storage,
    SparkJobs jobs,
    Clock clock,
    Sleeper sleeper)
    implements Engine {

  @Override
  public List<TableName> resolve(TablePattern pattern) {
    Optional<TableName> exact = pattern.exact();
    if (exact.isPresent()) {
      // A dropped table counts for as long as its record can bring it back.
      return List.of(
          catalog.find(exact.get()).isPresent()
              ? exact.get()
              : reader().read(exact.get(), Options.DEFAULTS).name());
    }
    return catalog.databases().stream()
        .filter(pattern::matchesDatabase)
        .flatMap(database -> catalog.tables(database).stream())
        .filter(pattern::matches)
        .sorted()
        .toList();
  }

  @Override
  public Optional<HiveTable> describe(TableName table) {
    return catalog.find(table).map(Entry::table);
  }

  @Override
  public TableStatus status(TableName table, Options options) {
    return Advice.withoutOutdated(statuses().read(reader().read(table, targeted(options))));
  }

  @Override
  public TableStatus statusWithoutListing(TableName table, Options options) {
    return Advice.withoutOutdated(
        statuses().withoutListing(reader().read(table, targeted(options))));
  }

  @Override
  public Instant lastWrite(TableName table) {
    HiveTable entry = describe(table).orElseThrow(() -> Observed.noSuchTable(table));
    AtomicLong millis = new AtomicLong(ddlMillis(entry.properties()));
    Source source = Source.of(entry);
    if (!entry.view() && !entry.iceberg() && !source.location().isEmpty()) {
      Listing listing =
          Listing.of(
              storage,
              source,
              Partitions.of(catalog, storage, source)
                  .checking(
                      partition ->
                          millis.accumulateAndGet(ddlMillis(partition.properties()), Math::max)));
      millis.accumulateAndGet(listing.lastWrite().toEpochMilli(), Math::max);
      listing
          .staging()
          .forEach(staged -> millis.accumulateAndGet(staged.modifiedMillis(), Math::max));
    }
    return Instant.ofEpochMilli(millis.get());
  }

  private static long ddlMillis(Map<String, String> properties) {
    String seconds = properties.getOrDefault("transient_lastDdlTime", "");
    return seconds.matches("\\d{1,10}") ? Long.parseLong(seconds) * 1000 : 0;
  }

  @Override
  public TableStatus run(Request request, ProgressListener listener) {
    CommitGate gate = new CommitGate(catalog, catalog, listener);
    Steps steps =
        new Steps(
            catalog,
            gate,
            catalog.handover(),
            index,
            views,
            storage,
            jobs,
            clock,
            sleeper,
            settings.conf(),
            listener);
    return new TableLifecycle(reader(), statuses(), steps, listener)
        .run(request.withOptions(targeted(request.options())));
  }

  private Options targeted(Options options) {
    return options.orTarget(CalveSettings.TARGET.find(settings.conf()).orElse(null));
  }

  private TableReader reader() {
    return new TableReader(catalog, storage, clock);
  }

  private StatusReader statuses() {
    return new StatusReader(
        settings.catalogName(),
        catalog,
        storage,
        new Watch(catalog, storage),
        new ViewReport(views, storage),
        clock);
  }

  @Override
  public void close() {
    try (storage;
        catalog) {
      jobs.close();
    }
  }
}
