package dev.calve.core.explain;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One query's scans, side by side. The field names are public.
 *
 * @param note why a side is missing, or how the sides differ
 */
public record Explanation(
    Query query, @Nullable Scan hive, @Nullable Scan iceberg, @Nullable String note) {
  /** The scan in Spark's physical plan, and what is left to it after pruning. */
  public record Scan(
      String operator,
      List<String> pushedFilters,
      List<String> columns,
      boolean vectorized,
      long partitions,
      long files,
      long bytes) {}
}
