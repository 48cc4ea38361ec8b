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

  public boolean rewritten() {
    return target != null && !target.equals(file.location());
  }

  /** The same entry in a later inventory. */
  public InventoryEntry kept() {
    return new InventoryEntry(file, shape, rows, target, false);
  }
}
