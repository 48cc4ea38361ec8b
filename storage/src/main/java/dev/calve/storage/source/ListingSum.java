package dev.calve.storage.source;

import dev.calve.core.job.ListJob;
import dev.calve.storage.StoredFile;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** All that is kept of a listing, whose folders may come in any order. */
public final class ListingSum implements Serializable {
  private static final long serialVersionUID = 1L;

  private ListingDigest digest = ListingDigest.EMPTY;
  private long lastWriteMillis;
  private final List<StoredFile> staging = new ArrayList<>();

  public void add(FolderListing folder) {
    for (SourceFile file : folder.files()) {
      digest = digest.plus(ListingDigest.of(file));
      lastWriteMillis = Math.max(lastWriteMillis, file.modifiedMillis());
    }
    Optional.ofNullable(folder.staging()).ifPresent(staging::add);
  }

  public ListingSum plus(ListingSum other) {
    ListingSum sum = new ListingSum();
    sum.digest = digest.plus(other.digest);
    sum.lastWriteMillis = Math.max(lastWriteMillis, other.lastWriteMillis);
    sum.staging.addAll(staging);
    sum.staging.addAll(other.staging);
    return sum;
  }

  public ListJob.Result result() {
    return new ListJob.Result(
        digest.text(),
        lastWriteMillis,
        staging.stream()
            .map(
                file ->
                    new ListJob.Staged(
                        file.location(), file.folder(), file.size(), file.modifiedMillis()))
            .toList());
  }
}
