package dev.calve.service.events;

import dev.calve.engine.insight.Notifications;
import dev.calve.service.reconcile.Sweep;
import dev.calve.service.store.Leases;
import dev.calve.service.store.Stores;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows a metastore's notification log. One replica at a time does, from a shared position. */
public record NotificationPoller(Notifications log, EventBatch batch, Stores stores, Sweep sweep) {
  private static final Logger LOG = LoggerFactory.getLogger(NotificationPoller.class);
  private static final String POSITION = "notifications";

  /** Reads one page, and says whether there was one. */
  public boolean poll() {
    Optional<Leases.Lease> taken = stores.leases().take(POSITION);
    if (taken.isEmpty()) {
      return false;
    }
    try (Leases.Lease lease = taken.get()) {
      long position = stores.values().get(POSITION).map(Long::parseLong).orElse(Long.MAX_VALUE);
      long latest = log.latest();
      if (position == latest) {
        return false;
      }
      List<Notifications.Published> page = position > latest ? List.of() : log.after(position);
      for (Notifications.Published event : page) {
        batch
            .add(event.json().getBytes(StandardCharsets.UTF_8))
            .ifPresent(why -> LOG.warn("Notification {} is unreadable. {}", event.id(), why));
      }
      batch.store();
      long next = page.isEmpty() ? latest : page.get(page.size() - 1).id();
      lease.fenced(() -> stores.values().set(POSITION, Long.toString(next)));
      if (page.isEmpty() || page.get(0).id() > position + 1) {
        // Events were missed: at the first start, with a new log, or because rows expired.
        sweep.makeDue();
      }
      return !page.isEmpty();
    }
  }
}
