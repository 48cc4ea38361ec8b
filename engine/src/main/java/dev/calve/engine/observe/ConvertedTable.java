package dev.calve.engine.observe;

import dev.calve.catalog.api.Entry;
import dev.calve.catalog.api.SourceCatalog;
import dev.calve.catalog.commit.Pointer;
import dev.calve.core.job.StagedMetadata;
import dev.calve.core.status.Plan;
import dev.calve.core.table.TableName;
import dev.calve.engine.record.Build;
import dev.calve.engine.record.CalveProperties;
import dev.calve.engine.record.MigrationRecord;
import dev.calve.storage.LiveFiles;
import dev.calve.storage.Storage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/**
 * A table that calve has cut over, at one commit.
 *
 * @param cutover the build with which it became Iceberg
 * @param build the last build that it has taken in
 */
public record ConvertedTable(
    MigrationRecord record, Entry entry, TableMetadata metadata, Build cutover, Build build) {

  public static ConvertedTable load(Storage storage, MigrationRecord record, Entry entry) {
    TableMetadata metadata =
        TableMetadataParser.read(storage.io(), CalveProperties.metadataLocation(entry.table()));
    return new ConvertedTable(
        record,
        entry,
        metadata,
        record.attempts().named(CalveProperties.CUTOVER, entry.table().properties()),
        record.attempts().named(CalveProperties.BUILD, metadata.properties()));
  }

  /**
   * The same table at its latest commit. Throws {@link CommitFailedException} if its name now means
   * another.
   */
  public ConvertedTable reloaded(SourceCatalog catalog, Storage storage) {
    return catalog
        .find(name())
        .filter(
            now ->
                CalveProperties.converted(now.table())
                    && now.table().properties().containsKey(Pointer.CURRENT)
                    && cutover.id().equals(now.table().properties().get(CalveProperties.CUTOVER)))
        .map(now -> load(storage, record, now))
        .orElseThrow(
            () ->
                new CommitFailedException(
                    "The catalog entry of %s was changed by someone else.", name()));
  }

  public TableName name() {
    return entry.table().name();
  }

  public boolean finalized() {
    return metadata.properties().containsKey(CalveProperties.FINALIZED);
  }

  /** Views that were created after this were made for the Iceberg table. */
  public Instant convertedAt() {
    return record.journal().convertedAt().orElse(Instant.MAX);
  }

  /** Whether every file was copied, so that it needs its old folders only to roll back. */
  public boolean ownsItsFiles() {
    return cutover.options().rewriteAll();
  }

  public boolean gcEnabled() {
    return metadata.propertyAsBoolean(TableProperties.GC_ENABLED, true);
  }

  /** Whether all its data files are Hive's own, as nothing was rewritten or written since. */
  boolean onlyReferences() {
    Snapshot current = metadata.currentSnapshot();
    return build.plan().filesToRewrite() == 0
        && current != null
        && current.snapshotId() == build.staged().snapshotId();
  }

  /**
   * The commits on the main branch that are not calve's own imports, newest first. A return to an
   * older snapshot counts as one.
   */
  public List<Snapshot> writes() {
    List<Snapshot> history = history(metadata.currentSnapshot());
    List<Snapshot> writes = history.stream().filter(snapshot -> !isImport(snapshot)).toList();
    return writes.isEmpty()
            && !history.isEmpty()
            && history.get(0).sequenceNumber() != metadata.lastSequenceNumber()
        ? history.subList(0, 1)
        : writes;
  }

  /** Whether it was a full ACID table, and its rows have changed, which a rollback cannot keep. */
  public boolean outgrewAcid() {
    return build.capture().entry().table().fullAcid()
        && writes().stream().anyMatch(write -> !DataOperations.REPLACE.equals(write.operation()));
  }

  /**
   * Iceberg's maintenance may have deleted the build's metadata, but it usually keeps old schemas.
   */
  public Optional<Schema> convertedSchema(Storage storage) {
    if (storage.stat(build.staged().metadata()).isPresent()) {
      return Optional.of(build.metadata(storage).schema());
    }
    List<String> names = build.plan().columns().stream().map(Plan.ColumnPlan::name).toList();
    return metadata.schemas().stream()
        .filter(
            schema -> schema.columns().stream().map(Types.NestedField::name).toList().equals(names))
        .findFirst();
  }

  /** A snapshot and its ancestors, newest first. */
  public List<Snapshot> history(@Nullable Snapshot head) {
    List<Snapshot> history = new ArrayList<>();
    if (head != null) {
      SnapshotUtil.ancestorsOf(head.snapshotId(), metadata::snapshot).forEach(history::add);
    }
    return history;
  }

  /** Whether a snapshot only took in what Hive's own files hold. */
  static boolean isImport(Snapshot snapshot) {
    return snapshot.summary().containsKey(StagedMetadata.SUMMARY_MARK);
  }

  /** Visits each live data file with its delete files. */
  public void eachFile(Storage storage, Consumer<FileScanTask> visitor) {
    new LiveFiles(metadata, storage.io()).plan(visitor);
  }
}
