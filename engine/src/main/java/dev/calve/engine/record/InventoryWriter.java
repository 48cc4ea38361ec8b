package dev.calve.engine.record;

import dev.calve.core.job.StagedMetadata;
import dev.calve.storage.Storage;
import dev.calve.storage.source.InventoryEntry;
import dev.calve.storage.source.InventoryPages;
import dev.calve.storage.source.ListingDigest;
import java.util.ArrayList;
import java.util.List;

/** Writes an inventory that the coordinator amends, a page at a time. */
public final class InventoryWriter {
  private static final int PAGE = 5_000;

  private final Storage storage;
  private final String folder;
  private final List<String> pages = new ArrayList<>();
  private final List<InventoryEntry> page = new ArrayList<>();
  private ListingDigest digest = ListingDigest.EMPTY;

  public InventoryWriter(Storage storage, String folder) {
    this.storage = storage;
    this.folder = folder;
  }

  public void add(InventoryEntry entry) {
    digest = digest.plus(ListingDigest.of(entry.file()));
    page.add(entry);
    if (page.size() == PAGE) {
      flush();
    }
  }

  /** The same metadata, with all that was added as its inventory. */
  public StagedMetadata replacing(StagedMetadata staged) {
    flush();
    return new StagedMetadata(
        staged.metadata(),
        staged.snapshotId(),
        pages,
        digest.text(),
        staged.spareColumns(),
        staged.unmappedNames());
  }

  private void flush() {
    if (!page.isEmpty()) {
      pages.add(InventoryPages.write(storage, folder, page));
      page.clear();
    }
  }
}
