package dev.calve.engine.observe;

import dev.calve.catalog.api.Entry;
import dev.calve.catalog.api.SourceCatalog;
import dev.calve.catalog.commit.Pointer;
import dev.calve.core.lifecycle.StateFindings;
import dev.calve.core.lifecycle.TableState;
import dev.calve.core.request.Options;
import dev.calve.core.status.MirrorStatus;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.TableName;
import dev.calve.engine.record.CalveProperties;
import dev.calve.engine.record.JournalEntry;
import dev.calve.engine.record.JournalState;
import dev.calve.engine.record.MigrationRecord;
import dev.calve.engine.record.RollbackClaim;
import dev.calve.storage.Storage;
import java.time.Clock;
import java.util.Objects;
import java.util.Optional;

/**
 * Derives a table's state from the catalog and its record, so that every coordinator agrees. It
 * lists no data files of a healthy table.
 */
public record TableReader(SourceCatalog catalog, Storage storage, Clock clock) {
  private static final int READINGS = 5;

  public Observed read(TableName name, Options options) {
    Optional<Entry> entry = catalog.find(name);
    for (int reading = 1; ; reading++) {
      Observed table =
          entry
              .map(
                  found -> found.table().iceberg() ? iceberg(found, options) : hive(found, options))
              .orElseGet(() -> dropped(name, options));
      if (reading == READINGS || !disagree(table.state())) {
        return table;
      }
      // Another coordinator may have swapped the entry between the two reads.
      Optional<Entry> again = catalog.find(name);
      if (again.map(Entry::version).equals(entry.map(Entry::version))) {
        return table;
      }
      entry = again;
    }
  }

  /**
   * Whether an observed entry has since changed its format, its Hive definition or its conversion.
   */
  public boolean replaced(Observed table) {
    return !catalog
        .find(table.name())
        .map(TableReader::identity)
        .equals(table.foundEntry().map(TableReader::identity));
  }

  private static String identity(Entry entry) {
    return entry.table().iceberg()
        ? entry.table().properties().getOrDefault(CalveProperties.CUTOVER, "")
            + Pointer.target(entry.table()).orElse("")
        : entry.version();
  }

  /** Whether a state says that the entry and the record disagree. */
  private static boolean disagree(TableState state) {
    return state instanceof TableState.Swapped
        || state instanceof TableState.Away
        || state instanceof TableState.RollingBack
        || state instanceof TableState.Restored
        || state instanceof TableState.Reverted
        || state instanceof TableState.Dropped
        || state instanceof TableState.MetadataLost;
  }

  private Observed dropped(TableName name, Options options) {
    MigrationRecord record =
        new RecordFinder(catalog, storage, clock)
            .ofDropped(name, options)
            .filter(found -> !rolledBackAsAnother(found, name))
            .orElseThrow(() -> Observed.noSuchTable(name));
    return new Observed(
        name,
        new TableState.Dropped(),
        Optional.empty(),
        Optional.of(record),
        Optional.empty(),
        Optional.empty());
  }

  private Observed iceberg(Entry entry, Options options) {
    HiveTable table = entry.table();
    Optional<MigrationRecord> record =
        CalveProperties.converted(table)
            ? new RecordFinder(catalog, storage, clock).of(table, options)
            : Optional.empty();
    if (record.isPresent()
        && Pointer.target(table).isPresent()
        && !table.properties().containsKey(Pointer.CURRENT)) {
      return new Observed(
          table.name(),
          new TableState.Away(!table.properties().containsKey(Pointer.IN_TRANSIT)),
          Optional.of(entry),
          record,
          Optional.empty(),
          Optional.empty());
    }
    Optional<ConvertedTable> converted =
        record
            .filter(found -> storage.stat(CalveProperties.metadataLocation(table)).isPresent())
            .map(found -> ConvertedTable.load(storage, found, entry));
    TableState state =
        record
            .map(found -> icebergState(table, found, converted))
            .orElseGet(
                () ->
                    new TableState.OtherIceberg(
                        table.properties().get(CalveProperties.SNAPSHOT_OF)));
    return new Observed(
        table.name(), state, Optional.of(entry), record, Optional.empty(), converted);
  }

