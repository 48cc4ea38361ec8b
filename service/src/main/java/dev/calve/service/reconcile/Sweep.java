package dev.calve.service.reconcile;

import dev.calve.core.Units;
import dev.calve.core.table.TableName;
import dev.calve.core.table.TablePattern;
import dev.calve.engine.api.Engine;
import dev.calve.service.config.PolicyFile;
import dev.calve.service.store.Hint;
import dev.calve.service.store.Leases;
import dev.calve.service.store.Stores;
import dev.calve.service.store.TableFilter;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Queues every table for reconciling, which makes up for lost events. */
public final class Sweep {
  private static final Logger LOG = LoggerFactory.getLogger(Sweep.class);
  private static final int BATCH = 2_000;

  private final Stores stores;
  private final Engine engine;
  private final PolicyFile policy;
  private final Duration every;
  private final AtomicBoolean due = new AtomicBoolean(true);

  public Sweep(Stores stores, Engine engine, PolicyFile policy, Duration every) {
    this.stores = stores;
    this.engine = engine;
    this.policy = policy;
    this.every = every;
  }

  /** Makes the next sweep due now, as it is after a start. */
  public void makeDue() {
    due.set(true);
  }

  public Optional<Instant> last() {
    return stores.values().get("sweep").map(Instant::parse);
  }

  /** Sweeps if it is time, and no other replica is doing so. */
  public void runIfDue() {
    Instant now = stores.clock().instant();
    if (!due.get() && last().filter(last -> last.plus(every).isAfter(now)).isPresent()) {
      return;
    }
    Optional<Leases.Lease> taken = stores.leases().take("sweep");
    if (taken.isEmpty()) {
      return;
    }
    try (Leases.Lease lease = taken.get()) {
      due.set(false);
      run();
      lease.fenced(() -> stores.values().set("sweep", now.toString()));
    } catch (RuntimeException e) {
      makeDue();
      throw e;
    }
  }

  private void run() {
    stores.tables().countWatchedFiles();
    List<TableName> listed = engine.resolve(TablePattern.ALL);
    for (int from = 0; from < listed.size(); from += BATCH) {
      mark(listed.subList(from, Math.min(listed.size(), from + BATCH)));
    }
    Set<TableName> present = new HashSet<>(listed);
    List<TableName> known = stores.search().names(new TableFilter(), "", BATCH);
    while (!known.isEmpty()) {
      mark(known.stream().filter(table -> !present.contains(table)).toList());
      known =
          stores.search().names(new TableFilter(), known.get(known.size() - 1).toString(), BATCH);
    }
    LOG.debug("The sweep found {}.", Units.count(listed.size(), "table"));
  }

  private void mark(List<TableName> tables) {
    Map<TableName, Hint> hints = new HashMap<>();
    for (TableName table : tables) {
      hints.put(table, policy.current().ruleFor(table).isPresent() ? Hint.SWEPT : Hint.UNRULED);
    }
    stores.reconcileQueue().mark(hints);
  }
}
