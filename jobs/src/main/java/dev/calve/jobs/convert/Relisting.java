package dev.calve.jobs.convert;

import dev.calve.core.job.ListJob;
import dev.calve.core.schema.Source;
import dev.calve.jobs.runtime.JobContext;
import dev.calve.jobs.runtime.WorkerEnvironment;
import dev.calve.storage.source.FileSelector;
import dev.calve.storage.source.ListingSum;
import dev.calve.storage.source.PartitionPages;

/** Runs a {@link ListJob}: a task for each page of partitions. */
public final class Relisting {
  private Relisting() {}

  public static ListJob.Result run(JobContext job, ListJob request) {
    WorkerEnvironment environment = job.environment();
    Source source = Source.of(request.table());
    job.step("listing");
    return job.each(request.partitions())
        .map(
            page -> {
              ListingSum sum = new ListingSum();
              FileSelector.of(environment.storage(), source)
                  .select(PartitionPages.read(environment.storage(), page), entry -> {})
                  .forEachRemaining(listed -> sum.add(listed.listing()));
              return sum;
            })
        .sum(new ListingSum(), ListingSum::plus)
        .result();
  }
}
