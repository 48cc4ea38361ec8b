package dev.calve.storage.source;

import java.io.Serializable;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * A source file, and the data file that stands for it in the Iceberg table.
 *
 * @param target the file itself, its rewritten copy, or null if it has no rows. Small files of one
 *     partition may share a copy, which holds their rows in {@link #MERGED_ORDER}
 * @param fresh whether the job that wrote this inventory inspected it
 */
public record InventoryEntry(
    SourceFile file, String shape, long rows, @Nullable String target, boolean fresh)
    implements Serializable {
  public static final Comparator<SourceFile> MERGED_ORDER =
      Comparator.comparing(SourceFile::location);

  /** Stands before the extension in the name of a copy that has the very bytes of its source. */
  public static final String BYTE_COPY = "-bytes.";

  /** Whether a data file is a source file itself, or has its bytes. */
  public static boolean sameBytes(String source, String dataFile) {
    return dataFile.equals(source)
        || dataFile.startsWith(BYTE_COPY, dataFile.lastIndexOf('.') + 1 - BYTE_COPY.length());
  }

  public boolean sameBytes() {
    return target != null && sameBytes(file.location(), target);
  }

  /** Whether its rows lie in a file of calve's, also one with the same bytes. */
  public boolean rewritten() {
    return target != null && !target.equals(file.location());
  }

  /** The same entry in a later inventory. */
  public InventoryEntry kept() {
    return new InventoryEntry(file, shape, rows, target, false);
  }
}
