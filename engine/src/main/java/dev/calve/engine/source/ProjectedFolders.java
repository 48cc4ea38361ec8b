package dev.calve.engine.source;

import dev.calve.core.projection.Projection;
import dev.calve.core.schema.Source;
import dev.calve.core.table.Partition;
import dev.calve.storage.Storage;
import dev.calve.storage.StoredFile;
import dev.calve.storage.source.ConcurrentRequests;
import dev.calve.storage.source.FolderListing;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * What lies under a projected table's root.
 *
 * @param partitions the folders that Athena reads
 * @param unread the topmost folders, and the files, that it does not
 */
public record ProjectedFolders(List<Partition> partitions, List<StoredFile> unread) {

  /** Enters only the folders that can lead to a partition's. A faulty projection has none. */
  public static ProjectedFolders of(Storage storage, Source source) {
    ProjectedFolders found = new ProjectedFolders(new ArrayList<>(), new ArrayList<>());
    Projection.find(source, Instant.now())
        .ifPresent(
            projection -> {
              for (List<String> level = List.of(projection.root()); !level.isEmpty(); ) {
                List<String> next = new ArrayList<>();
                ConcurrentRequests.map(level.iterator(), folder -> folder, storage::children)
                    .forEachRemaining(
                        children ->
                            children.forEach(child -> found.add(source, projection, child, next)));
                level = next;
              }
            });
    return found;
  }

  private void add(Source source, Projection projection, StoredFile child, List<String> toEnter) {
    Projection.Reading reading = projection.read(child.location());
    // Athena reads a partition's folder whatever its name, but writers' folders are no values.
    boolean writers =
        FolderListing.isStaging(child.name()) || FolderListing.isForeign(child.name());
    if (child.folder() && !writers) {
      reading
          .partitions()
          .forEach(
              values ->
                  partitions.add(
                      new Partition(values, child.location(), source.table().layout(), Map.of())));
      if (reading.holdsMore()) {
        toEnter.add(child.location());
      }
      if (reading.holdsMore() || !reading.partitions().isEmpty()) {
        return;
      }
    }
    if (!FolderListing.isHidden(child.name()) || FolderListing.isForeign(child.name())) {
      unread.add(child);
    }
  }
}
