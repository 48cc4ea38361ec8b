package dev.calve.engine;

import dev.calve.catalog.Catalog;
import dev.calve.catalog.Entry;
import dev.calve.core.request.Action;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.schema.Source;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.TableName;
import dev.calve.core.table.TablePattern;
import dev.calve.engine.lifecycle.Actions;
import dev.calve.engine.listing.Listing;
import dev.calve.engine.listing.Partitions;
import dev.calve.engine.record.MigrationRecord;
import dev.calve.engine.runner.JobClient;
import dev.calve.storage.Storage;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** The engine: one catalog, its storage and a Spark worker, shared by all requests. */
record Coordinator(EngineSettings settings, Catalog catalog, Storage storage, JobClient jobs)
    implements Engine {

  @Override
  public List<TableName> resolve(TablePattern pattern) {
    Optional<TableName> exact = pattern.exact();
    if (exact.isPresent()) {
      Work work = work(Request.of(exact.get(), Action.ASSESS, Options.DEFAULTS), Observer.NONE);
      if (catalog.find(exact.get()).isEmpty() && MigrationRecord.ofDropped(work).isEmpty()) {
        throw Work.noSuchTable(exact.get());
      }
      return List.of(exact.get());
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
    return new Actions(work(Request.of(table, Action.ASSESS, options), Observer.NONE)).status();
  }

  @Override
  public Instant lastWrite(TableName table) {
    HiveTable entry = describe(table).orElseThrow(() -> Work.noSuchTable(table));
    AtomicLong seconds = new AtomicLong(ddlTime(entry.properties()));
    Source source = Source.of(entry);
    if (entry.view() || entry.iceberg() || source.location().isEmpty()) {
      return Instant.ofEpochSecond(seconds.get());
    }
    Listing listing =
        Listing.of(
            storage,
            source,
            pages ->
                Partitions.of(catalog, storage, source)
                    .pages(
                        page -> {
                          page.forEach(
                              partition ->
                                  seconds.accumulateAndGet(
                                      ddlTime(partition.properties()), Math::max));
                          pages.accept(page);
                        }));
    long staged = listing.staging() == null ? 0 : listing.staging().modifiedMillis();
    return Collections.max(
        List.of(
            Instant.ofEpochSecond(seconds.get()),
            listing.lastWrite(),
            Instant.ofEpochMilli(staged)));
  }

  private static long ddlTime(Map<String, String> properties) {
    String seconds = properties.getOrDefault("transient_lastDdlTime", "");
    return seconds.matches("\\d{1,10}") ? Long.parseLong(seconds) : 0;
  }

  @Override
  public TableStatus run(Request request, Observer observer) {
    return new Actions(work(request, observer)).run();
  }

  private Work work(Request request, Observer observer) {
    return new Work(settings, catalog, storage, jobs, request, observer);
  }

  @Override
  public void close() {
    try (storage;
        catalog) {
      jobs.close();
    }
  }
}
