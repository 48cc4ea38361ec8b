package dev.calve.service.reconcile;

import dev.calve.core.CalveException;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.service.config.Backoff;
import dev.calve.service.store.Leases.Lease;
import dev.calve.service.store.ReconcileQueue;
import dev.calve.service.store.Stores;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/** Takes due tables from the queue, reconciles each under its lease, and retries failures. */
public record ReconcileWorker(Stores stores, Reconciler reconciler, Backoff backoff) {
  private static final Logger LOG = LoggerFactory.getLogger(ReconcileWorker.class);

  /**
   * Reconciles a few tables, and says whether there were any.
   *
   * @param queued hears of each table that has work, once a task could take its lease
   */
  public boolean reconcileDue(ReconcileQueue.Order order, Runnable queued) {
    boolean any = false;
    for (TableName table : stores.reconcileQueue().due(order)) {
      Optional<Lease> taken = stores.leases().take(table.toString());
      if (taken.isPresent()) {
        any = true;
        boolean hasWork;
        try (Lease lease = taken.get();
            MDC.MDCCloseable unused = MDC.putCloseable("table", table.toString())) {
          hasWork =
              stores
                  .reconcileQueue()
                  .findDue(table)
                  .map(item -> reconcile(table, item, lease))
                  .orElse(false);
        }
        if (hasWork) {
          queued.run();
        }
      }
    }
    return any;
  }

  /** Says whether the table has work. */
  private boolean reconcile(TableName table, ReconcileQueue.Item item, Lease lease) {
    ReconcileQueue queue = stores.reconcileQueue();
    try {
      ReconcileResult result = reconciler.reconcile(table, item.reason(), lease);
      queue.done(item, result.again());
      return result.work() != null;
    } catch (RuntimeException e) {
      boolean outage =
          e instanceof CalveException known && known.kind() == CalveException.Kind.UNAVAILABLE;
      int failures = item.failures() + 1;
      if (outage || failures < backoff.attempts()) {
        lease.fenced(() -> queue.failed(item, backoff.delay(Math.min(failures, 3))));
      } else {
        LOG.debug("The table could not be reconciled", e);
        TableStatus failed = stores.tables().failed(table, CalveException.describe(e));
        lease.fenced(() -> stores.tables().save(failed, "", 0));
        queue.done(item, null);
      }
      if (outage) {
        // The other tables would fail too. The loop logs the outage once, and slows down.
        throw e;
      }
      return false;
    }
  }
}
