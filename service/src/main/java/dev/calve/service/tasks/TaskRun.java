package dev.calve.service.tasks;

import static java.util.Objects.requireNonNull;

import dev.calve.core.CalveException;
import dev.calve.core.api.JobState;
import dev.calve.core.request.Action;
import dev.calve.core.request.Request;
import dev.calve.core.status.Client;
import dev.calve.core.status.Phase;
import dev.calve.core.status.Progress;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.engine.api.ProgressListener;
import dev.calve.service.reconcile.Observation;
import dev.calve.service.reconcile.ReconcileResult;
import dev.calve.service.store.Hint;
import dev.calve.service.store.Leases.Lease;
import dev.calve.service.store.RequestStore;
import dev.calve.service.store.Stores;
import dev.calve.service.store.Task;
import dev.calve.service.tasks.StopSignal.Stop;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One attempt at a task: prepares its request, runs the engine, and stores the result. */
final class TaskRun implements ProgressListener {
  private static final Logger LOG = LoggerFactory.getLogger(TaskRun.class);

  final Task task;
  final Lease lease;
  final StopSignal signal = new StopSignal();
  final ProgressEstimator estimator;
  final Instant startedAt;

  private final TaskContext context;
  private final Stores stores;
  private final TableName table;
  private @Nullable Request request;
  private @Nullable String attempt;

  TaskRun(TaskContext context, Task task, Lease lease) {
    this.context = context;
    this.stores = context.stores();
    this.task = task;
    this.lease = lease;
    table = task.table();
    estimator = new ProgressEstimator(stores.clock());
    startedAt = stores.clock().instant();
  }

  void execute() throws InterruptedException {
    Consumer<TaskResultWriter> end;
    try {
      prepare();
      Request asked = request;
      if (asked == null) {
        return;
      }
      TableStatus result = signal.interruptibly(() -> context.engine().run(asked, this));
      if (result.phase() == Phase.FAILED && !TaskResultWriter.inspects(asked)) {
        throw CalveException.failed(Objects.requireNonNullElse(result.summary(), "It failed."));
      }
      end = writer -> writer.finished(result);
    } catch (RuntimeException e) {
      LOG.debug("The job failed", e);
      end = writer -> signal.stopped().ifPresentOrElse(writer::stopped, () -> writer.failed(e));
    }
    TaskResultWriter writer =
        new TaskResultWriter(stores, context.backoff(), task, request, attempt, observeAgain());
    persist(end, writer);
    String action = request == null ? task.action() : request.action().label();
    context
        .meters()
        .timer("calve.job.duration", "action", action, "outcome", writer.outcome().label())
        .record(Duration.between(startedAt, stores.clock().instant()));
  }

  /** Sets {@link #request}, unless the policy no longer wants anything. */
  private void prepare() {
    if (task.cancelling()) {
      signal.stop(Stop.CANCELLED);
    }
    if (task.attempts() > context.backoff().attempts()) {
      throw CalveException.failed("The service ended each time that it ran this job.");
    }
    if (task.requestId() == null) {
      askPolicy();
      return;
    }
    Request asked = stores.requests().body(task.requestId()).request(table);
    request = asked;
    if (stores.requests().converts(task)) {
      // A request can start before the reconciler has shown its table as queued.
      Observation seen =
          signal
              .interruptibly(() -> context.observer().observe(table, asked.options()))
              .orElse(null);
      if (seen != null && seen.status().phase() == Phase.HIVE) {
        TableStatus queued =
            seen.status().withPhase(Phase.QUEUED).withSummary(RequestStore.WAITING);
        lease.fenced(() -> stores.tables().save(queued, "", seen.catalogBytes()));
      }
    }
  }

