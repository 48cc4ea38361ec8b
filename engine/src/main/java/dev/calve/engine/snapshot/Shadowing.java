package dev.calve.engine.snapshot;

import dev.calve.catalog.Entry;
import dev.calve.core.Units;
import dev.calve.core.evolve.Evolution;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.request.Action;
import dev.calve.core.request.Request;
import dev.calve.core.schema.Source;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.engine.Blocked;
import dev.calve.engine.Observer;
import dev.calve.engine.Work;
import dev.calve.engine.convert.Importer;
import dev.calve.engine.cutover.Detached;
import dev.calve.engine.cutover.Replay;
import dev.calve.engine.evolve.Evolver;
import dev.calve.engine.listing.Listing;
import dev.calve.engine.listing.Partitions;
import dev.calve.engine.record.Build;
import dev.calve.engine.record.Marks;
import dev.calve.engine.record.MigrationRecord;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;

/** Makes a Hive table's snapshot, and keeps it current. The Hive entry is never changed. */
public final class Shadowing {
  private final Work work;
  private final Entry entry;
  private final MigrationRecord record;
  private final Importer importer;

  public Shadowing(Work work, Entry entry, MigrationRecord record) {
    this.work = work;
    this.entry = entry;
    this.record = record;
    this.importer = new Importer(work, record);
  }

  public void create(List<Finding> preflight) {
    TableName name = work.request().lifecycle().snapshotName(work.table());
    if (work.catalog().find(name).isPresent()) {
      throw Blocked.by(
          Code.NAME_TAKEN,
          "There is already a table %s.".formatted(name),
          "Give the snapshot another name with --as.");
    }
    String layout =
        work.request().evolution() == null ? null : work.request().evolution().partitionBy();
    if (layout != null && !work.options().allowRewrite()) {
      throw Blocked.by(
          Code.CHANGE_NEEDS_REWRITE,
          "A snapshot in a new layout is a full copy of the table.",
          "Ask again with --allow-rewrite.");
    }

    Build build =
        importer.fromHive(entry, record.resumable().orElse(null), work.options(), preflight);
    TableMetadata mirror = Replay.mirror(work.storage(), build);
    if (layout != null) {
      lay(name, new Detached(work.catalog().operations(name), mirror), layout, true);
    }
    // Noted first, so that a crash leaves no snapshot that the record does not know.
    record
        .journal()
        .add(
            Phase.SHADOWING,
            "Built the snapshot %s from %s."
                .formatted(name, Units.count(build.plan().files(), "file")),
            standing -> standing.shadowedBy(name, layout));
    work.catalog()
        .register(
            name,
            entry.table().owner(),
            mirror,
            Map.of(
                Marks.RECORD, record.home().records(), Marks.SNAPSHOT_OF, work.table().toString()));
    keepLayout(name);
  }

  /** Returns whether the Hive table had changed. */
  public boolean sync(Shadow shadow, List<Finding> preflight) {
    Build base = shadow.build();
    Source source = Source.of(entry.table());
    boolean sameDefinition = base.capture().entry().version().equals(entry.version());
    boolean current =
        sameDefinition
            && Listing.of(
                    work.storage(), source, Partitions.of(work.catalog(), work.storage(), source))
                .matches(base.mirror());
    if (!current) {
      Build next =
          importer.fromHive(
              entry, base, Importer.continuing(base.options(), work.options()), preflight);
      if (shadow.pristine()
          || !sameDefinition
          || !base.id().equals(next.parent())
          || !replayed(shadow, next)) {
        reset(shadow, next);
      }
      record
          .journal()
          .add(
              Phase.SHADOWING,
              "Synced %s: %s.".formatted(shadow.name(), next.change()),
              standing -> standing.shadowedBy(shadow.name(), standing.layout()));
    }
    keepLayout(shadow.name());
    return !current;
  }

  /** False if Hive has removed a file whose rows now lie elsewhere in the snapshot. */
  private boolean replayed(Shadow shadow, Build next) {
    try {
      new Replay(work.storage(), shadow.operations(), shadow.build(), next).commit(true);
      return true;
    } catch (Blocked moved) {
      return false;
    }
  }

  /** Makes the snapshot a build's metadata again, and nothing else. */
  public void reset(Shadow shadow, Build build) {
    shadow.requireUnwritten(work.options());
    // Readers that hold the table open refuse one whose identity has changed.
    shadow
        .operations()
        .commit(
            shadow.metadata(),
            TableMetadata.buildFrom(Replay.mirror(work.storage(), build))
                .assignUUID(shadow.metadata().uuid())
                .withMetadataLocation(null)
                .build());
  }

  /** Copies the files that a sync referenced into the snapshot's own layout, if it has one. */
  private void keepLayout(TableName name) {
    String layout = record.journal().standing().layout();
    if (layout != null) {
      lay(name, work.catalog().operations(name), layout, false);
    }
  }

  private void lay(TableName name, TableOperations table, String layout, boolean dryRun) {

    Request request =
        new Request(name, Action.EVOLVE, work.options(), dryRun)
            .withEvolution(Evolution.ofLayout(layout));
    TableStatus before =
        TableStatus.of(work.settings().catalogName(), entry.table(), Instant.now());
    Blocked.unlessAccepted(
        Evolver.run(work.on(request, Observer.NONE), table, before).findings(), work.options());
  }
}
