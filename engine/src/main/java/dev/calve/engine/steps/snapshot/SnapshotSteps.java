package dev.calve.engine.steps.snapshot;

import dev.calve.catalog.api.SourceCatalog;
import dev.calve.catalog.commit.Pointer;
import dev.calve.core.evolve.Evolution;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.request.Action;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.schema.Source;
import dev.calve.core.table.TableName;
import dev.calve.engine.api.BlockedException;
import dev.calve.engine.evolve.Evolver;
import dev.calve.engine.observe.Observed;
import dev.calve.engine.observe.SnapshotTable;
import dev.calve.engine.record.Build;
import dev.calve.engine.record.CalveProperties;
import dev.calve.engine.record.MigrationRecord;
import dev.calve.engine.source.Listing;
import dev.calve.engine.source.Partitions;
import dev.calve.engine.steps.CommitGate;
import dev.calve.engine.steps.Outcome;
import dev.calve.engine.steps.convert.Importer;
import dev.calve.engine.steps.convert.Preflight;
import dev.calve.engine.steps.convert.Replay;
import dev.calve.engine.steps.move.Destination;
import dev.calve.storage.InMemoryOperations;
import dev.calve.storage.Storage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;

/** Makes a Hive table's snapshot, and keeps it current. The Hive entry is never changed. */
public record SnapshotSteps(
    SourceCatalog catalog,
    CommitGate gate,
    Storage storage,
    Preflight preflight,
    Importer importer,
    Evolver evolver,
    Destination destination) {

  public Outcome create(Observed table, Request request) {
    List<Finding> findings = preflight.prepare(table, request);
    TableName name = request.lifecycle().snapshotName(table.name());
    String target = request.options().target();
    if (SnapshotTable.find(catalog, target, name).isPresent()) {
      throw BlockedException.by(
          Code.NAME_TAKEN,
          "There is already a table %s.".formatted(name),
          "Give the snapshot another name with --as.");
    }
    String layout = request.evolution() == null ? null : request.evolution().partitionBy();
    if (layout != null && !request.options().allowRewrite()) {
      throw BlockedException.by(
          Code.CHANGE_NEEDS_REWRITE,
          "A snapshot in a new layout is a full copy of the table.",
          "Ask again with --allow-rewrite.");
    }
    MigrationRecord record = table.record();
    Build build =
        importer.fromHive(
            record, table.entry(), record.resumable().orElse(null), request.options(), findings);
    TableMetadata staged = build.metadata(storage);
    if (layout != null) {
      repartition(
          name, new InMemoryOperations(staged, storage.io()), layout, request.options(), true);
    }
    Map<String, String> parameters =
        new HashMap<>(
            Map.of(
                CalveProperties.RECORD,
                record.location().records(),
                CalveProperties.SNAPSHOT_OF,
                table.name().toString()));
    if (target != null) {
      destination.require(target, name, record, staged, request.options());
      parameters.put(Pointer.TARGET, target);
    }
    // The journal comes first, so that a crash or a cut-over meets no snapshot that the record does
    // not know.
    record.journal().snapshotBuilt(name, layout, target, build.plan().files());
    requireStillHive(table, () -> {});
    gate.register(name, table.entry().table().owner(), staged, parameters);
    requireStillHive(
        table, () -> SnapshotTable.find(catalog, target, name).ifPresent(gate::unregister));
    if (layout != null) {
      keepLayout(reload(table), request.options());
    }
    return Outcome.done();
  }

  /**
   * A cut-over drops the snapshot that it finds, and cannot find one that is registered after it.
   */
  private void requireStillHive(Observed table, Runnable otherwise) {
    try {
      if (catalog.find(table.name()).filter(now -> now.table().iceberg()).isPresent()) {
        throw new CommitFailedException("%s was converted meanwhile.", table.name());
      }
      table.record().journal().requireCurrent();
    } catch (CommitFailedException converted) {
      otherwise.run();
      throw converted;
    }
  }

  public Outcome sync(Observed table, Request request) {
    return sync(
            table,
            table.snapshot().orElseThrow(),
            request.options(),
            preflight.prepare(table, request))
        ? Outcome.done()
        : Outcome.done("The snapshot is current: nothing to do.");
  }

  /** Brings the snapshot to exactly the Hive table's rows, discarding what was written to it. */
  public SnapshotTable syncForCutOver(Observed table, Request request, List<Finding> findings) {
    SnapshotTable snapshot = reload(table);
    if (snapshot.written(storage)) {
      reset(snapshot, snapshot.build(), request.options());
    }
    sync(table, reload(table), request.options(), findings);
    SnapshotTable current = reload(table);
    if (current.written(storage)) {
      throw new CommitFailedException("The snapshot %s was written to.", current.name());
    }
    return current;
  }

  private SnapshotTable reload(Observed table) {
    return SnapshotTable.find(catalog, storage, table.record(), table.name())
        .orElseThrow(
            () -> new CommitFailedException("The snapshot of %s was dropped.", table.name()));
  }

  /** Returns whether the Hive table had changed. */
  private boolean sync(
      Observed table, SnapshotTable snapshot, Options options, List<Finding> findings) {
    Build base = snapshot.build();
    Source source = Source.of(table.entry().table());
    boolean sameDefinition = base.capture().entry().version().equals(table.entry().version());
    boolean current =
        sameDefinition
            && (base.options().rewriteAll() || !options.rewriteAll())
            && Listing.of(storage, source, Partitions.of(catalog, storage, source)).matches(base);
    if (!current) {
      Build next =
          importer.fromHive(
              table.record(), table.entry(), base, base.continuing(options), findings);
      // A REST catalog may be unable to replace a table in one step, but takes any commit.
      if ((snapshot.pristine(storage) && Pointer.target(snapshot.entry()).isEmpty())
          || !sameDefinition
          || !base.id().equals(next.parent())
          || !replayed(snapshot, next)) {
        reset(snapshot, next, options);
      }
      table
          .record()
          .journal()
          .snapshotted(
              "Synced %s: %s.".formatted(snapshot.name(), next.change()),
              snapshot.name(),
              snapshot.layout());
      // Only a snapshot in a new layout is cut over with one of its own builds.
      if (snapshot.layout() == null) {
        table.record().attempts().replaced(base);
      }
    }
    keepLayout(snapshot, options);
    return !current;
  }

  /** False if Hive has removed a file whose rows now lie elsewhere in the snapshot. */
  private boolean replayed(SnapshotTable snapshot, Build next) {
    try {
      new Replay(storage, gate.reopen(snapshot.entry()), snapshot.build(), next)
          .commit(true, snapshot.metadata());
      return true;
    } catch (BlockedException moved) {
      return false;
    }
  }

  /** Makes the snapshot a build's metadata again, and nothing else. */
  private void reset(SnapshotTable snapshot, Build build, Options options) {
    snapshot.requireUnwritten(storage, options);

    // Readers that hold the table open refuse one whose identity has changed.
    gate.replace(
        snapshot.entry(),
        TableMetadata.buildFrom(build.metadata(storage))
            .assignUUID(snapshot.metadata().uuid())
            .withMetadataLocation(null)
            .build());
  }

  /** Copies the files that a sync referenced into the snapshot's own layout, if it has one. */
  private void keepLayout(SnapshotTable snapshot, Options options) {
    if (snapshot.layout() != null) {
      repartition(
          snapshot.name(), gate.reopen(snapshot.entry()), snapshot.layout(), options, false);
    }
  }

  private void repartition(
      TableName name, TableOperations table, String layout, Options options, boolean dryRun) {
    evolver.run(
        table,
        new Request(name, Action.EVOLVE, options, dryRun).withEvolution(Evolution.ofLayout(layout)),
        Evolver.Conditions.NONE);
  }
}
