package dev.calve.core.job;

import dev.calve.core.finding.Finding;
import dev.calve.core.request.Options;
import dev.calve.core.status.Evidence;
import dev.calve.core.table.HiveTable;
import java.util.List;

/** Compares staged metadata with the source files that its inventory lists. */
public record VerifyJob(
    HiveTable table, Options options, boolean readByAthena, StagedMetadata staged, long partitions)
    implements SparkJob<VerifyJob.Result> {
  /** The findings are empty when all is well. */
  public record Result(Evidence evidence, List<Finding> findings) {}

  @Override
  public Class<Result> resultType() {
    return Result.class;
  }
}
