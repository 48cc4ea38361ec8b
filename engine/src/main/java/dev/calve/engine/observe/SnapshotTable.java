package dev.calve.engine.observe;

import dev.calve.catalog.api.Entry;
import dev.calve.catalog.api.SourceCatalog;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.finding.Severity;
import dev.calve.core.request.Options;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.TableName;
import dev.calve.engine.api.BlockedException;
import dev.calve.engine.record.Build;
import dev.calve.engine.record.CalveProperties;
import dev.calve.engine.record.JournalState;
import dev.calve.engine.record.MigrationRecord;
import dev.calve.storage.Storage;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.jspecify.annotations.Nullable;

/**
 * A Hive table's Iceberg snapshot, at one commit.
 *
 * @param layout the partition spec that it is kept in, if not the Hive table's
 * @param build the last build that it has taken in
 */
public record SnapshotTable(
    HiveTable entry, @Nullable String layout, TableMetadata metadata, Build build) {

  public static Optional<SnapshotTable> find(
      SourceCatalog catalog, Storage storage, MigrationRecord record, TableName source) {
    return entry(catalog, record, source)
        .map(
            entry -> {
              TableMetadata metadata =
                  TableMetadataParser.read(storage.io(), CalveProperties.metadataLocation(entry));
              return new SnapshotTable(
                  entry,
                  record.journal().state().layout(),
                  metadata,
                  record.attempts().named(CalveProperties.BUILD, metadata.properties()));
            });
  }

  /**
   * The entry of the snapshot that the journal names, unless it was dropped or the name now means
   * another table.
   */
  public static Optional<HiveTable> entry(
      SourceCatalog catalog, MigrationRecord record, TableName source) {
    JournalState state = record.journal().state();
    return Optional.ofNullable(state.snapshot())
        .flatMap(name -> find(catalog, state.snapshotIn(), name))
        .filter(table -> CalveProperties.isSnapshotOf(table, source));
  }

  /** Whatever has a name in a REST catalog, or without one in the Hive table's. */
  public static Optional<HiveTable> find(
      SourceCatalog catalog, @Nullable String target, TableName name) {
    return (target == null ? catalog.find(name) : catalog.findIn(target, name)).map(Entry::table);
  }

  public TableName name() {
    return entry.name();
  }

  /**
   * Whether anyone but calve has changed its rows, columns or partitioning. A compaction changes
   * none.
   */
  public boolean written(Storage storage) {
    TableMetadata staged = build.metadata(storage);
    Snapshot current = metadata.currentSnapshot();
    return current == null
        || current.sequenceNumber() != metadata.lastSequenceNumber()
        || (layout == null && !metadata.spec().equals(staged.spec()))
        || !metadata.schema().sameSchema(staged.schema())
        || metadata.snapshots().stream()
            .anyMatch(
                snapshot ->
                    !ConvertedTable.isImport(snapshot)
                        && !DataOperations.REPLACE.equals(snapshot.operation()));
  }

  /** Whether it is still the very metadata that its build staged. */
  public boolean pristine(Storage storage) {
    return !written(storage)
        && metadata.currentSnapshot().snapshotId() == build.staged().snapshotId()
        && metadata.specs().size() == 1;
  }

  Finding writtenFinding(Severity severity) {
    return new Finding(
        Code.SNAPSHOT_WRITTEN,
        severity,
        "The snapshot %s was written to or altered, and the Hive table has none of that."
            .formatted(name()),
        "Copy out what should be kept, then accept SNAPSHOT_WRITTEN to discard the rest.");
  }

  public void requireUnwritten(Storage storage, Options options) {
    if (written(storage)) {
      BlockedException.unlessAccepted(List.of(writtenFinding(Severity.BLOCKER)), options);
    }
  }
}
