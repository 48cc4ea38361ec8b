package dev.calve.service.reconcile;

import dev.calve.core.Units;
import dev.calve.core.table.TableName;
import dev.calve.core.table.TablePattern;
import dev.calve.engine.Engine;
import dev.calve.service.Stores;
import dev.calve.service.database.Leases;
import dev.calve.service.queue.Hint;
import dev.calve.service.settings.PolicyFile;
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

/** Asks for a look at every table, which makes up for lost events. */
public final class Sweep {
  private static final Logger LOG = LoggerFactory.getLogger(Sweep.class);
  private static final int BATCH = 2_000;

  private final Stores stores;
  private final Engine engine;
  private final PolicyFile policy;
  private final Duration every;
  private final AtomicBoolean wanted = new AtomicBoolean(true);

  public Sweep(Stores stores, Engine engine, PolicyFile policy, Duration every) {
    this.stores = stores;
    this.engine = engine;
    this.policy = policy;
    this.every = every;
  }

  /** Makes the next sweep due now. So is the first after a start. */
  public void want() {
    wanted.set(true);
  }

  public Optional<Instant> last() {
    return stores.controls().get("sweep").map(Instant::parse);
  }

  /** Sweeps if it is time, and no other replica is doing so. */
  public void runIfDue() {
    Instant now = stores.clock().instant();
    if (!wanted.get() && last().filter(last -> last.plus(every).isAfter(now)).isPresent()) {
      return;
    }
    Optional<Leases.Lease> duty = stores.leases().take("sweep");
    if (duty.isEmpty()) {
      return;
    }
    try (Leases.Lease lease = duty.get()) {
      wanted.set(false);
      run();
      lease.fenced(() -> stores.controls().set("sweep", now.toString()));
    } catch (RuntimeException e) {
      want();
      throw e;
    }
  }

  private void run() {
    List<TableName> listed = engine.resolve(TablePattern.ALL);
    for (int from = 0; from < listed.size(); from += BATCH) {
      mark(listed.subList(from, Math.min(listed.size(), from + BATCH)));
    }
    Set<TableName> present = new HashSet<>(listed);
    List<TableName> known = stores.search().names("", BATCH);
    while (!known.isEmpty()) {
      mark(known.stream().filter(table -> !present.contains(table)).toList());
      known = stores.search().names(known.get(known.size() - 1).toString(), BATCH);
    }
    LOG.debug("The sweep found {}.", Units.count(listed.size(), "table"));
  }

  private void mark(List<TableName> tables) {
    Map<TableName, Hint> hints = new HashMap<>();
    for (TableName table : tables) {
      hints.put(table, policy.current().ruleFor(table).isPresent() ? Hint.SWEPT : Hint.UNRULED);
    }
    stores.looks().mark(hints);
  }
}
