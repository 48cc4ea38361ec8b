package dev.calve.jobs.verify;

import java.io.Serializable;

/** How much content was compared. */
public record Compared(long files, long rows, long filteredReads, long checksum)
    implements Serializable {
  public static final Compared NOTHING = new Compared(0, 0, 0, 0);

  public Compared plus(Compared other) {
    return new Compared(
        files + other.files,
        rows + other.rows,
        filteredReads + other.filteredReads,
        checksum + other.checksum);
  }
}
