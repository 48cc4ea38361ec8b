package dev.calve.service.tables;

import dev.calve.core.Json;
import dev.calve.core.finding.Finding;
import dev.calve.core.status.TableStatus;
import dev.calve.service.database.Database;
import java.util.List;

/** Status records on their way to Kafka. They are written in the transaction of their change. */
public final class Outbox {
  /** Well below the megabyte that a broker takes by default. */
  private static final int MOST_CHARACTERS = 200_000;

  private final Database database;
  private final boolean enabled;

  /** One Kafka record. */
  public record Message(long id, String recordKey, String payload) {}

  public Outbox(Database database, boolean enabled) {
    this.database = database;
    this.enabled = enabled;
  }

  void add(TableStatus status) {
    if (enabled) {
      database.update(
          "INSERT INTO outbox (record_key, payload) VALUES (?, ?)",
          status.catalog() + "/" + status.table(),
          payload(status));
    }
  }

  /** A record that the broker refused for its size would hold up every later one. */
  private static String payload(TableStatus status) {
    String whole = Json.text(status);
    if (whole.length() <= MOST_CHARACTERS) {
      return whole;
    }
    List<Finding> brief =
        status.findings().stream()
            .limit(100)
            .map(f -> new Finding(f.code(), f.severity(), cut(f.message()), cut(f.remedy())))
            .toList();
    return Json.text(status.withPlan(null).withSummary(null).withFindings(brief));
  }

  private static String cut(String text) {
    return text.length() <= 500 ? text : text.substring(0, 500) + "…";
  }

  public boolean empty() {
    return database.list(Long.class, "SELECT id FROM outbox LIMIT 1").isEmpty();
  }

  public long size() {
    return database.number("SELECT COUNT(*) FROM outbox");
  }

  public List<Message> oldest() {
    List<Message> messages =
        database.list(Message.class, "SELECT * FROM outbox ORDER BY id LIMIT 100");
    // A sequence number that was published must not be given out again after a kill.
    database.flush();
    return messages;
  }

  public void remove(List<Message> messages) {
    database.batch("DELETE FROM outbox WHERE id = ?", messages, message -> List.of(message.id()));
  }
}
