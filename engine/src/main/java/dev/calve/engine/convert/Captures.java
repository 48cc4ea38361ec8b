package dev.calve.engine.convert;

import dev.calve.catalog.Entry;
import dev.calve.core.table.Partition;
import dev.calve.engine.listing.Partitions;
import dev.calve.engine.record.Capture;
import dev.calve.storage.Storage;
import dev.calve.storage.source.PartitionPages;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Writes a table's partitions to storage, where a job and a later rollback find them. */
final class Captures {
  private Captures() {}

  static Capture take(
      Storage storage,
      Entry entry,
      Partitions partitions,
      String folder,
      Consumer<Partition> check) {
    Instant at = Instant.now();
    List<String> pages = new ArrayList<>();
    AtomicLong count = new AtomicLong();
    partitions.pages(
        page -> {
          page.forEach(check);
          pages.add(PartitionPages.write(storage, folder, page));
          count.addAndGet(page.size());
        });
    return new Capture(at, entry, pages, count.get());
  }
}
