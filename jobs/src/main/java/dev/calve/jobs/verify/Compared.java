package dev.calve.jobs.verify;

import java.io.Serializable;
import java.util.Set;
import java.util.stream.Stream;

/** How much content was compared, and what read the source for it. */
public record Compared(
    long files, long rows, long filteredReads, long checksum, Set<String> readers)
    implements Serializable {
  public static final Compared NOTHING = new Compared(0, 0, 0, 0, Set.of());

  public Compared plus(Compared other) {
    return new Compared(
        files + other.files,
        rows + other.rows,
        filteredReads + other.filteredReads,
        checksum + other.checksum,
        readers.containsAll(other.readers)
            ? readers
            : Set.copyOf(Stream.concat(readers.stream(), other.readers.stream()).toList()));
  }
}
