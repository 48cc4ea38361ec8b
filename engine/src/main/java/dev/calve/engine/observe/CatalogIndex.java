package dev.calve.engine.observe;

import dev.calve.catalog.api.Entry;
import dev.calve.catalog.api.SourceCatalog;
import dev.calve.core.CalveException;
import dev.calve.core.projection.Projection;
import dev.calve.core.request.Options;
import dev.calve.core.schema.Source;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Locations;
import dev.calve.core.table.TableName;
import dev.calve.engine.record.Attempts;
import dev.calve.engine.record.Build;
import dev.calve.engine.record.CalveProperties;
import dev.calve.engine.record.MigrationRecord;
import dev.calve.engine.record.RecordLocation;
import dev.calve.engine.source.FolderSet;
import dev.calve.engine.source.Partitions;
import dev.calve.storage.Storage;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the other tables that use a table's folders or its record, which takes a reading of the
 * whole catalog.
 */
public final class CatalogIndex {
  private static final Duration NAMES_KEPT = Duration.ofSeconds(10);

  private final SourceCatalog catalog;
  private final Storage storage;
  private final boolean remembers;

  /** For each table, the few folders that hold all its files. */
  private final Map<TableName, Set<String>> roots = new ConcurrentHashMap<>();

  private @Nullable List<TableName> names;
  private long namesReadAt;

  /**
   * Creates an index that reads nothing until it is asked.
   *
   * @param remembers whether each table's folders are read only once, which is right for one
   *     command and too stale for a service
   */
  public CatalogIndex(SourceCatalog catalog, Storage storage, boolean remembers) {
    this.catalog = catalog;
    this.storage = storage;
    this.remembers = remembers;
  }

  /**
   * The other tables that read files in or around these folders, each with the folders that it
   * reads.
   */
  public Map<TableName, FolderSet> readersOf(FolderSet folders, TableName self) {
    Map<TableName, FolderSet> readers = new TreeMap<>();
    (remembers ? knownNames().stream() : names())
        .filter(name -> !name.equals(self))
        .forEach(name -> addReader(name, folders, readers));
    return readers;
  }

  /**
   * The same for a rollback, which another table's unreadable record must not stop. Such a table is
   * taken to read the folder that its record lies beside.
   */
  public Map<TableName, FolderSet> likelyReadersOf(FolderSet folders, TableName self) {
    Map<TableName, FolderSet> readers = new TreeMap<>();
    for (TableName name : names().filter(other -> !other.equals(self)).toList()) {
      try {
        addReader(name, folders, readers);
      } catch (CalveException unreadable) {
        String folder =
            catalog
                .find(name)
                .map(other -> other.table().properties().get(CalveProperties.RECORD))
                .filter(record -> unreadable.kind() == CalveException.Kind.FAILED)
                .orElseThrow(() -> unreadable)
                .replaceFirst("-calve/[^/]*/records$", "");
        if (folders.overlaps(folder)) {
          readers.computeIfAbsent(name, first -> new FolderSet()).add(folder);
        }
      }
    }
    return readers;
  }

  private void addReader(TableName name, FolderSet folders, Map<TableName, FolderSet> readers) {
    if (!remembers
        || roots.computeIfAbsent(name, this::roots).stream().anyMatch(folders::overlaps)) {
      eachFolder(
          name,
          (root, folder) -> {
            if (folders.overlaps(folder)) {
              readers.computeIfAbsent(name, first -> new FolderSet()).add(folder);
            }
          });
    }
  }

  /** The converted table whose record this is, under whatever name it has now. */
  public Optional<TableName> ownerOf(MigrationRecord record) {
    return ownersOf(record).findFirst();
  }

  public Stream<TableName> ownersOf(MigrationRecord record) {
    return names()
        .flatMap(name -> catalog.find(name).stream())
        .map(Entry::table)
        .filter(
            table ->
                CalveProperties.converted(table)
                    && Locations.same(
                        record.location().records(),
                        table.properties().getOrDefault(CalveProperties.RECORD, "")))
        .map(HiveTable::name);
  }

  /** Remembered names are read again now and then, so that a long command meets new tables. */
  private synchronized List<TableName> knownNames() {
    if (names == null || System.nanoTime() - namesReadAt > NAMES_KEPT.toNanos()) {
      names = names().toList();
      namesReadAt = System.nanoTime();
    }
    return names;
  }

  private Stream<TableName> names() {
    return catalog.databases().stream().flatMap(database -> catalog.tables(database).stream());
  }

  private Set<String> roots(TableName name) {
    Set<String> found = new HashSet<>();
    eachFolder(
        name,
        (root, folder) ->
            found.add(!root.isEmpty() && Locations.within(folder, root) ? root : folder));
    return found;
  }

  /**
   * Visits a table's location with each folder that it reads. A snapshot has none: its Hive table
   * is in the catalog too.
   */
  private void eachFolder(TableName name, BiConsumer<String, String> visitor) {
    try {
      HiveTable table = catalog.find(name).map(Entry::table).orElse(null);
      if (table != null && CalveProperties.converted(table)) {
        RecordLocation.of(table, Options.DEFAULTS)
            .flatMap(
                location ->
                    new Attempts(storage, location)
                        .find(table.properties().getOrDefault(CalveProperties.CUTOVER, "")))
            .map(Build::capture)
            .ifPresent(
                capture ->
                    Partitions.of(storage, capture)
                        .each(
                            partition ->
                                visitor.accept(
                                    capture.entry().table().location(), partition.location())));
      } else if (table != null && !table.iceberg() && !table.view()) {
        Source source = Source.of(table.plain());
        Projection.find(Source.of(table), Instant.now())
            .ifPresent(projection -> visitor.accept(source.location(), projection.root()));
        (source.discoversPartitions()
                ? Partitions.of(List.of(source.whole()))
                : Partitions.of(catalog, storage, source))
            .each(partition -> visitor.accept(source.location(), partition.location()));
      }
    } catch (CalveException e) {
      // A table that was dropped meanwhile reads nothing.
      if (e.kind() != CalveException.Kind.NOT_FOUND) {
        throw e;
      }
    }
  }
}
