package dev.calve.engine.steps;

import dev.calve.catalog.api.Entry;
import dev.calve.catalog.commit.Pointer;
import dev.calve.core.job.StagedMetadata;
import dev.calve.core.table.HiveTable;
import dev.calve.engine.record.Build;
import dev.calve.engine.record.CalveProperties;
import dev.calve.engine.record.MigrationRecord;
import dev.calve.engine.views.ViewMender;
import dev.calve.storage.Storage;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;

/** The one guarded update that makes a Hive entry Iceberg. */
public record Swap(CommitGate gate, Storage storage, ViewMender views) {

  /** The swap of a conversion. */
  public void cutOver(MigrationRecord record, Entry entry, Build build, TableMetadata metadata) {
    gate.checkCutOver();
    views.mend(entry.table().name(), record.location(), build, Instant.MAX);
    // A conversion and a rollback by someone else leave the entry's version as it was.
    record.journal().requireCurrent();
    point(record, entry, build, metadata);
  }

  /** Marks metadata as a conversion's, and points the entry at it. */
  public void point(MigrationRecord record, Entry entry, Build build, TableMetadata metadata) {
    Map<String, String> parameters = CalveProperties.ofConversion(record.location(), build);
    Map<String, String> properties = new HashMap<>(parameters);
    properties.putAll(gate.fenceProperties());
    String folder = record.attempts().output(build.id(), Map.of()).metadataFolder();
    String location =
        "%s/%05d-%s.metadata.json"
            .formatted(folder, metadata.previousFiles().size() + 1, UUID.randomUUID());
    TableMetadata.Builder marked = TableMetadata.buildFrom(metadata).setProperties(properties);
    if (!metadata.properties().containsKey(CalveProperties.CUTOVER)) {
      marked.setRef(
          StagedMetadata.TAG,
          SnapshotRef.tagBuilder(metadata.currentSnapshot().snapshotId()).build());
    }
    TableMetadata staged = marked.build();
    TableMetadataParser.overwrite(staged, storage.io().newOutputFile(location));
    gate.cutOver(
        entry,
        TableMetadata.buildFrom(staged).discardChanges().withMetadataLocation(location).build(),
        parameters);
  }

  /**
   * Points the entry to the REST catalog that has the table, without ever naming a metadata file.
   */
  public void pointAway(MigrationRecord record, Entry entry, Build cutover, HiveTable there) {
    String metadata = CalveProperties.metadataLocation(there);
    Map<String, String> parameters =
        new HashMap<>(CalveProperties.ofConversion(record.location(), cutover));
    parameters.putAll(
        Map.of(Pointer.TARGET, Pointer.target(there).orElseThrow(), Pointer.IN_TRANSIT, metadata));
    gate.cutOver(
        entry,
        TableMetadata.buildFrom(TableMetadataParser.read(storage.io(), metadata))
            .withMetadataLocation(Pointer.NOWHERE)
            .build(),
        parameters);
  }
}
