package dev.calve.core.job;

import dev.calve.core.finding.Finding;
import dev.calve.core.request.Options;
import dev.calve.core.table.HiveTable;
import java.io.Serializable;
import java.util.List;

/**
 * Writes the live rows of some Iceberg data files in a Hive table's own format, and verifies them.
 *
 * @param table the Hive definition to write for
 * @param metadata the Iceberg table's metadata file, whose current snapshot is read
 * @param partitions the files that hold the Hive table's partitions, whose values keep their
 *     spelling
 * @param folder where to write; no other job may write there
 */
public record RestoreJob(
    HiveTable table,
    Options options,
    boolean readByAthena,
    String metadata,
    List<String> files,
    List<String> partitions,
    String folder)
    implements SparkJob<RestoreJob.Result> {

  /** Nothing counts as written if a finding blocks. */
  public record Result(List<Written> written, List<Finding> findings) {}

  /**
   * A new file.
   *
   * @param values its partition, as the catalog spells it
   * @param path below the job's folder: the partition's usual folder, and a name that is unique
   */
  public record Written(List<String> values, String path, long rows) implements Serializable {}

  @Override
  public Class<Result> resultType() {
    return Result.class;
  }
}
