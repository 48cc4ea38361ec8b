package dev.calve.core.job;

import java.util.List;
import java.util.Map;

/**
 * Counts the distinct values of some columns into a Puffin file, which it does not commit.
 *
 * @param metadata the table's metadata file, whose current snapshot is read
 */
public record StatisticsJob(String metadata, List<String> columns)
    implements SparkJob<StatisticsJob.Result> {

  /** The file, and its blobs. */
  public record Result(String location, long size, long footerSize, List<Blob> blobs) {}

  /** One column's sketch, as the table's metadata lists it. */
  public record Blob(String type, List<Integer> fields, Map<String, String> properties) {}

  @Override
  public Class<Result> resultType() {
    return Result.class;
  }
}