  /** The task may have waited for hours, during which the table and the policy can change. */
  private void askPolicy() {
    ReconcileResult result =
        signal.interruptibly(() -> context.reconciler().reconcile(table, Hint.SWEPT, lease));
    ReconcileResult.Work work = result.work();
    if (result.again() != null) {
      stores.reconcileQueue().markAt(table, Hint.CHANGED, result.again());
    }
    if (work == null) {
      lease.fenced(() -> stores.tasks().finish(task, JobState.DONE, null, null));
    } else {
      request = work.request();
      attempt = work.attempt();
      lease.fenced(() -> stores.tasks().setAction(task, work.request().action()));
    }
  }

  private @Nullable Observation observeAgain() {
    if (signal.stopped().filter(Set.of(Stop.SHUTDOWN, Stop.LEASE_LOST)::contains).isPresent()) {
      return null;
    }
    try {
      Optional<Observation> after =
          context.observer().observe(table, request == null ? null : request.options());
      after.ifPresent(seen -> stores.tables().saveLastListing(table, seen.lastListing()));
      return after.orElse(null);
    } catch (RuntimeException e) {
      LOG.debug("The table could not be read after its job", e);
      return null;
    }
  }

  /** Retries through a restart of the database. If that fails, the task becomes an orphan. */
  private void persist(Consumer<TaskResultWriter> end, TaskResultWriter writer)
      throws InterruptedException {
    for (int tries = 1; ; tries++) {
      try {
        lease.fenced(() -> end.accept(writer));
        stores.database().flush();
        return;
      } catch (RuntimeException e) {
        if (lease.lost() || tries == 30 || signal.stopped().equals(Optional.of(Stop.SHUTDOWN))) {
          throw e;
        }
        Thread.sleep(1_000);
      }
    }
  }

  @Override
  public void phase(TableStatus status) {
    try {
      if (TaskResultWriter.changesStatus(request)) {
        signal.uninterruptibly(() -> lease.fenced(() -> stores.tables().save(status, "", 0)));
      }
    } catch (RuntimeException e) {
      // The task may go on: if the database stays down, beforeCommit stops it.
      LOG.warn("A status was not stored: {}", CalveException.describe(e));
    }
  }

  @Override
  public void progress(Progress progress) {
    estimator.add(progress);
  }

  /** Counts the cut-over towards the daily limit. From here on only a lost lease stops the task. */
  @Override
  public void beforeCutOver() {
    signal.uninterruptibly(
        () -> {
          lease.fenced(this::reserveCutover);
          stores.database().flush();
        });
  }

  private void reserveCutover() {
    checkNotStopped();
    Integer limit =
        task.requestId() == null ? context.policy().current().maxCutoversPerDay() : null;
    // A sync that rebuilds lost metadata swaps too, but converts no further table.
    if (asksFor(Action.MIGRATE, Action.CUTOVER)
        && (heldForClients() || !stores.limits().reserveCutover(task, limit))) {
      signal.stop(Stop.HELD);
    }
    signal.ignoreFurtherStops();
  }

  /** A conversion can take hours, in which a job may appear that is not ready. */
  private boolean heldForClients() {
    return task.requestId() == null
        && context
            .policy()
            .current()
            .ruleFor(table)
            .filter(rule -> rule.safeguards().requireReadyClients())
            .isPresent()
        && !Client.unready(stores.clients().of(table)).isEmpty();
  }

  /** Checks the lease and any cancellation. A pause holds back only tasks that have not started. */
  @Override
  public void beforeCommit() {
    signal.uninterruptibly(() -> lease.fenced(this::checkNotStopped));
    // Stopping these between two writes would leave the table half way.
    if (asksFor(Action.ROLLBACK, Action.FINALIZE)) {
      signal.ignoreFurtherStops();
    }
  }

  private boolean asksFor(Action... actions) {
    return List.of(actions).contains(requireNonNull(request).action());
  }

  private void checkNotStopped() {
    if (stores.tasks().find(task.id()).map(Task::cancelling).orElse(true)) {
      signal.stop(Stop.CANCELLED);
    }
    signal.check();
  }
}
