package dev.calve.core.job;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Uses what a conversion's tasks do: Hadoop's file system, and Iceberg's writer and reader.
 *
 * @param source a table's folder, to list and read from
 * @param folder where it may write
 */
public record DoctorJob(@Nullable String source, String folder)
    implements SparkJob<DoctorJob.Result> {
  /** The versions that an executor found, and the file system that it read the table with. */
  public record Result(String spark, String iceberg, @Nullable String fileSystem)
      implements Serializable {}

  @Override
  public Class<Result> resultType() {
    return Result.class;
  }
}
