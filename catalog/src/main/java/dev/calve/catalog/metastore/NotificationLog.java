package dev.calve.catalog.metastore;

import dev.calve.core.CalveException;
import dev.calve.storage.StorageSettings;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.hive.metastore.api.NotificationEvent;
import org.apache.hadoop.hive.metastore.api.NotificationEventRequest;
import org.jspecify.annotations.Nullable;

/** The log that a metastore's {@code DbNotificationListener} writes. */
public final class NotificationLog implements AutoCloseable {
  private final MetastoreClient metastore;

  /** One row, in Thrift's names. */
  public record Notification(
      long eventId,
      String eventType,
      @Nullable String catName,
      @Nullable String dbName,
      @Nullable String tableName,
      @Nullable String message,
      @Nullable String messageFormat) {}

  public NotificationLog(String uri, Map<String, String> conf, Map<String, String> environment) {
    metastore =
        new MetastoreClient(
            new MetastoreSettings(uri.strip(), new StorageSettings(conf, environment)));
  }

  /** The newest row's id; 0 if there never was one. */
  public long latest() {
    return read(client -> client.get_current_notificationEventId().getEventId());
  }

  public List<Notification> after(long eventId, int most) {
    NotificationEventRequest request = new NotificationEventRequest(eventId);
    request.setMaxEvents(most);
    List<NotificationEvent> events =
        read(
            client ->
                Objects.requireNonNullElse(
                    client.get_next_notification(request).getEvents(), List.of()));
    return events.stream()
        .map(
            e ->
                new Notification(
                    e.getEventId(),
                    e.getEventType(),
                    e.getCatName(),
                    e.getDbName(),
                    e.getTableName(),
                    e.getMessage(),
                    e.getMessageFormat()))
        .toList();
  }

  /** From Hive 3 on, a refusal gives no reason. */
  private <T> T read(MetastoreClient.Call<T> call) {
    try {
      return metastore.repeatable("read the notification log", call);
    } catch (CalveException e) {
      if (e.kind() != CalveException.Kind.FAILED) {
        throw e;
      }
      throw CalveException.failed(
          "%s From Hive 3 on, the metastore's core-site.xml must name calve's user in hadoop.proxyuser.%s.hosts and .groups, unless hive.metastore.event.db.notification.api.auth is false."
              .formatted(
                  String.valueOf(e.getMessage()).replaceFirst("[.]?$", "."),
                  metastore.settings().user()),
          e);
    }
  }

  @Override
  public void close() {
    metastore.close();
  }
}
