package dev.calve.service.fleet;

import dev.calve.service.Stores;
import dev.calve.service.queue.Backlog;
import dev.calve.service.queue.Job;
import dev.calve.service.reconcile.Sweep;
import dev.calve.service.settings.PolicyFile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes the overview. What reads every table's row is reused for ten times as long as it took. */
public final class Overviews {
  private final Stores stores;
  private final PolicyFile policy;
  private final Sweep sweep;
  private final String catalogName;
  private @Nullable Sums sums;
  private long freshUntil;

  private record Sums(
      List<Fleet.PhaseCount> phases,
      List<Fleet.FindingCount> findings,
      List<Fleet.Sample> samples,
      Backlog jobs,
      Backlog looks) {}

  public Overviews(Stores stores, PolicyFile policy, Sweep sweep, String catalogName) {
    this.stores = stores;
    this.policy = policy;
    this.sweep = sweep;
    this.catalogName = catalogName;
  }

  public Overview current() {
    Sums all = sums();
    return new Overview(
        catalogName,
        stores.brakes().state(),
        policy.error().orElse(null),
        policy.current().maxCutoversPerDay(),
        stores.brakes().cutoversToday(),
        stores.brakes().alarms(),
        sweep.last().orElse(null),
        stores.fleet().total(all.phases()),
        all.phases(),
        all.findings(),
        all.samples(),
        stores.jobs().running().stream().map(Job::view).toList(),
        all.jobs(),
        all.looks(),
        stores.outbox().size());
  }

  private synchronized Sums sums() {
    long start = System.nanoTime();
    if (sums == null || start - freshUntil > 0) {
      Fleet fleet = stores.fleet();
      sums =
          new Sums(
              fleet.phases(),
              fleet.findings(),
              fleet.samples(),
              stores.jobs().backlog(),
              stores.looks().backlog());
      freshUntil = start + Math.min(10 * (System.nanoTime() - start), 15_000_000_000L);
    }
    return sums;
  }
}
