package dev.calve.engine.insight;

import dev.calve.catalog.metastore.NotificationLog;
import dev.calve.core.CalveException;
import dev.calve.core.Json;
import dev.calve.engine.api.EngineSettings;
import java.util.List;

/** A metastore's notification log, as the records that a publisher would send to Kafka. */
public final class Notifications implements AutoCloseable {
  private static final int PAGE = 100;

  private final NotificationLog log;

  /** One notification, as JSON. */
  public record Published(long id, String json) {}

  public Notifications(EngineSettings settings) {
    if (settings.catalog().strip().equalsIgnoreCase("glue")) {
      throw CalveException.usage("Glue has no notification log to poll. Send its events to Kafka.");
    }
    log = new NotificationLog(settings.catalog(), settings.conf(), settings.environment());
  }

  public long latest() {
    return log.latest();
  }

  /** The next notifications after an event id, at most 100. */
  public List<Published> after(long id) {
    return log.after(id, PAGE).stream()
        .map(event -> new Published(event.eventId(), Json.text(event)))
        .toList();
  }

  @Override
  public void close() {
    log.close();
  }
}
