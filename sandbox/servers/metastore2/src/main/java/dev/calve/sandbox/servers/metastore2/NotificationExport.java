package dev.calve.sandbox.servers.metastore2;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.hive.metastore.IHMSHandler;
import org.apache.hadoop.hive.metastore.api.NotificationEvent;
import org.apache.hadoop.hive.metastore.api.NotificationEventRequest;
import org.apache.thrift.TException;

/**
 * Copies the notification log to {@code events.jsonl}, so that its readers need no Thrift client. A
 * reader asks by creating {@code events.wanted}, which is removed once the copy is current.
 */
record NotificationExport(IHMSHandler handler) implements Runnable {
  @Override
  public void run() {
    ObjectMapper json = new ObjectMapper();
    try (Writer file = Files.newBufferedWriter(Path.of("events.jsonl"))) {
      NotificationEventRequest next = new NotificationEventRequest(0);
      Path wanted = Path.of("events.wanted");
      while (true) {
        while (Files.notExists(wanted)) {
          Thread.sleep(20);
        }
        List<NotificationEvent> events = handler.get_next_notification(next).getEvents();
        for (NotificationEvent event : events == null ? List.<NotificationEvent>of() : events) {
          file.write(
              json.createObjectNode()
                      .put("eventId", event.getEventId())
                      .put("eventTime", event.getEventTime())
                      .put("eventType", event.getEventType())
                      .put("dbName", event.getDbName())
                      .put("tableName", event.getTableName())
                      .put("message", event.getMessage())
                      .put("messageFormat", event.getMessageFormat())
                  + "\n");
          next.setLastEvent(event.getEventId());
        }
        file.flush();
        Files.delete(wanted);
      }
    } catch (IOException | TException | InterruptedException e) {
      throw new IllegalStateException("The export of notifications ended", e);
    }
  }
}
