package dev.calve.engine.snapshot;

import dev.calve.catalog.Entry;
import dev.calve.core.Units;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.schema.Source;
import dev.calve.core.status.Phase;
import dev.calve.core.table.TableName;
import dev.calve.engine.Blocked;
import dev.calve.engine.Work;
import dev.calve.engine.convert.Importer;
import dev.calve.engine.cutover.Replay;
import dev.calve.engine.listing.Listing;
import dev.calve.engine.listing.Partitions;
import dev.calve.engine.record.Build;
import dev.calve.engine.record.Marks;
import dev.calve.engine.record.MigrationRecord;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.TableMetadata;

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
    String resume = record.journal().standing().resume();
    Build build =
        importer.fromHive(
            entry,
            resume == null ? null : record.attempts().build(resume),
            work.options(),
            preflight);
    // Noted first, so that a crash leaves no snapshot that the record does not know.
    record
        .journal()
        .add(
            Phase.SHADOWING,
            "Built the snapshot %s from %s."
                .formatted(name, Units.count(build.plan().files(), "file")),
            standing -> standing.shadowedBy(name));
    work.catalog()
        .register(
            name,
            entry.table().owner(),
            Replay.mirror(work.storage(), build),
            Map.of(
                Marks.RECORD, record.home().records(), Marks.SNAPSHOT_OF, work.table().toString()));
  }

  /** Returns whether there was anything to do. */
  public boolean sync(Shadow shadow, List<Finding> preflight) {
    Build base = shadow.build();
    Source source = Source.of(entry.table());
    boolean sameDefinition = base.capture().entry().version().equals(entry.version());
    if (sameDefinition
        && Listing.of(work.storage(), source, Partitions.of(work.catalog(), work.storage(), source))
            .matches(base.mirror())) {
      return false;
    }
    boolean written = shadow.written();
    if (written && !sameDefinition) {
      shadow.requireUnwritten(work.options());
    }
    Build next =
        importer.fromHive(
            entry, base, Importer.continuing(base.options(), work.options()), preflight);
    if (written && base.id().equals(next.parent()) && sameDefinition) {
      new Replay(work.storage(), shadow.operations(), base, next).commit(false);
    } else {
      shadow.requireUnwritten(work.options());
      TableMetadata mirror = Replay.mirror(work.storage(), next);
      // Readers that hold the table open refuse one whose identity has changed.
      shadow
          .operations()
          .commit(
              shadow.metadata(),
              TableMetadata.buildFrom(mirror)
                  .assignUUID(shadow.metadata().uuid())
                  .withMetadataLocation(null)
                  .build());
    }
    record
        .journal()
        .add(
            Phase.SHADOWING,
            "Synced %s: %s.".formatted(shadow.name(), next.change()),
            standing -> standing.shadowedBy(shadow.name()));
    return true;
  }
}
