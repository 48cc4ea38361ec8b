package dev.calve.storage.source;

import dev.calve.core.schema.Source;
import dev.calve.core.table.Layout;
import dev.calve.core.table.Locations;
import dev.calve.core.table.Partition;
import dev.calve.storage.Storage;
import dev.calve.storage.StoredFile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** A partition's files are the visible ones in its folder. */
record FolderScan(Storage storage, Source source) implements FileSelector {
  /** On S3, so many partitions share one series of requests. */
  private static final int TOGETHER = 250;

  @Override
  public FolderListing select(Partition partition) {
    return classify(partition, storage::walk);
  }

  @Override
  public Iterator<ListedPartition> select(List<Partition> page, Consumer<StoredFile> meter) {
    List<String> folders =
        page.stream()
            .map(partition -> Locations.trimmed(partition.location()))
            .distinct()
            .sorted()
            .toList();
    Map<String, List<StoredFile>> known = new HashMap<>();
    ConcurrentRequests.map(
            IntStream.iterate(0, from -> from < folders.size(), from -> from + TOGETHER)
                .mapToObj(from -> folders.subList(from, Math.min(folders.size(), from + TOGETHER)))
                .iterator(),
            some -> source.location(),
            some -> storage.walkTogether(source.location(), some))
        .forEachRemaining(known::putAll);
    BiConsumer<String, Consumer<StoredFile>> walk =
        (folder, visitor) -> {
          List<StoredFile> entries = known.get(folder);
          if (entries == null) {
            storage.walk(folder, meter.andThen(visitor));
          } else {
            entries.forEach(meter.andThen(visitor));
          }
        };
    return ConcurrentRequests.map(
        page.iterator(),
        Partition::location,
        partition -> new ListedPartition(partition, classify(partition, walk)));
  }

  private FolderListing classify(
      Partition partition, BiConsumer<String, Consumer<StoredFile>> walk) {
    String folder = Locations.trimmed(partition.location());
    Layout layout = source.layoutOf(partition);
    boolean recursive = source.readsSubfolders();
    Predicate<String> names = FileSelector.names(source);
    List<SourceFile> files = new ArrayList<>();
    Set<String> archived = new TreeSet<>();
    List<String> unread = new ArrayList<>();
    TreeSet<String> foreign = new TreeSet<>();
    List<StoredFile> staged = new ArrayList<>();
    Consumer<StoredFile> sort =
        entry -> {
          List<String> path = FolderListing.below(folder, entry.location());
          List<String> folders =
              entry.folder() ? path : path.subList(0, Math.max(0, path.size() - 1));
          folders.stream()
              .filter(FolderListing::isForeign)
              .forEach(name -> foreign.add(folder + "/" + name));
          if (folders.stream().anyMatch(FolderListing::isStaging)) {
            staged.add(entry);
          } else if (FolderListing.isData(entry, path) && names.test(entry.name())) {
            if (!recursive && !folders.isEmpty()) {
              unread.add(entry.location());
            } else {
              if (entry.archived()) {
                archived.add(entry.location());
              }
              files.add(
                  new SourceFile(
                      entry.location(),
                      entry.size(),
                      entry.modifiedMillis(),
                      folder,
                      partition.values(),
                      layout));
            }
          }
        };
    if (!folder.isEmpty()) {
      walk.accept(folder, sort);
    }
    return new FolderListing(
        files,
        archived,
        unread,
        foreign.pollFirst(),
        staged.stream().max(Comparator.comparingLong(StoredFile::modifiedMillis)).orElse(null));
  }
}
