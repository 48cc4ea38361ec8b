package dev.calve.core.job;

import dev.calve.core.finding.Finding;
import dev.calve.core.request.Options;
import dev.calve.core.table.HiveTable;
import java.io.Serializable;
import java.util.List;

/**
 * Writes the partitions that changed through Iceberg into new folders, in the Hive table's own
 * format, and verifies them.
 *
 * @param table the Hive definition to write for
 * @param mirror what the Hive table's own files hold
 * @param metadata the Iceberg table as it is now
 * @param whole whether every partition is written, changed or not
 */
public record RestoreJob(
    HiveTable table,
    Options options,
    boolean declaredTypesRule,
    Mirror mirror,
    String metadata,
    String folder,
    boolean whole)
    implements Job<RestoreJob.Result> {

  /**
   * What the catalog has to say afterwards.
   *
   * @param replaced the values of the partitions whose old folders no longer count
   * @param written the partitions that now lie in new folders
   */
  public record Result(
      List<List<String>> replaced, List<Folder> written, long rows, List<Finding> findings) {}

  /** A partition's values, and where its files are. */
  public record Folder(List<String> values, String location) implements Serializable {}

  @Override
  public Class<Result> resultType() {
    return Result.class;
  }
}