  private TableState icebergState(
      HiveTable table, MigrationRecord record, Optional<ConvertedTable> converted) {
    JournalState journal = record.journal().state();
    boolean journaled =
        Objects.equals(journal.cutover(), table.properties().get(CalveProperties.CUTOVER));
    RollbackClaim claim = journal.rollback();
    if (journaled && claim != null) {
      boolean overtaken = !claim.metadata().equals(CalveProperties.metadataLocation(table));
      if (!overtaken || converted.isPresent()) {
        return new TableState.RollingBack(overtaken, claim.toCutover());
      }
    }
    if (converted.isEmpty()) {
      return new TableState.MetadataLost(
          table.properties().containsKey(CalveProperties.FINALIZED)
              || record.journal().finalized());
    }
    if (converted.get().finalized()) {
      return journaled ? new TableState.Finalizing() : new TableState.Finalized();
    }
    return journaled
        ? new TableState.Converted(HiveDefinition.canHold(storage, converted.get()))
        : new TableState.Swapped();
  }

  private Observed hive(Entry entry, Options options) {
    TableName name = entry.table().name();
    String mirrored = entry.table().properties().get(MirrorStatus.MIRROR_OF);
    if (mirrored != null) {
      return new Observed(
          name,
          new TableState.Mirror(mirrored),
          Optional.of(entry),
          Optional.empty(),
          Optional.empty(),
          Optional.empty());
    }
    Optional<MigrationRecord> record =
        new RecordFinder(catalog, storage, clock).of(entry.table(), options);
    Optional<SnapshotTable> snapshot =
        record.flatMap(found -> SnapshotTable.find(catalog, storage, found, name));
    TableState state =
        record
            .filter(MigrationRecord::exists)
            .map(found -> hiveState(entry, found, snapshot.isPresent()))
            .orElseGet(TableState.Hive::new);
    return new Observed(name, state, Optional.of(entry), record, snapshot, Optional.empty());
  }

  private TableState hiveState(Entry entry, MigrationRecord record, boolean hasSnapshot) {
    JournalEntry last = record.journal().last().orElseThrow();
    TableState.HiveOnly plain =
        entry.version().equals(last.entryVersion())
            ? new TableState.Stopped(last.findings())
            : switch (last.phase()) {
              case CONVERTING -> new TableState.Building();
              case ROLLED_BACK -> new TableState.RolledBack();
              default -> new TableState.Hive();
            };
    Optional<LostConversion> conversion = LostConversion.of(storage, record);
    if (conversion.isPresent()) {
      LostConversion lost = conversion.get();
      if (lost.rolledBackTo(entry.table()) || rolledBackAsAnother(record, entry.table().name())) {
        return new TableState.Restored();
      }
      boolean alike = lost.sameTable(entry);
      // A new table in a renamed one's folder looks like it, and hides none of its commits.
      boolean renamed =
          alike
              && !lost.cutover().capture().entry().version().equals(entry.version())
              && new CatalogIndex(catalog, storage, false).ownerOf(record).isPresent();
      boolean same = alike && !renamed;
      return new TableState.Reverted(
          same ? StateFindings.REVERTED : StateFindings.recreated(record.location().iceberg()),
          same,
          !renamed && (lost.lastCommit().isPresent() || (same && lost.lacksFiles(catalog, entry))),
          hasSnapshot ? new TableState.Snapshotted() : plain);
    }
    if (hasSnapshot) {
      return new TableState.Snapshotted();
    }
    boolean unsettled =
        last.state().era() > 0 && !last.state().settled() && !record.journal().finalized();
    return unsettled || last.state().settling() != null ? new TableState.Unsettled(plain) : plain;
  }

  /**
   * Whether the table was renamed and then rolled back, by a coordinator that died before it
   * journaled that.
   */
  private boolean rolledBackAsAnother(MigrationRecord record, TableName name) {
    return Optional.ofNullable(record.journal().state().rollback())
        .map(RollbackClaim::readyAs)
        .filter(other -> !other.equals(name))
        .flatMap(catalog::find)
        .filter(other -> !other.table().iceberg())
        .isPresent();
  }
}
