package dev.calve.engine.steps.cutover;

import dev.calve.core.job.ListJob;
import dev.calve.core.schema.Source;
import dev.calve.core.status.Plan;
import dev.calve.engine.api.ProgressListener;
import dev.calve.engine.api.Waits;
import dev.calve.engine.source.Listing;
import dev.calve.engine.source.Partitions;
import dev.calve.engine.spark.SparkJobs;
import dev.calve.engine.spark.Workload;
import dev.calve.storage.Storage;

/**
 * Lists a table just before and just after its swap.
 *
 * @param onSparkFrom from how many files a Spark job does it, and not the coordinator
 */
public record Lister(Storage storage, SparkJobs jobs, ProgressListener listener, long onSparkFrom) {
  /** The plan is that of the table's last build. */
  Listing list(Source source, Partitions partitions, Plan size) {
    if (size.files() < onSparkFrom) {
      return Listing.of(storage, source, partitions);
    }
    String folder = jobs.scratchFolder();
    try {
      return Listing.of(
          storage,
          source,
          jobs.run(
              new ListJob(source.table(), partitions.write(storage, folder)),
              new Workload(size.partitions(), size.files(), 0),
              listener));
    } finally {
      Waits.evenIfCancelled(() -> storage.delete(folder));
    }
  }
}
