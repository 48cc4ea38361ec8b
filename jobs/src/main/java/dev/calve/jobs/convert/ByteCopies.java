package dev.calve.jobs.convert;

import static java.util.Objects.requireNonNull;

import dev.calve.core.CalveException;
import dev.calve.jobs.problem.FileChangedException;
import dev.calve.storage.Storage;
import dev.calve.storage.source.ConcurrentRequests;
import dev.calve.storage.source.SourceFile;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Copies the files that Iceberg could have referenced, for a table that is to need no old folder.
 */
final class ByteCopies {
  /** An upload is held in memory, so only files up to this size are copied many at a time. */
  private static final long SMALL_BYTES = 4L << 20;

  record Copy(SourceFile from, String to) {}

  private ByteCopies() {}

  /** A file that has changed since its inspection ends the job. */
  static void make(Storage storage, List<Copy> copies) {

    Map<Boolean, List<Copy>> bySize =
        copies.stream()
            .collect(Collectors.partitioningBy(copy -> copy.from().size() <= SMALL_BYTES));
    ConcurrentRequests.map(
            requireNonNull(bySize.get(true)).iterator(), Copy::to, copy -> make(storage, copy))
        .forEachRemaining(made -> {});
    requireNonNull(bySize.get(false)).forEach(copy -> make(storage, copy));
  }

  private static Copy make(Storage storage, Copy copy) {
    SourceFile from = copy.from();
    try {
      storage.copy(from.location(), copy.to());
    } catch (CalveException e) {
      throw from.unchanged(storage) ? e : new FileChangedException(from.location());
    }
    if (!from.unchanged(storage)) {
      throw new FileChangedException(from.location());
    }
    if (storage.stat(copy.to()).filter(made -> made.size() == from.size()).isEmpty()) {
      throw CalveException.failed(
          "The copy %s does not have the %d bytes of %s."
              .formatted(copy.to(), from.size(), from.location()));
    }
    return copy;
  }
}
