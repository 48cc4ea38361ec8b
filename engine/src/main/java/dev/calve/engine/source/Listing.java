package dev.calve.engine.source;

import static java.util.Objects.requireNonNull;

import dev.calve.core.schema.Source;
import dev.calve.engine.record.Build;
import dev.calve.storage.Storage;
import dev.calve.storage.StoredFile;
import dev.calve.storage.source.FileSelector;
import dev.calve.storage.source.FolderListing;
import dev.calve.storage.source.ListingDigest;
import dev.calve.storage.source.SourceFile;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/**
 * A listing of all of a table's files that keeps none of them.
 *
 * @param staging for each folder in which writers stage files, what they touched last
 */
public record Listing(ListingDigest digest, Instant lastWrite, List<StoredFile> staging) {

  public static Listing of(Storage storage, Source source, Partitions partitions) {
    AtomicReference<ListingDigest> digest = new AtomicReference<>(ListingDigest.EMPTY);
    AtomicLong lastWrite = new AtomicLong();
    List<StoredFile> staging = new ArrayList<>();
    each(
        storage,
        source,
        partitions,
        folder -> {
          for (SourceFile file : folder.files()) {
            digest.accumulateAndGet(ListingDigest.of(file), ListingDigest::plus);
            lastWrite.accumulateAndGet(file.modifiedMillis(), Math::max);
          }
          Optional.ofNullable(folder.staging()).ifPresent(staging::add);
        });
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
    return new Listing(
        requireNonNull(digest.get()), Instant.ofEpochMilli(lastWrite.get()), staging);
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
    return digest.text().equals(build.staged().listing());
  }
}
