package dev.calve.engine.source;

import dev.calve.catalog.api.Entry;
import dev.calve.catalog.api.SourceCatalog;
import dev.calve.catalog.commit.PartitionRows;
import dev.calve.core.schema.Source;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Partition;
import dev.calve.core.table.WriteIds;
import dev.calve.engine.record.Capture;
import dev.calve.storage.Storage;
import dev.calve.storage.source.PartitionPages;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** A table's partitions, a page at a time. A table without keys has one, with no values. */
public interface Partitions {
  int PAGE = 1_000;

  void pages(Consumer<List<Partition>> pages);

  default void each(Consumer<Partition> visitor) {
    pages(page -> page.forEach(visitor));
  }

  /** The same partitions, each shown to a visitor before it is handed over. */
  default Partitions checking(Consumer<Partition> visitor) {
    return pages ->
        pages(
            page -> {
              page.forEach(visitor);
              pages.accept(page);
            });
  }

  /** The same partitions with a table's write ids, which are read first, as Hive's readers do. */
  default Partitions withWriteIds(SourceCatalog catalog, HiveTable table) {
    return pages -> {
      UnaryOperator<Partition> marker =
          catalog.writeIds(table).map(WriteIds::marker).orElse(UnaryOperator.identity());
      pages(page -> pages.accept(page.stream().map(marker).toList()));
    };
  }

  /** Writes them into a folder, where a job or a later step finds them, and returns the files. */
  default List<String> write(Storage storage, String folder) {
    List<String> files = new ArrayList<>();
    pages(page -> files.add(PartitionPages.write(storage, folder, page)));
    return files;
  }

  default Capture capture(Storage storage, String folder, Entry entry, Instant now) {
    AtomicLong count = new AtomicLong();
    List<String> files = checking(partition -> count.incrementAndGet()).write(storage, folder);
    return new Capture(now, entry, files, count.get());
  }

  static Iterable<List<Partition>> read(Storage storage, List<String> files) {
    return () -> files.stream().map(file -> PartitionPages.read(storage, file)).iterator();
  }

  /** Those that readers of a Hive entry see now. */
  static Partitions of(SourceCatalog catalog, Storage storage, Source source) {
    Partitions found;
    if (!source.partitioned()) {
      found = of(List.of(source.whole()));
    } else if (source.registersPartitions()) {
      found = pages -> catalog.partitions(source.table(), pages);
    } else {
      found =
          pages ->
              of(source.projected()
                      ? ProjectedFolders.of(storage, source).partitions()
                      : PartitionFolders.under(storage, source, source.location()))
                  .pages(pages);
    }
    return source.table().transactional() ? found.withWriteIds(catalog, source.table()) : found;
  }

  static Partitions of(Storage storage, Capture capture) {
    return read(storage, capture.partitions())::forEach;
  }

  static Partitions of(List<Partition> all) {
    return PartitionRows.batches(all, PAGE)::forEach;
  }
}
