package dev.calve.storage.source;

import dev.calve.core.schema.Source;
import dev.calve.core.table.Locations;
import dev.calve.core.table.Partition;
import dev.calve.storage.Storage;
import dev.calve.storage.StoredFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Lists partitions' folders, with as few requests as the store allows. */
record FolderScan(Storage storage, Source source, FileChooser chooser) implements FileSelector {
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
    List<StoredFile> entries = new ArrayList<>();
    if (!folder.isEmpty()) {
      walk.accept(folder, entries::add);
    }
    return chooser.choose(partition, entries);
  }
}
