package dev.calve.service.work;

import dev.calve.core.CalveException;
import dev.calve.core.api.JobState;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.policy.Spelling;
import dev.calve.core.request.Request;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.service.Stores;
import dev.calve.service.queue.Hint;
import dev.calve.service.queue.Job;
import dev.calve.service.queue.Retries;
import dev.calve.service.reconcile.Sighting;
import dev.calve.service.reconcile.Verdict;
import dev.calve.service.tables.Tables;
import dev.calve.service.work.Control.Stop;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What is stored when an attempt ends. Each way to end is a transaction for the table's lease. */
final class Ending {
  private static final Logger LOG = LoggerFactory.getLogger(Ending.class);

  /**
   * The policy tries again after these even if nothing shows a change, as a deleted file may not.
   */
  private static final Duration RECHECK = Duration.ofDays(1);

  private static final Duration RECHECK_FAILED = Duration.ofHours(1);
  private static final Duration RECHECK_WRITER = Duration.ofMinutes(1);

  private final Workshop shop;
  private final Stores stores;
  private final Job job;
  private final @Nullable Request request;
  private final @Nullable Verdict verdict;
  private final @Nullable Sighting after;
  private JobState outcome = JobState.QUEUED;

  Ending(
      Workshop shop,
      Job job,
      @Nullable Request request,
      @Nullable Verdict verdict,
      @Nullable Sighting after) {
    this.shop = shop;
    this.stores = shop.stores();
    this.job = job;
    this.request = request;
    this.verdict = verdict;
    this.after = after;
  }

  /** {@code QUEUED} if the job goes on. */
  JobState outcome() {
    return outcome;
  }

  Runnable finished(TableStatus result) {
    boolean refused = result.phase() == Phase.BLOCKED || Finding.anyBlocks(result.findings());
    outcome =
        result.phase() == Phase.FAILED
            ? JobState.FAILED
            : refused ? JobState.BLOCKED : JobState.DONE;
    if (result.findings().stream().noneMatch(finding -> finding.code() == Code.WRITER_ACTIVE)) {
      return () -> end(result, null, RECHECK);
    }
    return () -> {
      end(result, null, RECHECK_WRITER);
      stores
          .looks()
          .markAt(job.table(), Hint.CHANGED, stores.clock().instant().plus(RECHECK_WRITER));
    };
  }

  Runnable broken(RuntimeException failure, @Nullable Stop stop) {
    if (stop != null) {
      return stopped(stop);
    }
    String cause = CalveException.describe(failure);
    boolean hopeless =
        Retries.is(failure, CalveException.Kind.USAGE)
            || Retries.is(failure, CalveException.Kind.NOT_FOUND);
    if (!hopeless && job.attempts() < shop.retries().attempts()) {
      Duration delay = shop.retries().delay(job.attempts());
      LOG.warn(
          "{} failed, and is tried again in {}: {}", job.name(), Spelling.format(delay), cause);
      return () -> {
        stores.jobs().retry(job, delay, cause);
        waiting("Attempt %d failed, and another follows: %s".formatted(job.attempts(), cause));
      };
    }
    outcome = JobState.FAILED;
    return () -> {
      TableStatus failed =
          after == null
              ? stores.tables().failed(shop.catalogName(), job.table(), cause)
              : after
                  .status()
                  .withPhase(Phase.FAILED)
                  .withFindings(List.of(TableStatus.failure(cause)))
                  .withSummary(cause);
      if (Retries.is(failure, CalveException.Kind.USAGE)) {
        stores.jobs().markWrongUsage(job);
      }
      if (hopeless && (job.requestId() != null || after == null)) {
        // The mistake is the request's, not the table's.
        close(failed, cause, RECHECK_FAILED);
        lookAgain();
      } else {
        end(failed, cause, RECHECK_FAILED);
      }
    };
  }

  private Runnable stopped(Stop stop) {
    return switch (stop) {
      case CANCELLED -> {
        outcome = JobState.CANCELLED;
        yield () -> {
          if (after != null && storesStatus()) {
            // The record of an attempt that was called off still says that it is converting.
            boolean calledOff =
                after.status().phase() == Phase.CONVERTING && !after.entry().iceberg();
            TableStatus status = calledOff ? after.status().withPhase(Phase.HIVE) : after.status();
            saveAndNote(status.withSummary("The job was cancelled."));
          }
          close(null, null, RECHECK);
        };
      }
      case DAILY_LIMIT ->
          () -> {
            stores.jobs().finish(job, JobState.DONE, null, null);
            lookAgain();
          };
      case SHUTDOWN, STEP_ASIDE, LEASE_LOST ->
          () -> {
            stores.jobs().putBack(job);
            waiting("The job was put back in the queue.");
          };
    };
  }

  private void waiting(String why) {
    stores
        .tables()
        .find(job.table())
        .map(Tables.Known::read)
        .filter(status -> status.phase() == Phase.CONVERTING && status.format().equals("hive"))
        .ifPresent(
            status -> stores.tables().save(status.withPhase(Phase.QUEUED).withSummary(why), "", 0));
  }

  private void end(TableStatus result, @Nullable String error, Duration recheck) {
    TableStatus answer = result;
    if (storesStatus()) {
      if (outcome != JobState.DONE && after != null && onlyTheRequestFailed(after)) {
        save(after.status());
        stores.tables().note(result.withPhase(after.status().phase()));
      } else {
        TableStatus saved = job.requestId() == null ? save(result) : saveAndNote(result);
        answer = result.withHistory(saved.sequence(), saved.updatedAt(), result.history());
      }
    }
    close(answer, error, recheck);
  }

  private boolean storesStatus() {
    return request == null || !Actions.leavesStatus(request);
  }

  /** A refused evolution, say, leaves a converted table as sound as it was. */
  private boolean onlyTheRequestFailed(Sighting seen) {
    return job.requestId() != null
        && seen.entry().iceberg()
        && (outcome == JobState.FAILED || request == null || !Actions.inspects(request.action()));
  }

  /** Leaves a line in the history even if the phase and the findings stay as they are. */
  private TableStatus saveAndNote(TableStatus status) {
    long before =
        stores.tables().find(job.table()).map(known -> known.read().sequence()).orElse(0L);
    TableStatus saved = save(status);
    if (saved.sequence() == before) {
      stores.tables().note(saved);
    }
    return saved;
  }

  private TableStatus save(TableStatus status) {
    return after == null
        ? stores.tables().save(status, "", 0)
        : stores.tables().save(status, after.basis(), after.catalogBytes());
  }

  private void close(@Nullable TableStatus result, @Nullable String error, Duration recheck) {
    stores.jobs().finish(job, outcome, result, error);
    if (after != null && !after.entry().iceberg()) {
      stores.brakes().releaseCutover(job);
    }
    Verdict.Work work = verdict == null ? null : verdict.work();
    if (work != null) {
      stores
          .tables()
          .attempted(job.table(), work.attempt(), stores.clock().instant().plus(recheck));
    }
    // After a failure of the policy's own job, a look would only start it again.
    if (job.requestId() != null || outcome == JobState.DONE) {
      lookAgain();
    }
  }

  private void lookAgain() {
    stores.looks().markAt(job.table(), Hint.SWEPT, stores.clock().instant());
  }
}
