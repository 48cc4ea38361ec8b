package dev.calve.core.job;

import dev.calve.core.table.HiveTable;
import java.util.List;

/**
 * Lists a table's files, and keeps none of them.
 *
 * @param partitions the files that hold the partitions, page by page
 */
public record ListJob(HiveTable table, List<String> partitions)
    implements SparkJob<ListJob.Result> {
  /** The digest is in the form of {@link StagedMetadata#listing}. */
  public record Result(String digest, long lastWriteMillis, List<Staged> staging) {}

  /** What a writer last touched in its staging folder. */
  public record Staged(String location, boolean folder, long size, long modifiedMillis) {}

  @Override
  public Class<Result> resultType() {
    return Result.class;
  }
}
