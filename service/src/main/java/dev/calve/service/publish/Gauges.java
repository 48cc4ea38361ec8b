package dev.calve.service.publish;

import dev.calve.core.status.Phase;
import dev.calve.service.store.TableTotals;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** The overview as metrics. Labels are phases and codes, never tables' names. */
public final class Gauges {
  private final MeterRegistry meters;
  private final Map<Series, AtomicLong> values = new HashMap<>();

  private record Series(String name, Tags tags) {}

  public Gauges(MeterRegistry meters) {
    this.meters = meters;
  }

  public synchronized void update(Overview now) {
    Map<Series, Long> next = new HashMap<>();
    values.keySet().forEach(series -> next.put(series, 0L));
    for (Phase phase : Phase.values()) {
      next.put(series("calve.tables", "phase", phase.label()), 0L);
    }
    for (TableTotals.PhaseCount count : now.phases()) {
      next.put(series("calve.tables", "phase", count.phase().label()), count.tables());
      next.put(series("calve.table.bytes", "phase", count.phase().label()), count.bytes());
    }
    for (TableTotals.FindingCount count : now.findings()) {
      next.put(
          series("calve.findings", "code", count.code(), "severity", count.severity().label()),
          count.tables());
    }
    next.put(series("calve.queue.size", "queue", "jobs"), now.jobs().size());
    next.put(series("calve.queue.size", "queue", "looks"), now.looks().size());
    next.put(series("calve.queue.age.seconds", "queue", "jobs"), now.jobs().oldestSeconds());
    next.put(series("calve.queue.age.seconds", "queue", "looks"), now.looks().oldestSeconds());
    next.put(series("calve.jobs.running"), (long) now.running().size());
    next.put(series("calve.outbox.size"), now.unpublished());
    next.put(series("calve.cutovers.today"), now.cutoversToday());
    next.put(series("calve.alarms"), now.alarms());
    next.put(series("calve.paused"), now.pause().paused() ? 1L : 0L);
    next.put(series("calve.policy.invalid"), now.policyError() == null ? 0L : 1L);
    if (now.lastSweep() != null) {
      next.put(series("calve.sweep.timestamp.seconds"), now.lastSweep().getEpochSecond());
    }
    next.forEach((series, value) -> values.computeIfAbsent(series, this::register).set(value));
  }

  private static Series series(String name, String... tags) {
    return new Series(name, Tags.of(tags));
  }

  private AtomicLong register(Series series) {
    AtomicLong value = new AtomicLong();
    meters.gauge(series.name(), series.tags(), value);
    return value;
  }
}
