package dev.calve.service.tasks;

import dev.calve.core.CalveException;
import dev.calve.core.UserInput;
import dev.calve.core.api.JobState;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.request.Action;
import dev.calve.core.request.Request;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.service.config.Backoff;
import dev.calve.service.reconcile.Observation;
import dev.calve.service.store.Assessment;
import dev.calve.service.store.Hint;
import dev.calve.service.store.Stores;
import dev.calve.service.store.TableStore;
import dev.calve.service.store.Task;
import dev.calve.service.tasks.StopSignal.Stop;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stores how a run ended. Call it in a transaction that the table's lease fences. */
final class TaskResultWriter {
  private static final Logger LOG = LoggerFactory.getLogger(TaskResultWriter.class);

  /** When the policy retries an unchanged table, since a deleted file shows as no change. */
  private static final Duration RECHECK = Duration.ofDays(1);

  private static final Duration RECHECK_FAILED = Duration.ofHours(1);
  private static final Duration RECHECK_WRITER = Duration.ofMinutes(1);

  private static final Set<Code> WRITER = Set.of(Code.WRITER_ACTIVE, Code.WRITE_IN_PROGRESS);

  private final Backoff backoff;
  private final Stores stores;
  private final Task task;
  private final @Nullable Request request;
  private final @Nullable String attempt;
  private final @Nullable Observation after;
  private JobState outcome = JobState.QUEUED;

  /** {@code attempt} is the fingerprint of a policy's task; {@code after} is the table now. */
  TaskResultWriter(
      Stores stores,
      Backoff backoff,
      Task task,
      @Nullable Request request,
      @Nullable String attempt,
      @Nullable Observation after) {
    this.stores = stores;
    this.backoff = backoff;
    this.task = task;
    this.request = request;
    this.attempt = attempt;
    this.after = after;
  }

  /** {@code QUEUED} if the task goes on. */
  JobState outcome() {
    return outcome;
  }

  void finished(TableStatus result) {
    boolean refused =
        (result.phase() == Phase.BLOCKED || Finding.anyBlocks(result.findings()))
            && !plansToMend(result);
    outcome =
        result.phase() == Phase.FAILED
            ? JobState.FAILED
            : refused ? JobState.BLOCKED : JobState.DONE;
    boolean writer = result.findings().stream().map(Finding::code).anyMatch(WRITER::contains);
    saveResult(result, null, writer ? RECHECK_WRITER : RECHECK);
    if (request != null && after != null && after.assessedBy(request)) {
      stores.tables().saveAssessment(task.table(), Assessment.of(result, stores.clock().instant()));
    }
  }

  /**
   * Such a dry run still shows the blockers that it would mend. A refusal's summary is its cause.
   */
  private boolean plansToMend(TableStatus result) {
    return request != null
        && request.dryRun()
        && (request.action() == Action.SYNC || request.action() == Action.ROLLBACK)
        && result.findings().stream()
            .noneMatch(finding -> finding.message().equals(result.summary()));
  }

  void failed(RuntimeException failure) {
    String cause = CalveException.describe(failure);
    CalveException.Kind kind = failure instanceof CalveException known ? known.kind() : null;
    boolean permanent = kind == CalveException.Kind.USAGE || kind == CalveException.Kind.NOT_FOUND;
    if (!permanent && task.attempts() < backoff.attempts()) {
      Duration delay = backoff.delay(task.attempts());
      LOG.warn(
          "{} failed, and is tried again in {}: {}", task.name(), UserInput.format(delay), cause);
      stores.tasks().retry(task, delay, cause);
      showAsQueued("Attempt %d failed, and another follows: %s".formatted(task.attempts(), cause));
      return;
    }
    outcome = JobState.FAILED;
    TableStatus failed =
        after == null
            ? stores.tables().failed(task.table(), cause)
            : TableStore.asFailed(after.status(), cause);
    if (kind == CalveException.Kind.USAGE) {
      stores.tasks().markWrongUsage(task);
    }
    if (permanent && (task.requestId() != null || after == null)) {
      // The request was wrong, so the table's status stays.
      finishTask(failed, cause, RECHECK_FAILED);
      reconcileAgain();
    } else {
      saveResult(failed, cause, RECHECK_FAILED);
    }
  }

