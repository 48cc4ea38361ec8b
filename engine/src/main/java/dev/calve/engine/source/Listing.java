package dev.calve.engine.source;

import dev.calve.core.job.ListJob;
import dev.calve.core.schema.Source;
import dev.calve.engine.record.Build;
import dev.calve.storage.Storage;
import dev.calve.storage.StoredFile;
import dev.calve.storage.source.FileSelector;
import dev.calve.storage.source.FolderListing;
import dev.calve.storage.source.ListingSum;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/**
 * A listing of all of a table's files that keeps none of them.
 *
 * @param staging for each folder in which writers stage files, what they touched last
 */
public record Listing(String digest, Instant lastWrite, List<StoredFile> staging) {

  public static Listing of(Storage storage, Source source, Partitions partitions) {
    ListingSum sum = new ListingSum();
    each(storage, source, partitions, sum::add);
    return of(storage, source, sum.result());
  }

  /** Completes a listing of the partitions' folders. */
  public static Listing of(Storage storage, Source source, ListJob.Result folders) {
    List<StoredFile> staging = new ArrayList<>();
    folders
        .staging()
        .forEach(
            file ->
                staging.add(
                    new StoredFile(
                        file.location(), file.folder(), file.size(), file.modifiedMillis())));
    if (source.partitioned()) {
      // Dynamic partition writers stage in the table's own folder.
      for (StoredFile child : storage.children(source.location())) {
        if (FolderListing.isStaging(child.name())) {
          List<StoredFile> staged = new ArrayList<>(List.of(child));
          storage.walk(child.location(), staged::add);
          staging.add(
              Collections.max(staged, Comparator.comparingLong(StoredFile::modifiedMillis)));
        }
      }
    }
    return new Listing(folders.digest(), Instant.ofEpochMilli(folders.lastWriteMillis()), staging);
  }

  public static void each(
      Storage storage, Source source, Partitions partitions, Consumer<FolderListing> visitor) {
    partitions.pages(
        page ->
            FileSelector.of(storage, source)
                .select(page, entry -> {})
                .forEachRemaining(listed -> visitor.accept(listed.listing())));
  }

  public boolean matches(Build build) {
    return digest.equals(build.staged().listing());
  }
}
