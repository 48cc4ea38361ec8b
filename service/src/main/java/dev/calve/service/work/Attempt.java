package dev.calve.service.work;

import static java.util.Objects.requireNonNull;

import dev.calve.core.CalveException;
import dev.calve.core.api.JobState;
import dev.calve.core.request.Action;
import dev.calve.core.request.Request;
import dev.calve.core.status.Phase;
import dev.calve.core.status.Progress;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.engine.Observer;
import dev.calve.service.Stores;
import dev.calve.service.database.Leases.Lease;
import dev.calve.service.queue.Hint;
import dev.calve.service.queue.Job;
import dev.calve.service.reconcile.Examiner;
import dev.calve.service.reconcile.Sighting;
import dev.calve.service.reconcile.Verdict;
import dev.calve.service.requests.Requests;
import dev.calve.service.work.Control.Stop;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One attempt at one job, from its start to its stored ending. */
final class Attempt implements Observer {
  private static final Logger LOG = LoggerFactory.getLogger(Attempt.class);

  final Job job;
  final Lease lease;
  final Control control = new Control();
  final Pace pace;
  final Instant startedAt;
  private final Workshop shop;
  private final Stores stores;
  private final TableName table;
  private @Nullable Request request;
  private @Nullable Verdict verdict;
  private @Nullable Sighting before;

  Attempt(Workshop shop, Job job, Lease lease) {
    this.shop = shop;
    this.stores = shop.stores();
    this.job = job;
    this.lease = lease;
    table = job.table();
    pace = new Pace(stores.clock());
    startedAt = stores.clock().instant();
  }

  void run() throws InterruptedException {
    TableStatus result = null;
    RuntimeException failure = null;
    try {
      request = prepare();
      if (request == null) {
        return;
      }
      Request asked = request;
      result = control.interruptibly(() -> shop.engine().run(asked, this));
      if (result.phase() == Phase.FAILED && !Actions.inspects(asked.action())) {
        failure = CalveException.failed(Objects.requireNonNullElse(result.summary(), "It failed."));
      }
    } catch (RuntimeException e) {
      LOG.debug("The job failed", e);
      failure = e;
    }
    Ending ending = new Ending(shop, job, request, verdict, observeAgain());
    Runnable store =
        failure == null && result != null
            ? ending.finished(result)
            : ending.broken(requireNonNull(failure), control.stopped().orElse(null));
    persist(store);
    shop.meters()
        .timer(
            "calve.job.duration",
            "action",
            request == null ? job.action() : request.action().label(),
            "outcome",
            ending.outcome().label())
        .record(Duration.between(startedAt, stores.clock().instant()));
  }

  /** What to ask of the engine; null if the policy no longer wants anything. */
  private @Nullable Request prepare() {
    if (job.cancelling()) {
      control.stop(Stop.CANCELLED);
    }
    if (job.attempts() > shop.retries().attempts()) {
      throw CalveException.failed("The service ended each time that it ran this job.");
    }
    String requestId = job.requestId();
    return requestId == null ? decide() : asked(requestId);
  }

  private Request asked(String requestId) {
    Request asked = stores.requests().body(requestId).request(table);
    request = asked;
    before =
        control.interruptibly(() -> shop.examiner().observe(table, asked.options())).orElse(null);
    Sighting seen = before;
    if (seen != null && seen.status().phase() == Phase.HIVE && stores.requests().converts(job)) {
      TableStatus queued = seen.status().withPhase(Phase.QUEUED).withSummary(Requests.WAITING);
      lease.fenced(() -> stores.tables().save(queued, "", seen.catalogBytes()));
    }
    return asked;
  }

  /**
   * The job may have waited for hours, in which the table, the policy and the time have changed.
   */
  private @Nullable Request decide() {
    Examiner.Memory memory = shop.ledger().recall(table);
    Verdict decided =
        control.interruptibly(() -> shop.examiner().examine(table, Hint.SWEPT, memory));
    verdict = decided;
    Verdict.Work work = decided.work();
    lease.fenced(
        () -> {
          shop.ledger().store(table, decided);
          if (decided.again() != null) {
            stores.looks().markAt(table, Hint.CHANGED, decided.again());
          }
          if (work == null) {
            stores.jobs().finish(job, JobState.DONE, null, null);
          } else {
            stores.jobs().rename(job, work.request().action());
          }
        });
    return work == null ? null : work.request();
  }

  private @Nullable Sighting observeAgain() {
    if (control.stopped().filter(Set.of(Stop.SHUTDOWN, Stop.LEASE_LOST)::contains).isPresent()) {
      return null;
    }
    try {
      return shop.examiner()
          .observe(table, request == null ? null : request.options())
          .orElse(null);
    } catch (RuntimeException e) {
      LOG.debug("The table could not be looked at after its job", e);
      return null;
    }
  }

  /** Outlasts a restart of the database. If it gives up, the job is taken over like a dead one. */
  private void persist(Runnable ending) throws InterruptedException {
    for (int tries = 1; ; tries++) {
      try {
        lease.fenced(ending);
        stores.database().flush();
        return;
      } catch (RuntimeException e) {
        if (lease.lost() || tries == 30 || control.stopped().equals(Optional.of(Stop.SHUTDOWN))) {
          throw e;
        }
        Thread.sleep(1_000);
      }
    }
  }

  @Override
  public void phase(TableStatus status) {
    if (!Actions.leavesStatus(requireNonNull(request))) {
      control.undisturbed(() -> record(status));
    }
  }

  private void record(TableStatus status) {
    try {
      lease.fenced(() -> stores.tables().save(status, "", 0));
    } catch (RuntimeException e) {
      // Not worth the job: nothing is committed without the database.
      LOG.warn("A status was not stored: {}", CalveException.describe(e));
    }
  }

  @Override
  public void progress(Progress progress) {
    pace.add(progress);
  }

  @Override
  public void beforeCommit() {
    control.undisturbed(
        () -> {
          lease.fenced(this::clearToCommit);
          stores.database().flush();
        });
  }

  private void clearToCommit() {
    if (stores.jobs().find(job.id()).map(Job::cancelling).orElse(true)) {
      control.stop(Stop.CANCELLED);
    }
    control.check();
    Action action = requireNonNull(request).action();
    TableStatus atStart =
        verdict != null ? verdict.status() : before != null ? before.status() : null;
    if (Actions.cutsOver(action) && (atStart == null || atStart.format().equals("hive"))) {
      Integer limit = job.requestId() == null ? shop.policy().current().maxCutoversPerDay() : null;
      if (!stores.brakes().reserveCutover(job, limit)) {
        control.stop(Stop.DAILY_LIMIT);
      }
    }
    if (Actions.indivisible(action)) {
      control.commit();
    }
  }
}
