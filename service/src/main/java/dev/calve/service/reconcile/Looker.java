package dev.calve.service.reconcile;

import dev.calve.core.CalveException;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.service.Stores;
import dev.calve.service.database.Leases.Lease;
import dev.calve.service.queue.Job;
import dev.calve.service.queue.Jobs;
import dev.calve.service.queue.Looks;
import dev.calve.service.queue.Looks.Look;
import dev.calve.service.queue.Retries;
import dev.calve.service.requests.Requests;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/** Takes the looks that are due, and turns the policy's wishes into jobs. */
public final class Looker {
  private static final Logger LOG = LoggerFactory.getLogger(Looker.class);

  private final Stores stores;
  private final Examiner examiner;
  private final Ledger ledger;
  private final Retries retries;
  private final String catalogName;

  public Looker(
      Stores stores, Examiner examiner, Ledger ledger, Retries retries, String catalogName) {
    this.stores = stores;
    this.examiner = examiner;
    this.ledger = ledger;
    this.retries = retries;
    this.catalogName = catalogName;
  }

  /** Looks at a few tables, and says whether there were any. */
  public boolean lookAtSome(Looks.Order order) {
    boolean any = false;
    for (TableName table : stores.looks().due(order)) {
      Optional<Lease> taken = stores.leases().take(table.toString());
      if (taken.isPresent()) {
        any = true;
        try (Lease lease = taken.get();
            MDC.MDCCloseable unused = MDC.putCloseable("table", table.toString())) {
          stores.looks().findDue(table).ifPresent(look -> look(table, look, lease));
        }
      }
    }
    return any;
  }

  private void look(TableName table, Look look, Lease lease) {
    Examiner.Memory memory = ledger.recall(table);
    try {
      Verdict verdict = examiner.examine(table, look.reason(), memory);
      lease.fenced(() -> settle(table, look, verdict));
    } catch (RuntimeException e) {
      lease.fenced(() -> failed(table, look, e));
      if (Retries.is(e, CalveException.Kind.UNAVAILABLE)) {
        // The loop says so once, and slows down: the other tables would fare no better.
        throw e;
      }
    }
  }

  private void settle(TableName table, Look look, Verdict verdict) {
    List<Job> open = stores.jobs().open(table);
    // A job that has begun, and waits to be tried again, owns the status until it ends.
    if (verdict.status() == null || open.stream().allMatch(job -> job.attempts() == 0)) {
      ledger.store(table, awaitingRequest(verdict, open));
    }
    Verdict.Work work = verdict.work();
    if (work != null) {
      // The job decides again, and must not take itself for a repeat.
      stores.tables().attempted(table, "", Instant.EPOCH);
    }
    if (work == null
        && (verdict.status() == null || open.stream().allMatch(j -> j.attempts() == 0))) {
      stores.jobs().withdraw(table);
    } else if (work != null && open.isEmpty()) {
      Jobs.Priority priority =
          look.reason().fromEvent() ? Jobs.Priority.EVENT : Jobs.Priority.SWEEP;
      stores.jobs().add(null, List.of(table), work.request().action().label(), priority);
    }
    stores.looks().done(look, verdict.again());
  }

  private Verdict awaitingRequest(Verdict verdict, List<Job> open) {
    TableStatus status = verdict.status();
    if (status == null
        || status.phase() != Phase.HIVE
        || open.stream().noneMatch(stores.requests()::converts)) {
      return verdict;
    }
    return verdict.withStatus(status.withPhase(Phase.QUEUED).withSummary(Requests.WAITING));
  }

  private void failed(TableName table, Look look, RuntimeException failure) {
    int failures = look.failures() + 1;
    if (Retries.is(failure, CalveException.Kind.UNAVAILABLE) || failures < retries.attempts()) {
      stores.looks().failed(look, retries.delay(Math.min(failures, 3)));
      return;
    }
    LOG.debug("The look failed", failure);
    String cause = CalveException.describe(failure);
    stores.tables().save(stores.tables().failed(catalogName, table, cause), "", 0);
    stores.looks().done(look, null);
  }
}
