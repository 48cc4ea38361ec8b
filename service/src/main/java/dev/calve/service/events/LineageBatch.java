package dev.calve.service.events;

import static java.util.Objects.requireNonNull;

import dev.calve.core.table.TableName;
import dev.calve.service.store.Hint;
import dev.calve.service.store.JobRun;
import dev.calve.service.store.Stores;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Stores lineage events, and queues the tables whose clients they change. */
public final class LineageBatch implements RecordBatch {
  private static final Duration NOTE_EVERY = Duration.ofSeconds(10);

  private final Stores stores;
  private final Runnable sweep;
  private final Counter accepted;
  private final Counter unreadable;
  private final List<JobRun> events = new ArrayList<>();
  private int pending;
  private Instant noted = Instant.MIN;

  /** {@code sweep} has every table looked at, for those that waited until the topic was read. */
  public LineageBatch(Stores stores, Runnable sweep, MeterRegistry meters) {
    this.stores = stores;
    this.sweep = sweep;
    accepted = meters.counter("calve.lineage.events", "outcome", "accepted");
    unreadable = meters.counter("calve.lineage.events", "outcome", "unreadable");
  }

  @Override
  public Optional<String> add(byte @Nullable [] record) {
    if (record == null) {
      return Optional.empty();
    }
    try {
      for (JobRun event : LineageEvents.read(record, stores.clock().instant())) {
        events.add(event);
        pending += 1 + event.uses().size();
      }
      accepted.increment();
      return Optional.empty();
    } catch (UnreadableEventException e) {
      unreadable.increment();
      return Optional.of(requireNonNull(e.getMessage()));
    }
  }

  @Override
  public int pending() {
    return pending;
  }

  @Override
  public void store() {
    if (events.isEmpty()) {
      return;
    }
    Set<TableName> changed = stores.clients().add(events);
    stores
        .reconcileQueue()
        .mark(changed.stream().collect(Collectors.toMap(table -> table, table -> Hint.SWEPT)));
    stores.database().flush();
    events.clear();
    pending = 0;
    noted = Instant.MIN;
  }

  @Override
  public void caughtUp() {
    Instant now = stores.clock().instant();
    if (noted.plus(NOTE_EVERY).isBefore(now)) {
      if (stores.clients().caughtUp()) {
        sweep.run();
      }
      noted = now;
    }
  }
}
