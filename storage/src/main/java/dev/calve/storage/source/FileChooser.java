package dev.calve.storage.source;

import dev.calve.core.table.Partition;
import dev.calve.storage.StoredFile;
import java.util.List;

/** Picks a partition's data files, given all that its folder holds. */
interface FileChooser {
  FolderListing choose(Partition partition, List<StoredFile> entries);
}
