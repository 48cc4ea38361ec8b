package dev.calve.engine.source;

import dev.calve.catalog.api.SourceCatalog;
import dev.calve.core.schema.Source;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Locations;
import dev.calve.core.table.Partition;
import dev.calve.engine.record.Capture;
import dev.calve.engine.record.RecordLocation;
import dev.calve.storage.Storage;
import dev.calve.storage.source.FileSelector;
import dev.calve.storage.source.FolderListing;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Where Hive's writers may still land files once the entry is Iceberg: in the partitions that were
 * known, in any that they register or create since, and in Iceberg's own folder, to which an insert
 * that was already running follows the entry.
 *
 * @param since when the table was last listed as Hive
 * @param followDrops whether a partition that has left the catalog is gone; otherwise it still
 *     counts
 */
public record LatePartitions(
    SourceCatalog catalog,
    Storage storage,
    HiveTable table,
    RecordLocation record,
    Capture known,
    Instant since,
    boolean followDrops)
    implements Partitions {

  /** Marks a partition that is a folder or a file which no catalog lists. */
  private static final String UNREGISTERED = "calve.unregistered";

  @Override
  public void pages(Consumer<List<Partition>> pages) {
    Partitions all = this::list;
    (known.source().table().transactional() ? all.withWriteIds(catalog, table) : all).pages(pages);
  }

  private void list(Consumer<List<Partition>> pages) {
    Source source = known.source();
    Set<List<String>> registered = new HashSet<>();
    Set<String> folders = new HashSet<>();
    Consumer<List<Partition>> hand =
        page -> {
          page.forEach(partition -> folders.add(Locations.canonical(partition.location())));
          if (!page.isEmpty()) {
            pages.accept(page);
          }
        };
    if (source.registersPartitions()) {
      Set<String> ownRollbacks = new HashSet<>();
      Partitions.of(storage, known)
          .each(
              partition -> {
                if (record.isRollback(partition.location())) {
                  ownRollbacks.add(partition.location());
                }
              });
      catalog.partitions(
          table,
          page -> {
            // A rollback that did not finish may have registered its own folders.
            List<Partition> hives =
                page.stream()
                    .filter(
                        p ->
                            !record.isRollback(p.location()) || ownRollbacks.contains(p.location()))
                    .toList();
            hives.forEach(partition -> registered.add(partition.values()));
            hand.accept(hives);
          });
    }
    // Glue may list no partitions of an entry that has lost its keys.
    boolean catalogKnows =
        source.registersPartitions() && !(registered.isEmpty() && table.partitionKeys().isEmpty());
    if (!followDrops || !catalogKnows) {
      Partitions.of(storage, known)
          .pages(
              page ->
                  hand.accept(
                      page.stream()
                          .filter(
                              p -> !registered.contains(p.values()) || isUnregistered(p, folders))
                          .toList()));
    }
    Partitions.of(
            strays(source).stream()
                .filter(
                    p ->
                        !folders.contains(Locations.canonical(p.location()))
                            && writtenSince(source, p))
                .map(
                    p ->
                        new Partition(
                            p.values(), p.location(), p.layout(), Map.of(UNREGISTERED, "true")))
                .toList())
        .pages(pages);
  }

  /** A partition as a catalog can take it. */
  public static Partition registered(Partition partition) {
    return partition.properties().containsKey(UNREGISTERED)
        ? new Partition(partition.values(), partition.location(), partition.layout(), Map.of())
        : partition;
  }

  private static boolean isUnregistered(Partition partition, Set<String> folders) {
    return partition.properties().containsKey(UNREGISTERED)
        && !folders.contains(Locations.canonical(partition.location()));
  }

  private List<Partition> strays(Source source) {
    if (source.table().transactional()) {
      return List.of();
    }
    if (source.projected()) {
      return ProjectedFolders.of(storage, source).partitions();
    }
    if (source.partitioned()) {
      return Stream.of(source.location(), record.iceberg())
          .flatMap(root -> PartitionFolders.under(storage, source, root).stream())
          .toList();
    }
    // Iceberg's writers keep to data/ and metadata/, whether or not they have committed.
    return storage.children(record.iceberg()).stream()
        .filter(
            child ->
                !Set.of("data", "metadata").contains(child.name())
                    && !FolderListing.isHidden(child.name()))
        .map(child -> new Partition(List.of(), child.location(), source.table().layout(), Map.of()))
        .toList();
  }

  private boolean writtenSince(Source source, Partition partition) {
    // An old folder can come into a range that is relative to now.
    return source.projected()
        || Locations.within(partition.location(), record.iceberg())
        || FileSelector.of(storage, source).select(partition).files().stream()
            .anyMatch(file -> file.modifiedMillis() >= since.toEpochMilli());
  }
}
