package dev.calve.core.job;

import java.util.List;

/**
 * Copies the live rows of some data files into new files under the table's current spec, and
 * compares the two.
 *
 * @param metadata the table's metadata file, whose current snapshot is read
 */
public record RewriteJob(String metadata, List<String> files)
    implements SparkJob<RewriteJob.Result> {

  /** The size of file that Iceberg's Spark writers aim at, unless the table says otherwise. */
  public static final long USUAL_FILE_BYTES = 128L << 20;

  /**
   * Files that have been verified, and are not committed.
   *
   * @param replaced those of the job's files that were still live
   * @param added the new files, in Iceberg's JSON form
   */
  public record Result(List<String> replaced, List<String> added, long rows) {}

  @Override
  public Class<Result> resultType() {
    return Result.class;
  }
}
