package dev.calve.engine.observe;

import dev.calve.catalog.api.SourceCatalog;
import dev.calve.core.CalveException;
import dev.calve.core.request.LifecycleOptions;
import dev.calve.core.request.Options;
import dev.calve.core.schema.Source;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Locations;
import dev.calve.core.table.TableName;
import dev.calve.engine.record.CalveProperties;
import dev.calve.engine.record.MigrationRecord;
import dev.calve.engine.record.RecordLocation;
import dev.calve.storage.Storage;
import dev.calve.storage.StoredFile;
import java.time.Clock;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the record that belongs to a table's name. */
record RecordFinder(SourceCatalog catalog, Storage storage, Clock clock) {
  private static final int NEIGHBOURS = 200;

  /** Empty for an entry that can have none. */
  Optional<MigrationRecord> of(HiveTable table, Options options) {
    Optional<MigrationRecord> own = RecordLocation.of(table, options).map(this::open);
    if (table.iceberg() || table.view() || own.filter(MigrationRecord::exists).isPresent()) {
      return own;
    }
    TableName name = LifecycleOptions.DEFAULTS.snapshotName(table.name());
    // A snapshot that was made under another root still leads to its record.
    return SnapshotTable.find(catalog, null, name)
        .or(
            () ->
                Optional.ofNullable(options.target())
                    .flatMap(target -> SnapshotTable.find(catalog, target, name)))
        .filter(snapshot -> CalveProperties.isSnapshotOf(snapshot, table.name()))
        .flatMap(snapshot -> RecordLocation.of(snapshot, options))
        .map(this::open)
        .or(() -> own);
  }

  /**
   * Looks for the record of a conversion whose entry is gone, under the root and beside the
   * database's other tables.
   */
  Optional<MigrationRecord> ofDropped(TableName table, Options options) {
    Stream<String> nearby =
        Stream.concat(
                catalog.databaseLocation(table.database()).stream(),
                catalog.tables(table.database()).stream()
                    .limit(NEIGHBOURS)
                    .flatMap(neighbour -> catalog.find(neighbour).stream())
                    .map(
                        neighbour ->
                            Source.of(neighbour.table()).location().replaceFirst("-calve/.*", ""))
                    .filter(location -> !location.isEmpty() && !Locations.isRoot(location))
                    .map(location -> location.substring(0, location.lastIndexOf('/'))))
            .distinct()
            .flatMap(this::foldersOfCalve);
    return Stream.concat(Stream.ofNullable(options.root()), nearby)
        .map(root -> open(RecordLocation.under(root, table)))
        .filter(record -> record.journal().state().cutover() != null)
        .findFirst();
  }

  private Stream<String> foldersOfCalve(String parent) {
    try {
      return storage.children(parent).stream()
          .filter(child -> child.name().endsWith("-calve"))
          .map(StoredFile::location);
    } catch (CalveException unreadable) {
      // calve may have no access to the folder above another table.
      return Stream.empty();
    }
  }

  private MigrationRecord open(RecordLocation location) {
    return MigrationRecord.at(storage, location, clock);
  }
}
