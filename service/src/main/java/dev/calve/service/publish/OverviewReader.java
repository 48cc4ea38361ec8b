package dev.calve.service.publish;

import dev.calve.core.finding.Code;
import dev.calve.core.settings.CalveSettings;
import dev.calve.service.config.PolicyFile;
import dev.calve.service.config.ServiceSettings;
import dev.calve.service.reconcile.CatalogProbe;
import dev.calve.service.reconcile.Sweep;
import dev.calve.service.store.Stores;
import dev.calve.service.store.Task;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Reads the overview. Its sums are kept for ten times as long as they took, and a reader gets the
 * last ones rather than wait long for new ones.
 */
public final class OverviewReader {
  private static final Duration PATIENCE = Duration.ofMillis(80);
  private static final Duration LONGEST_KEPT = Duration.ofSeconds(15);
  private static final int ALARMS_NAMED = 10;

  private final Stores stores;
  private final PolicyFile policy;
  private final Sweep sweep;
  private final CatalogProbe probe;
  private final ServiceSettings settings;
  private final AtomicBoolean scanning = new AtomicBoolean();
  private volatile @Nullable Scan last;

  private record Scan(Sums sums, long freshUntil) {}

  public OverviewReader(
      Stores stores, PolicyFile policy, Sweep sweep, CatalogProbe probe, ServiceSettings settings) {
    this.stores = stores;
    this.policy = policy;
    this.sweep = sweep;
    this.probe = probe;
    this.settings = settings;
  }

  public Overview current() {
    Sums all = sums();
    return new Overview(
        settings.engine().catalogName(),
        probe.health(),
        stores.limits().pauseState(),
        policy.error().orElse(null),
        policy.current().maxCutoversPerDay(),
        stores.limits().cutoversToday(),
        all.cutOverTables(),
        stores.limits().alarms(),
        stores.limits().alarmed(ALARMS_NAMED),
        all.attention(),
        sweep.last().orElse(null),
        settings.get(CalveSettings.ASSESS_ENABLED),
        stores.totals().total(all.phases()),
        all.warehouse(),
        all.databases(),
        all.owners(),
        all.waves(),
        all.phases(),
        all.findings(),
        Arrays.stream(Code.values()).filter(Code::acceptable).toList(),
        all.samples(),
        stores.tasks().running().stream().map(Task::view).toList(),
        all.waiting(),
        all.jobs(),
        all.looks(),
        stores.outbox().size());
  }

  /** Sums up now, however long that takes. */
  public void refresh() {
    scan();
  }

  private Sums sums() {
    Scan known = last;
    if (known == null) {
      return scan().sums();
    }
    if (System.nanoTime() - known.freshUntil() < 0 || !scanning.compareAndSet(false, true)) {
      return known.sums();
    }
    CompletableFuture<Scan> next = CompletableFuture.supplyAsync(this::scan);
    return next.whenComplete((scan, failure) -> scanning.set(false))
        .copy()
        .completeOnTimeout(known, PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
        // The other parts of the overview meet the same failure, and report it as it is.
        .exceptionally(failure -> known)
        .join()
        .sums();
  }

  private Scan scan() {
    long start = System.nanoTime();
    Sums sums = Sums.read(stores);
    long end = System.nanoTime();
    Scan scan = new Scan(sums, end + Math.min(10 * (end - start), LONGEST_KEPT.toNanos()));
    last = scan;
    return scan;
  }
}
