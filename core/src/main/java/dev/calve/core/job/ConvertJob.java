package dev.calve.core.job;

import dev.calve.core.finding.Finding;
import dev.calve.core.request.Options;
import dev.calve.core.status.Evidence;
import dev.calve.core.status.Plan;
import dev.calve.core.table.HiveTable;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Inspects a Hive table's files, and builds and verifies a {@link StagedMetadata} of them.
 *
 * @param partitions the files that hold the partitions, page by page; a table without keys has one
 * @param readByAthena whether Athena's ways of reading count, as they do on Glue
 * @param output where to build; null for a plan alone
 * @param base earlier staged metadata, whose files are not inspected again
 */
public record ConvertJob(
    HiveTable table,
    List<String> partitions,
    Options options,
    boolean readByAthena,
    @Nullable Output output,
    @Nullable StagedMetadata base,
    Stage stage)
    implements SparkJob<ConvertJob.Result> {

  /** Where in a table's life the job comes. */
  public enum Stage {
    /** The table is Hive, and these are all its partitions. */
    WHOLE,
    /** Further partitions follow in a later job. */
    BATCH,
    /** The table is Iceberg already. */
    LATE,
    /** It has also been evolved, so the base's name mapping must stay as it is. */
    EVOLVED,
    /** It is finalized, and each partition is one new file. */
    FEED;

    /** New files then get a data file each, since the Spark extension may have taken in some. */
    public boolean afterCutover() {
      return this != WHOLE && this != BATCH;
    }

    public boolean fixesMapping() {
      return this == EVOLVED || this == FEED;
    }
  }

  /**
   * Where a job writes. The three folders are its attempt's own.
   *
   * @param location the Iceberg table's location
   */
  public record Output(
      String location,
      String metadataFolder,
      String dataFolder,
      String inventoryFolder,
      Map<String, String> properties)
      implements Serializable {}

  /**
   * There is staged metadata only if it was asked for, nothing blocks it, and it passed
   * verification.
   */
  public record Result(
      Plan plan,
      List<Finding> findings,
      @Nullable StagedMetadata staged,
      @Nullable Evidence evidence,
      long filesAdded,
      long filesRemoved) {}

  @Override
  public Class<Result> resultType() {
    return Result.class;
  }
}
