package dev.calve.jobs.evolve;

import dev.calve.core.job.StatisticsJob;
import dev.calve.jobs.runtime.JobContext;
import dev.calve.storage.InMemoryOperations;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.StatisticsFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.spark.actions.SparkActions;

/** Runs Iceberg's own action for statistics, on a table whose commits reach no catalog. */
public final class DistinctValues {
  private DistinctValues() {}

  public static StatisticsJob.Result run(JobContext context, StatisticsJob job) {
    FileIO io = context.environment().storage().io();
    Table table =
        new BaseTable(
            new InMemoryOperations(TableMetadataParser.read(io, job.metadata()), io),
            job.metadata());
    try (OwnSession session = OwnSession.of(context)) {
      session.spark().conf().set("spark.sql.caseSensitive", true);
      StatisticsFile file =
          SparkActions.get(session.spark())
              .computeTableStats(table)
              .columns(job.columns().toArray(String[]::new))
              .execute()
              .statisticsFile();
      return new StatisticsJob.Result(
          file.path(),
          file.fileSizeInBytes(),
          file.fileFooterSizeInBytes(),
          file.blobMetadata().stream()
              .map(blob -> new StatisticsJob.Blob(blob.type(), blob.fields(), blob.properties()))
              .toList());
    }
  }
}
