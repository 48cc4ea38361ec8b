package dev.calve.engine.optimize;

import dev.calve.core.job.StatisticsJob;
import dev.calve.engine.api.ProgressListener;
import dev.calve.engine.spark.SparkJobs;
import dev.calve.engine.spark.Workload;
import dev.calve.storage.LiveFiles;
import java.util.List;
import java.util.LongSummaryStatistics;
import org.apache.iceberg.BlobMetadata;
import org.apache.iceberg.GenericBlobMetadata;
import org.apache.iceberg.GenericStatisticsFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.Types;

/** A table's counts of distinct values. Spark reads only those of the very snapshot it scans. */
record Statistics(TableMetadata table, FileIO io) {

  boolean outdated() {
    Snapshot current = table.currentSnapshot();
    return current != null
        && table.statisticsFiles().stream()
            .noneMatch(file -> file.snapshotId() == current.snapshotId());
  }

  /** The data files to read: none if there is nothing to count. */
  Workload workload() {
    LongSummaryStatistics sizes = new LongSummaryStatistics();
    if (!columns().isEmpty()) {
      // The snapshot's summary lacks the sizes of files that the first release took in.
      new LiveFiles(table, io)
          .visit(
              table.currentSnapshot(), spec -> true, file -> sizes.accept(file.fileSizeInBytes()));
    }
    return new Workload(0, sizes.getCount(), sizes.getSum());
  }

  /** Reads the table, and returns a file that is not committed. */
  GenericStatisticsFile compute(SparkJobs jobs, Workload workload, ProgressListener listener) {
    Snapshot read = table.currentSnapshot();
    StatisticsJob.Result result =
        jobs.run(new StatisticsJob(table.metadataFileLocation(), columns()), workload, listener);
    return new GenericStatisticsFile(
        read.snapshotId(),
        result.location(),
        result.size(),
        result.footerSize(),
        result.blobs().stream()
            .<BlobMetadata>map(
                blob ->
                    new GenericBlobMetadata(
                        blob.type(),
                        read.snapshotId(),
                        read.sequenceNumber(),
                        blob.fields(),
                        blob.properties()))
            .toList());
  }

  /** Iceberg's action takes a name with a dot or a backtick for a path. */
  private List<String> columns() {
    return table.schema().columns().stream()
        .filter(column -> column.type().isPrimitiveType())
        .map(Types.NestedField::name)
        .filter(name -> name.matches("[^.`]+"))
        .toList();
  }
}
