package dev.calve.service.events;

import dev.calve.core.settings.CalveSettings;
import dev.calve.core.table.TableName;
import dev.calve.service.config.PolicyFile;
import dev.calve.service.config.ServiceSettings;
import dev.calve.service.store.Freshness;
import dev.calve.service.store.Hint;
import dev.calve.service.store.ReconcileQueue;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Collects events as one hint for each table, and stores them together. Not thread-safe. */
public final class EventBatch implements RecordBatch {
  private final TableEvent.Origin ours;
  private final PolicyFile policy;
  private final ReconcileQueue queue;
  private final Freshness freshness;
  private final Runnable onDue;
  private final Counter accepted;
  private final Counter foreign;
  private final Counter ignored;
  private final Counter unreadable;
  private final Map<TableName, Hint> hints = new HashMap<>();
  private final Set<TableName> changed = new HashSet<>();

  public EventBatch(
      ServiceSettings settings,
      PolicyFile policy,
      ReconcileQueue queue,
      Freshness freshness,
      Runnable onDue,
      MeterRegistry meters) {
    String account =
        settings.find(CalveSettings.EVENTS_ACCOUNT).orElse(settings.engine().conf().get("glue.id"));
    String region = settings.find(CalveSettings.EVENTS_REGION).orElse(null);
    ours =
        new TableEvent.Origin(
            account, null, region, settings.get(CalveSettings.EVENTS_HIVE_CATALOG));
    this.policy = policy;
    this.queue = queue;
    this.freshness = freshness;
    this.onDue = onDue;
    accepted = meters.counter("calve.events", "outcome", "accepted");
    foreign = meters.counter("calve.events", "outcome", "foreign");
    ignored = meters.counter("calve.events", "outcome", "ignored");
    unreadable = meters.counter("calve.events", "outcome", "unreadable");
  }

  @Override
  public Optional<String> add(byte @Nullable [] record) {
    EventDecoder.Decoded decoded = EventDecoder.decode(record);
    decoded.events().forEach(this::add);
    if (decoded.problem() != null) {
      unreadable.increment();
    } else if (decoded.events().isEmpty()) {
      ignored.increment();
    }
    return Optional.ofNullable(decoded.problem());
  }

  private void add(TableEvent event) {
    if (!event.origin().within(ours)) {
      foreign.increment();
      return;
    }
    changed.add(event.table());
    boolean ruled = policy.current().ruleFor(event.table()).isPresent();
    Hint hint =
        switch (event.change()) {
          case CREATED -> ruled ? Hint.CREATED : Hint.UNRULED;
          case ALTERED, DROPPED -> ruled ? Hint.CHANGED : Hint.UNRULED;
          case PARTITIONS_ADDED, DATA_WRITTEN -> ruled ? Hint.CHANGED : null;
          case PARTITIONS_ALTERED, PARTITIONS_DROPPED -> ruled ? Hint.REARRANGED : null;
        };
    if (hint == null) {
      ignored.increment();
    } else {
      accepted.increment();
      hints.merge(event.table(), hint, Hint::stronger);
    }
  }

  @Override
  public int pending() {
    return changed.size();
  }

  @Override
  public void store() {
    freshness.outdate(changed);
    queue.mark(hints);
    if (hints.containsValue(Hint.CREATED)) {
      onDue.run();
    }
    changed.clear();
    hints.clear();
  }
}
