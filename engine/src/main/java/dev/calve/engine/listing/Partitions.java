package dev.calve.engine.listing;

import dev.calve.catalog.Catalog;
import dev.calve.core.schema.Source;
import dev.calve.core.table.Partition;
import dev.calve.engine.record.Capture;
import dev.calve.storage.Storage;
import dev.calve.storage.source.PartitionPages;
import java.util.List;
import java.util.function.Consumer;

/** A table's partitions, a page at a time. A table without keys has one, with no values. */
public interface Partitions {
  int PAGE = 1_000;

  void pages(Consumer<List<Partition>> pages);

  /** Those that readers of a Hive entry see now. */
  static Partitions of(Catalog catalog, Storage storage, Source source) {
    if (!source.partitioned()) {
      return of(List.of(source.whole()));
    }
    return source.discoversPartitions()
        ? pages -> of(PartitionFolders.under(storage, source, source.location())).pages(pages)
        : pages -> catalog.partitions(source.table(), pages);
  }

  static Partitions of(Storage storage, Capture capture) {
    return pages ->
        capture.partitions().forEach(page -> pages.accept(PartitionPages.read(storage, page)));
  }

  static Partitions of(List<Partition> all) {
    return pages -> {
      for (int from = 0; from < all.size(); from += PAGE) {
        pages.accept(all.subList(from, Math.min(all.size(), from + PAGE)));
      }
    };
  }
}