  void stopped(Stop stop) {
    if (stop == Stop.CANCELLED) {
      outcome = JobState.CANCELLED;
      if (after != null && changesStatus(request)) {
        // The journal may still say converting, after an earlier attempt that broke off.
        boolean abandoned = after.status().phase() == Phase.CONVERTING && !after.entry().iceberg();
        TableStatus status = abandoned ? after.status().withPhase(Phase.HIVE) : after.status();
        saveWithHistory(status.withSummary("The job was cancelled."));
      }
      finishTask(null, null, RECHECK);
    } else if (stop == Stop.HELD) {
      stores.tasks().finish(task, JobState.DONE, null, null);
      reconcileAgain();
    } else {
      stores.tasks().putBack(task);
      showAsQueued("The job was put back in the queue.");
    }
  }

  private void showAsQueued(String why) {
    stores
        .tables()
        .find(task.table())
        .map(TableStore.StoredTable::read)
        .filter(status -> status.phase() == Phase.CONVERTING && status.format().equals("hive"))
        .ifPresent(
            status -> stores.tables().save(status.withPhase(Phase.QUEUED).withSummary(why), "", 0));
  }

  private void saveResult(TableStatus result, @Nullable String error, Duration recheck) {
    TableStatus answer = result;
    if (changesStatus(request)) {
      if (outcome != JobState.DONE && after != null && onlyTheRequestFailed(after)) {
        save(after.status());
        stores.tables().addToHistory(result.withPhase(after.status().phase()));
      } else {
        TableStatus saved = task.requestId() == null ? save(result) : saveWithHistory(result);
        answer = result.withHistory(saved.sequence(), saved.updatedAt(), result.history());
      }
    }
    if (request != null && request.action() == Action.ASSESS) {
      answer = answer.withClients(stores.clients().of(task.table()));
    }
    finishTask(answer, error, recheck);
  }

  static boolean changesStatus(@Nullable Request request) {
    return request == null || !(request.dryRun() || request.action() == Action.EXPLAIN);
  }

  /** Whether a blocker or failure in the result is about the table, and not about the request. */
  static boolean inspects(Request request) {
    return request.action() == Action.ASSESS || request.action() == Action.VERIFY;
  }

  /** For example, a refused evolution must not mark a sound Iceberg table as blocked. */
  private boolean onlyTheRequestFailed(Observation seen) {
    return task.requestId() != null
        && seen.entry().iceberg()
        && (outcome == JobState.FAILED || request == null || !inspects(request));
  }

  /** Leaves a line in the history even if the phase and the findings stay as they are. */
  private TableStatus saveWithHistory(TableStatus status) {
    long before =
        stores.tables().find(task.table()).map(known -> known.read().sequence()).orElse(0L);
    TableStatus saved = save(status);
    if (saved.sequence() == before) {
      stores.tables().addToHistory(saved);
    }
    return saved;
  }

  private TableStatus save(TableStatus status) {
    return after == null
        ? stores.tables().save(status, "", 0)
        : stores.tables().save(status, after.basis(), after.catalogBytes());
  }

  private void finishTask(@Nullable TableStatus result, @Nullable String error, Duration recheck) {
    stores.tasks().finish(task, outcome, result, error);
    if (after != null && !after.entry().iceberg()) {
      stores.limits().releaseCutover(task);
    }
    Instant now = stores.clock().instant();
    if (attempt != null) {
      stores.tables().saveAttempt(task.table(), attempt, now.plus(recheck));
    }
    // After a failure of the policy's own task, reconciling at once would only start it again.
    boolean atOnce = task.requestId() != null || outcome == JobState.DONE;
    stores.reconcileQueue().markAt(task.table(), Hint.SWEPT, atOnce ? now : now.plus(recheck));
  }

  private void reconcileAgain() {
    stores.reconcileQueue().markAt(task.table(), Hint.SWEPT, stores.clock().instant());
  }
}
