package dev.calve.storage.source;

import dev.calve.core.schema.Source;
import dev.calve.core.table.Locations;
import dev.calve.core.table.Partition;
import dev.calve.storage.Storage;
import dev.calve.storage.StoredFile;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** A partition and what its folder holds. */
public record ListedPartition(Partition partition, FolderListing listing) implements Serializable {
  /** On S3, so many partitions share one series of requests. */
  private static final int TOGETHER = 250;

  /**
   * Lists a page of partitions, many at a time.
   *
   * @param meter sees every entry as it arrives, and may end the listing by throwing
   */
  public static Iterator<ListedPartition> of(
      Storage storage, Source source, List<Partition> page, Consumer<StoredFile> meter) {
    List<String> folders =
        page.stream()
            .map(partition -> Locations.trimmed(partition.location()))
            .distinct()
            .sorted()
            .toList();
    Map<String, List<StoredFile>> known = new HashMap<>();
    InFlight.map(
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
    return InFlight.map(
        page.iterator(),
        Partition::location,
        partition -> new ListedPartition(partition, FolderListing.of(source, partition, walk)));
  }
}
