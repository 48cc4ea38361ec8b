package dev.calve.core.job;

import dev.calve.core.explain.Explanation;
import dev.calve.core.explain.Query;
import dev.calve.core.table.HiveTable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Plans a query on each side that there is. It reads no rows.
 *
 * @param partitions the files that hold the Hive table's partitions, page by page
 * @param metadata the Iceberg table's metadata file
 */
public record ExplainJob(
    @Nullable HiveTable hive, List<String> partitions, @Nullable String metadata, Query query)
    implements SparkJob<ExplainJob.Result> {
  /** There is either an explanation, or a mistake in the query. */
  public record Result(@Nullable Explanation explanation, @Nullable String mistake) {}

  @Override
  public Class<Result> resultType() {
    return Result.class;
  }
}
