package dev.calve.service.events;

import dev.calve.core.table.TableName;
import dev.calve.service.queue.Hint;
import dev.calve.service.queue.Looks;
import dev.calve.service.settings.PolicyFile;
import dev.calve.service.settings.Settings;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gathers records' events, one hint for each table, and stores them together. For one thread. */
public final class Intake {
  private final Settings.Events ours;
  private final PolicyFile policy;
  private final Looks looks;
  private final Counter accepted;
  private final Counter foreign;
  private final Counter ignored;
  private final Counter unreadable;
  private final Map<TableName, Hint> hints = new HashMap<>();

  public Intake(Settings.Events ours, PolicyFile policy, Looks looks, MeterRegistry meters) {
    this.ours = ours;
    this.policy = policy;
    this.looks = looks;
    accepted = meters.counter("calve.events", "outcome", "accepted");
    foreign = meters.counter("calve.events", "outcome", "foreign");
    ignored = meters.counter("calve.events", "outcome", "ignored");
    unreadable = meters.counter("calve.events", "outcome", "unreadable");
  }

  /** Takes a record in. Returns the reason if it is a dead letter. */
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

  public int pending() {
    return hints.size();
  }

  /** Once this returns, the records need not be read again. If it fails, nothing is forgotten. */
  public void store() {
    looks.mark(hints);
    hints.clear();
  }
}
