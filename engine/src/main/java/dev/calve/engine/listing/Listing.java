package dev.calve.engine.listing;

import static java.util.Objects.requireNonNull;

import dev.calve.core.job.Mirror;
import dev.calve.core.schema.Source;
import dev.calve.core.table.Partition;
import dev.calve.storage.Storage;
import dev.calve.storage.StoredFile;
import dev.calve.storage.source.FolderListing;
import dev.calve.storage.source.ListedPartition;
import dev.calve.storage.source.ListingDigest;
import dev.calve.storage.source.SourceFile;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A look at all of a table's files that keeps none of them.
 *
 * @param staging the staging folder's content that a writer touched last
 */
public record Listing(ListingDigest digest, Instant lastWrite, @Nullable StoredFile staging) {

  public static Listing of(Storage storage, Source source, Partitions partitions) {
    AtomicReference<Listing> sum =
        new AtomicReference<>(new Listing(ListingDigest.EMPTY, Instant.EPOCH, null));
    each(
        storage,
        source,
        partitions,
        (partition, folder) -> sum.updateAndGet(listing -> listing.plus(folder)));
    if (source.partitioned()) {
      // Dynamic partition writers stage in the table's own folder.
      for (StoredFile child : storage.children(source.location())) {
        if (FolderListing.isStaging(child.name())) {
          sum.updateAndGet(listing -> listing.withStaging(child));
          storage.walk(
              child.location(), staged -> sum.updateAndGet(listing -> listing.withStaging(staged)));
        }
      }
    }
    return requireNonNull(sum.get());
  }

  public static void each(
      Storage storage,
      Source source,
      Partitions partitions,
      BiConsumer<Partition, FolderListing> visitor) {
    partitions.pages(
        page ->
            ListedPartition.of(storage, source, page, entry -> {})
                .forEachRemaining(listed -> visitor.accept(listed.partition(), listed.listing())));
  }

  public boolean matches(Mirror mirror) {
    return digest.text().equals(mirror.listing());
  }

  private Listing plus(FolderListing folder) {
    long latest =
        folder.files().stream()
            .mapToLong(SourceFile::modifiedMillis)
            .reduce(lastWrite.toEpochMilli(), Math::max);
    return new Listing(
            folder.files().stream().map(ListingDigest::of).reduce(digest, ListingDigest::plus),
            Instant.ofEpochMilli(latest),
            staging)
        .withStaging(folder.staging());
  }

  private Listing withStaging(@Nullable StoredFile other) {
    return other != null && (staging == null || other.modifiedMillis() > staging.modifiedMillis())
        ? new Listing(digest, lastWrite, other)
        : this;
  }
}
