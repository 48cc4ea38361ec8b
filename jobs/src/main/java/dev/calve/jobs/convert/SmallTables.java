package dev.calve.jobs.convert;

import dev.calve.core.Json;
import dev.calve.core.job.ConvertJob;
import dev.calve.core.job.ConvertJob.Result;
import dev.calve.core.settings.CalveSettings;
import dev.calve.jobs.runtime.JobContext;
import dev.calve.jobs.runtime.SingleTaskExecution;
import dev.calve.jobs.source.ConversionContext;
import dev.calve.storage.source.FolderListing;
import dev.calve.storage.source.ListingDigest;
import dev.calve.storage.source.PartitionPages;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Converts a small table within one task. Many such tables then spread over the cluster, and none
 * pays for a dozen stages.
 */
public final class SmallTables {

  private static final long MOST_BYTES = 32L << 20;

  private static final class NotForOneTask extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  private SmallTables() {}

  /** Empty if the table is not small, or if its build has to be made a second time. */
  static Optional<Result> convert(
      JobContext job, ConvertJob request, ConversionContext conversion, Safeguards safeguards) {
    long limit = CalveSettings.SMALL_TABLE_FILES.in(job.environment().conf());
    if (limit == 0
        || request.partitions().size() > 1
        || (request.base() != null && ListingDigest.filesOf(request.base().listing()) > limit)) {
      return Optional.empty();
    }
    job.step(request.output() == null ? "inspecting" : "converting");
    String message = Json.text(request);
    String answer =
        job.inTask(
            () -> {
              try {
                return Json.text(
                    within(limit, Json.read(message, ConvertJob.class), conversion, safeguards));
              } catch (NotForOneTask passedOn) {
                return "";
              }
            });
    return answer.isEmpty() ? Optional.empty() : Optional.of(Json.read(answer, Result.class));
  }

  private static Result within(
      long limit, ConvertJob request, ConversionContext conversion, Safeguards safeguards) {
    if (request.partitions().stream()
        .anyMatch(page -> PartitionPages.read(conversion.storage(), page).size() > limit)) {
      throw new NotForOneTask();
    }
    AtomicLong files = new AtomicLong();
    AtomicLong bytes = new AtomicLong();
    return Converter.run(
        new SingleTaskExecution(),
        request,
        conversion,
        safeguards,
        entry -> {
          boolean counts = !entry.folder() && !FolderListing.isHidden(entry.name());
          if (counts
              && (files.incrementAndGet() > limit || bytes.addAndGet(entry.size()) > MOST_BYTES)) {
            throw new NotForOneTask();
          }
        },
        // Spark may run a task twice at once, so a task deletes nothing.
        output -> {
          throw new NotForOneTask();
        });
  }
}
