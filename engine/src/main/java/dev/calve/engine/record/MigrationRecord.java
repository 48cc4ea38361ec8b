package dev.calve.engine.record;

import dev.calve.catalog.Entry;
import dev.calve.core.CalveException;
import dev.calve.core.request.Lifecycle;
import dev.calve.core.schema.Source;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Locations;
import dev.calve.core.table.TableName;
import dev.calve.engine.Work;
import dev.calve.storage.Storage;
import dev.calve.storage.StoredFile;
import java.util.Optional;
import java.util.stream.Stream;

/** A table's record, open. */
public record MigrationRecord(Home home, Journal journal, Attempts attempts) {
  private static final int NEIGHBOURS = 200;

  public static MigrationRecord at(Storage storage, Home home) {
    return new MigrationRecord(home, new Journal(storage, home), new Attempts(storage, home));
  }

  /** The place for a table's record, which may not exist yet. */
  public static Optional<MigrationRecord> of(Work work, HiveTable table) {
    Optional<MigrationRecord> own =
        Home.of(table, work.options()).map(home -> at(work.storage(), home));
    if (table.iceberg() || table.view() || own.filter(MigrationRecord::exists).isPresent()) {
      return own;
    }
    // A snapshot that was made under another root still leads to its record.
    return work.catalog()
        .find(Lifecycle.DEFAULTS.snapshotName(table.name()))
        .map(Entry::table)
        .filter(
            snapshot ->
                table.name().toString().equals(snapshot.properties().get(Marks.SNAPSHOT_OF)))
        .flatMap(snapshot -> Home.of(snapshot, work.options()))
        .map(home -> at(work.storage(), home))
        .or(() -> own);
  }

  /**
   * Looks for the record of an entry that is gone, under the root and beside the database's other
   * tables.
   */
  public static Optional<MigrationRecord> ofDropped(Work work) {
    TableName table = work.table();
    Stream<Home> underRoot =
        Stream.ofNullable(work.options().root()).map(root -> Home.under(root, table));
    Stream<Home> nearby =
        Stream.concat(
                work.catalog().databaseLocation(table.database()).stream(),
                work.catalog().tables(table.database()).stream()
                    .limit(NEIGHBOURS)
                    .flatMap(neighbour -> work.catalog().find(neighbour).stream())
                    .map(
                        neighbour ->
                            Source.of(neighbour.table()).location().replaceFirst("-calve/.*", ""))
                    .filter(location -> !location.isEmpty() && !Locations.isRoot(location))
                    .map(location -> location.substring(0, location.lastIndexOf('/'))))
            .distinct()
            .flatMap(parent -> foldersOfCalve(work.storage(), parent))
            .map(root -> Home.under(root, table));
    return Stream.concat(underRoot, nearby)
        .map(home -> at(work.storage(), home))
        .filter(record -> record.journal.standing().cutover() != null)
        .findFirst();
  }

  private static Stream<String> foldersOfCalve(Storage storage, String parent) {
    try {
      return storage.children(parent).stream()
          .filter(child -> child.name().endsWith("-calve"))
          .map(StoredFile::location);
    } catch (CalveException unreadable) {
      // Another table's neighbourhood may well be closed to calve.
      return Stream.empty();
    }
  }

  /** The last finished build of a conversion that broke off, unless a rival has cleared it away. */
  public Optional<Build> resumable() {
    return Optional.ofNullable(journal.standing().resume()).flatMap(attempts::find);
  }

  public boolean exists() {
    return journal.last().isPresent();
  }
}
