package dev.calve.service.events;

import dev.calve.engine.insight.Notifications;
import dev.calve.service.Stores;
import dev.calve.service.database.Leases;
import dev.calve.service.reconcile.Sweep;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows a metastore's notification log. One replica at a time does, from a shared position. */
public final class NotificationPoller implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(NotificationPoller.class);
  private static final String POSITION = "notifications";

  private final Notifications log;
  private final Intake intake;
  private final Stores stores;
  private final Sweep sweep;

  public NotificationPoller(Notifications log, Intake intake, Stores stores, Sweep sweep) {
    this.log = log;
    this.intake = intake;
    this.stores = stores;
    this.sweep = sweep;
  }

  /** Takes in one page, and says whether there was one. */
  public boolean poll() {
    Optional<Leases.Lease> duty = stores.leases().take(POSITION);
    if (duty.isEmpty()) {
      return false;
    }
    try (Leases.Lease lease = duty.get()) {
      long position = stores.controls().get(POSITION).map(Long::parseLong).orElse(Long.MAX_VALUE);
      long latest = log.latest();
      if (position == latest) {
        return false;
      }
      List<Notifications.Published> page = position > latest ? List.of() : log.after(position);
      for (Notifications.Published event : page) {
        intake
            .add(event.json().getBytes(StandardCharsets.UTF_8))
            .ifPresent(why -> LOG.warn("Notification {} is unreadable. {}", event.id(), why));
      }
      intake.store();
      long next = page.isEmpty() ? latest : page.get(page.size() - 1).id();
      lease.fenced(() -> stores.controls().set(POSITION, Long.toString(next)));
      if (page.isEmpty() || page.get(0).id() > position + 1) {
        // The first start, another log, or rows that expired unread.
        sweep.want();
      }
      return !page.isEmpty();
    }
  }

  @Override
  public void close() {
    log.close();
  }
}
