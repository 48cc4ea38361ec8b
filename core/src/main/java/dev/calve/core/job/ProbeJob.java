package dev.calve.core.job;

import java.util.List;

/**
 * Finds the ORC files that Iceberg could not open, or would misread, under a new schema.
 *
 * @param schema in Iceberg's JSON form
 */
public record ProbeJob(String metadata, String schema) implements SparkJob<ProbeJob.Result> {
  public record Result(List<String> files) {}

  @Override
  public Class<Result> resultType() {
    return Result.class;
  }
}
