package dev.calve.extension.partitions;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A partition as Hive would have it, or the whole of a table without keys.
 *
 * @param texts its values as the catalog spells them
 */
public record HivePartition(List<String> texts, List<@Nullable Object> values, String folder) {
  public HivePartition at(String other) {
    return new HivePartition(texts, values, other);
  }
}
