package dev.calve.core.status;

import dev.calve.core.Units;
import java.util.List;

/**
 * What {@code reclaim} would delete, or has deleted. The field names are public.
 *
 * @param listed the first {@value #MOST_LISTED} of the files, by location
 */
public record Reclaimed(boolean deleted, long files, long bytes, List<File> listed) {
  /** Keeps a status well within a Kafka record. */
  public static final int MOST_LISTED = 1000;

  /**
   * A file that nothing references.
   *
   * @param kind {@code source}, {@code superseded}, {@code rollback}, {@code dropped} or {@code
   *     loaded}
   */
  public record File(String location, String kind, long bytes) {}

  public static Reclaimed of(List<File> files, boolean deleted) {
    return new Reclaimed(
        deleted,
        files.size(),
        files.stream().mapToLong(File::bytes).sum(),
        files.stream().limit(MOST_LISTED).toList());
  }

  public String summary() {
    String total = "%s (%s)".formatted(Units.count(files, "file"), Units.bytes(bytes));
    if (files == 0) {
      return "Nothing to reclaim.";
    }
    return deleted
        ? "Deleted %s.".formatted(total)
        : "Nothing references %s. With --yes, reclaim deletes them.".formatted(total);
  }
}
