package dev.calve.engine.steps.cutover;

import dev.calve.catalog.api.SourceCatalog;
import dev.calve.core.Units;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.schema.Source;
import dev.calve.engine.api.BlockedException;
import dev.calve.engine.observe.Observed;
import dev.calve.engine.observe.SnapshotTable;
import dev.calve.engine.record.Build;
import dev.calve.engine.record.MigrationRecord;
import dev.calve.engine.source.Drift;
import dev.calve.engine.source.Partitions;
import dev.calve.engine.steps.Outcome;
import dev.calve.engine.steps.Swap;
import dev.calve.engine.steps.convert.Importer;
import dev.calve.engine.steps.convert.Preflight;
import dev.calve.engine.steps.move.Destination;
import dev.calve.engine.steps.snapshot.SnapshotSteps;
import dev.calve.storage.Storage;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.iceberg.TableMetadata;

/**
 * Converts a Hive table under its own name: build aside, catch up, swap. {@link Completion}
 * follows.
 */
public record Migration(
    SourceCatalog catalog,
    Storage storage,
    Preflight preflight,
    Importer importer,
    SnapshotSteps snapshots,
    WriterWait writers,
    Swap swap,
    Destination destination) {
  /**
   * Catching up with appends stops after this, so that a writer that never pauses cannot starve the
   * swap.
   */
  private static final int ROUNDS_FOR_APPENDS = 2;

  private static final int ROUNDS_FOR_DELETES = 8;

  public Outcome run(Observed table, Request request) {
    List<Finding> findings = preflight.prepare(table, request);
    Optional<SnapshotTable> snapshot = table.snapshot();
    snapshot.ifPresent(found -> found.requireUnwritten(storage, request.options()));
    if (snapshot.isPresent() && snapshot.get().layout() != null) {
      cutOverCopy(table, request, findings);
      return new Outcome.Continue(request);
    }
    MigrationRecord record = table.record();
    Optional<Build> earlier = snapshot.map(SnapshotTable::build).or(record::resumable);
    Options options =
        snapshot
            .map(found -> found.build().continuing(request.options()))
            .orElse(request.options());
    record.journal().converting("Began to convert.", record.journal().state().resume());
    Build first = importer.fromHive(record, table.entry(), earlier.orElse(null), options, findings);
    requireWelcome(table, () -> first.metadata(storage), options);
    Build build = caughtUp(table, first, request, findings);
    SnapshotTable.find(catalog, storage, record, table.name())
        .ifPresent(found -> found.requireUnwritten(storage, request.options()));
    swap.cutOver(record, table.entry(), build, build.metadata(storage));
    return new Outcome.Continue(request);
  }

  /**
   * A snapshot in a new layout is a copy, so its own metadata is cut over, rather than a build's.
   */
  private void cutOverCopy(Observed table, Request request, List<Finding> findings) {
    Source source = Source.of(table.entry().table());
    writers.listWhenQuiet(
        source,
        Partitions.of(catalog, storage, source),
        table.snapshot().orElseThrow().build().plan(),
        writers.deadline(),
        request.options());
    SnapshotTable current = snapshots.syncForCutOver(table, request, findings);
    requireWelcome(table, current::metadata, current.build().continuing(request.options()));
    swap.cutOver(table.record(), table.entry(), current.build(), current.metadata());
  }

  private void requireWelcome(Observed table, Supplier<TableMetadata> metadata, Options options) {
    if (options.target() != null) {
      destination.require(options.target(), table.name(), table.record(), metadata.get(), options);
    }
  }

  private Build caughtUp(Observed table, Build first, Request request, List<Finding> findings) {
    Source source = Source.of(table.entry().table());
    Partitions partitions = Partitions.of(catalog, storage, source);
    Instant deadline = writers.deadline();
    Build build = first;
    for (int round = 1; ; round++) {
      table
          .record()
          .journal()
          .converting(
              "Built and verified %s.".formatted(Units.count(build.plan().files(), "file")),
              build.id());
      if (writers
          .listWhenQuiet(source, partitions, build.plan(), deadline, request.options())
          .matches(build)) {
        return build;
      }
      // New files are taken in right after the swap. A deleted one would break readers meanwhile.
      if (round > ROUNDS_FOR_APPENDS && !Drift.of(storage, source, partitions, build).lostAny()) {
        return build;
      }
      if (round > ROUNDS_FOR_DELETES) {
        throw BlockedException.by(
            Code.WRITER_ACTIVE,
            "A writer keeps replacing files faster than they can be verified.",
            "Ask again between two of its runs.");
      }
      build = importer.fromHive(table.record(), table.entry(), build, build.options(), findings);
    }
  }
}
